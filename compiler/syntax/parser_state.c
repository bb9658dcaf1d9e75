#include "compiler/syntax/parser_state.h"

#include <stdio.h>

void parser_expected(const Parser *parser, const char *what) {
    if (parser_at(parser, TOKEN_INDENT)) {
        source_reject(parser->source, parser->token->offset, "this line is indented unexpectedly");
    }
    source_reject(parser->source, parser->token->offset, "invalid syntax: expected %s", what);
}

void parser_too_deep(const Parser *parser) {
    source_unsupported(parser->source, parser->token->offset, "syntax nested more than %d deep",
                       PARSER_MAX_DEPTH);
}

void parser_expected_token(const Parser *parser, TokenKind kind) {
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", kind == TOKEN_NEWLINE ? "" : token_spelling(kind));
    parser_expected(parser, kind == TOKEN_NEWLINE ? "the end of the line" : quoted);
}

static const Str *keep(Parser *parser, Str text) {
    Str *kept = arena_take(parser->arena, sizeof *kept);
    *kept = text;
    return kept;
}

const Str *parser_text_from(Parser *parser, const Token *first) {
    const Token *last = parser->token - 1;
    const char *text = parser->source->text.data;
    return keep(parser,
                str_between(text + first->offset, text + last->offset + parser_token_length(last)));
}

Builder parser_begin_other(Parser *parser, NodeKind kind, const Token *first, const char *what) {
    Builder other = parser_begin(parser, kind, first);
    other.node->op = first->kind;
    other.node->text = keep(parser, str_from(what));
    return other;
}

Node *parser_mark_target(Parser *parser, Node *node) {
    if (node->kind == NODE_NAME) {
        node->is_target = true;
    } else if (node->kind == NODE_TUPLE || node->kind == NODE_LIST || node->kind == NODE_STARRED) {
        for (Node *child = node->child; child; child = child->next) {
            parser_mark_target(parser, child);
        }
    } else if (node->kind != NODE_ATTRIBUTE && node->kind != NODE_SUBSCRIPT) {
        source_reject(parser->source, node->offset, "this expression cannot be assigned to");
    }
    return node;
}
