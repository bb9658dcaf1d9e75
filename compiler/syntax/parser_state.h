// What the two halves of the parser share: the token cursor and the building of nodes.
#pragma once

#include "compiler/syntax/parser.h"

typedef struct {
    const Source *source;
    Arena *arena;
    const Token *token;
    unsigned depth;
    uint32_t node_count;
} Parser;

// A node that is being given its children.
typedef struct {
    Node *node;
    Node **tail;
} Builder;

_Noreturn void parser_expected(const Parser *parser, const char *what);
_Noreturn void parser_expected_token(const Parser *parser, TokenKind kind);
_Noreturn void parser_too_deep(const Parser *parser);

static inline bool parser_at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline bool parser_accept(Parser *parser, TokenKind kind) {
    if (!parser_at(parser, kind)) {
        return false;
    }
    parser->token++;
    return true;
}

static inline void parser_expect(Parser *parser, TokenKind kind) {
    if (!parser_at(parser, kind)) {
        parser_expected_token(parser, kind);
    }
    parser->token++;
}

static inline Name *parser_name(Parser *parser) {
    if (!parser_at(parser, TOKEN_NAME)) {
        parser_expected(parser, "a name");
    }
    return parser->token++->name;
}

static inline void parser_descend(Parser *parser) {
    if (++parser->depth > PARSER_MAX_DEPTH) {
        parser_too_deep(parser);
    }
}

static inline Node *parser_ascend(Parser *parser, Node *node) {
    parser->depth--;
    return node;
}

static inline Node *parser_leaf(Parser *parser, NodeKind kind, const Token *first) {
    Node *node = arena_take(parser->arena, sizeof *node);
    *node = (Node){.kind = kind,
                   .file = parser->source->number,
                   .line = first->line,
                   .offset = first->offset,
                   .serial = parser->node_count++};
    return node;
}

static inline Node *parser_absent(Parser *parser) {
    return parser_leaf(parser, NODE_ABSENT, parser->token);
}

static inline Builder parser_begin(Parser *parser, NodeKind kind, const Token *first) {
    Node *node = parser_leaf(parser, kind, first);
    return (Builder){node, &node->child};
}

// Returns the parent.
static inline Node *parser_add(Parser *parser, Builder *parent, Node *child) {
    Node *node = parent->node;
    *parent->tail = child;
    parent->tail = &child->next;
    node->height = child->height >= node->height ? child->height + 1 : node->height;
    if (node->height > PARSER_MAX_DEPTH) {
        parser_too_deep(parser);
    }
    return node;
}

static inline Node *parser_set_name(Node *node, Name *name) {
    node->name = name;
    return node;
}

static inline Node *parser_after(Node *node, TokenKind introducer) {
    node->relation = introducer;
    return node;
}

static inline size_t parser_token_length(const Token *token) {
    return token_has_name(token) ? token->name->text.length : token->length;
}

// The source text from `first` to the last token read.
const Str *parser_text_from(Parser *parser, const Token *first);

// A node for something that only host code may contain.
Builder parser_begin_other(Parser *parser, NodeKind kind, const Token *first, const char *what);

// Checks that the node can be assigned to, and marks the names that this binds.
Node *parser_mark_target(Parser *parser, Node *node);

// In expression.c.
bool parser_at_expression(const Parser *parser);
Node *parse_expression(Parser *parser);
Node *parse_named_expression(Parser *parser);
Node *parse_star_expressions(Parser *parser);
Node *parse_star_targets(Parser *parser);
Node *parse_target(Parser *parser);
Node *parse_parameters(Parser *parser, TokenKind closer);
Node *parse_arguments(Parser *parser, Builder *call);
