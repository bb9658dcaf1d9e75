// The parser's rules for statements and definitions.
#include "compiler/syntax/parser_state.h"

static void parse_statement(Parser *parser, Builder *block);

static Builder begin_other(Parser *parser, const char *what) {
    return parser_begin_other(parser, NODE_OTHER_STATEMENT, parser->token++, what);
}

static Node *parse_after(Parser *parser, TokenKind introducer) {
    return parser_accept(parser, introducer) ? parse_expression(parser) : parser_absent(parser);
}

static Node *parse_bound_name(Parser *parser) {
    Node *node = parser_leaf(parser, NODE_NAME, parser->token);
    return parser_mark_target(parser, parser_set_name(node, parser_name(parser)));
}

static Node *parse_assignment(Parser *parser, const Token *first, Node *left) {
    Builder node = parser_begin(parser, NODE_ASSIGN, first);
    while (parser_accept(parser, TOKEN_ASSIGN)) {
        parser_add(parser, &node, parser_mark_target(parser, left));
        left = parse_star_expressions(parser);
    }
    return parser_add(parser, &node, left);
}

static Node *parse_expression_statement(Parser *parser) {
    const Token *first = parser->token;
    Node *left = parse_star_expressions(parser);
    const Token *next = parser->token;
    if (next->kind == TOKEN_ASSIGN) {
        return parse_assignment(parser, first, left);
    }
    Builder node = parser_begin(parser, NODE_EXPRESSION, first);
    parser_add(parser, &node, left);
    if (parser_accept(parser, TOKEN_AUGMENTED)) {
        node.node->kind = NODE_AUGMENTED;
        node.node->op = next->op;
        parser_mark_target(parser, left);
        parser_add(parser, &node, parse_star_expressions(parser));
    } else if (parser_accept(parser, TOKEN_COLON)) {
        node.node->kind = NODE_ANNOTATED;
        parser_mark_target(parser, left);
        parser_add(parser, &node, parse_expression(parser));
        bool has_value = parser_accept(parser, TOKEN_ASSIGN);
        parser_add(parser, &node,
                   has_value ? parse_star_expressions(parser) : parser_absent(parser));
    }
    return node.node;
}

static Node *parse_return(Parser *parser) {
    Builder node = parser_begin(parser, NODE_RETURN, parser->token++);
    return parser_add(parser, &node,
                      parser_at_expression(parser) ? parse_star_expressions(parser)
                                                   : parser_absent(parser));
}

static Node *parse_assert(Parser *parser) {
    const Token *first = parser->token++;
    Builder node = parser_begin(parser, NODE_ASSERT, first);
    parser_add(parser, &node, parse_expression(parser));
    parser_add(parser, &node, parse_after(parser, TOKEN_COMMA));
    node.node->text = parser_text_from(parser, first);
    return node.node;
}

// `a.b.c`, `a.b as c` or `*`.
static Node *parse_alias(Parser *parser) {
    const Token *first = parser->token;
    Builder alias = parser_begin(parser, NODE_ALIAS, first);
    Node *bound =
        parser_accept(parser, TOKEN_STAR) ? parser_absent(parser) : parse_bound_name(parser);
    while (parser_accept(parser, TOKEN_DOT)) {
        parser_name(parser);
    }
    alias.node->text = parser_text_from(parser, first);
    if (parser_accept(parser, TOKEN_AS)) {
        alias.node->op = TOKEN_AS;
        bound = parse_bound_name(parser);
    }
    return parser_add(parser, &alias, bound);
}

static Node *parse_import(Parser *parser) {
    Builder node = parser_begin(parser, NODE_IMPORT, parser->token);
    if (parser_accept(parser, TOKEN_FROM)) {
        const Token *module = parser->token;
        while (parser_accept(parser, TOKEN_DOT) || parser_accept(parser, TOKEN_ELLIPSIS) ||
               parser_accept(parser, TOKEN_NAME)) {
        }
        if (parser->token == module) {
            parser_expected(parser, "a module");
        }
        node.node->kind = NODE_IMPORT_FROM;
        node.node->text = parser_text_from(parser, module);
    }
    parser_expect(parser, TOKEN_IMPORT);
    bool in_parentheses = parser_accept(parser, TOKEN_OPEN_PAREN);
    do {
        parser_add(parser, &node, parse_alias(parser));
    } while (parser_accept(parser, TOKEN_COMMA) && !parser_at(parser, TOKEN_CLOSE_PAREN));
    if (in_parentheses) {
        parser_expect(parser, TOKEN_CLOSE_PAREN);
    }
    return node.node;
}

static RARE Node *parse_names(Parser *parser, Builder node) {
    do {
        parser_add(parser, &node, parse_bound_name(parser));
    } while (parser_accept(parser, TOKEN_COMMA));
    return node.node;
}

static RARE Node *parse_raise(Parser *parser) {
    Builder node = begin_other(parser, "'raise'");
    if (parser_at_expression(parser)) {
        parser_add(parser, &node, parse_expression(parser));
        parser_add(parser, &node, parse_after(parser, TOKEN_FROM));
    }
    return node.node;
}

static RARE Node *parse_delete(Parser *parser) {
    Builder node = begin_other(parser, "'del'");
    return parser_add(parser, &node, parse_star_targets(parser));
}

static bool at_soft_keyword(const Parser *parser, Str keyword) {
    return parser_at(parser, TOKEN_NAME) && str_equal(parser->token->name->text, keyword);
}

static Node *parse_simple_statement(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_PASS:
        return parser_leaf(parser, NODE_PASS, parser->token++);
    case TOKEN_BREAK:
        return parser_leaf(parser, NODE_BREAK, parser->token++);
    case TOKEN_CONTINUE:
        return parser_leaf(parser, NODE_CONTINUE, parser->token++);
    case TOKEN_RETURN:
        return parse_return(parser);
    case TOKEN_ASSERT:
        return parse_assert(parser);
    case TOKEN_IMPORT:
    case TOKEN_FROM:
        return parse_import(parser);
    case TOKEN_GLOBAL:
        return parse_names(parser, parser_begin(parser, NODE_GLOBAL, parser->token++));
    case TOKEN_NONLOCAL:
        return parse_names(parser, begin_other(parser, "'nonlocal'"));
    case TOKEN_RAISE:
        return parse_raise(parser);
    case TOKEN_DEL:
        return parse_delete(parser);
    default:
        if (parser->token[1].kind == TOKEN_NAME && at_soft_keyword(parser, STR("type"))) {
            Builder alias = begin_other(parser, "a type alias");
            return parser_add(parser, &alias, parse_expression_statement(parser));
        }
        return parse_expression_statement(parser);
    }
}

static void parse_simple_statements(Parser *parser, Builder *block) {
    do {
        parser_add(parser, block, parse_simple_statement(parser));
    } while (parser_accept(parser, TOKEN_SEMICOLON) && !parser_at(parser, TOKEN_NEWLINE));
    parser_expect(parser, TOKEN_NEWLINE);
}

// From its colon.
static Node *parse_block(Parser *parser) {
    parser_expect(parser, TOKEN_COLON);
    Builder block = parser_begin(parser, NODE_BLOCK, parser->token);
    if (!parser_accept(parser, TOKEN_NEWLINE)) {
        parse_simple_statements(parser, &block);
        return block.node;
    }
    if (!parser_accept(parser, TOKEN_INDENT)) {
        parser_expected(parser, "an indented block");
    }
    while (!parser_accept(parser, TOKEN_DEDENT)) {
        parse_statement(parser, &block);
    }
    return block.node;
}

static Node *parse_else(Parser *parser) {
    return parser_accept(parser, TOKEN_ELSE) ? parse_block(parser)
                                             : parser_leaf(parser, NODE_BLOCK, parser->token);
}

static Node *parse_if(Parser *parser) {
    parser_descend(parser);
    Builder node = parser_begin(parser, NODE_IF, parser->token++);
    parser_add(parser, &node, parse_named_expression(parser));
    parser_add(parser, &node, parse_block(parser));
    if (parser_at(parser, TOKEN_ELIF)) {
        Builder rest = parser_begin(parser, NODE_BLOCK, parser->token);
        parser_add(parser, &node, parser_add(parser, &rest, parse_if(parser)));
    } else {
        parser_add(parser, &node, parse_else(parser));
    }
    return parser_ascend(parser, node.node);
}

static Node *parse_while(Parser *parser) {
    Builder node = parser_begin(parser, NODE_WHILE, parser->token++);
    parser_add(parser, &node, parse_named_expression(parser));
    parser_add(parser, &node, parse_block(parser));
    return parser_add(parser, &node, parse_else(parser));
}

static Node *parse_for(Parser *parser) {
    Builder node = parser_begin(parser, NODE_FOR, parser->token++);
    parser_add(parser, &node, parse_star_targets(parser));
    parser_expect(parser, TOKEN_IN);
    parser_add(parser, &node, parse_star_expressions(parser));
    parser_add(parser, &node, parse_block(parser));
    return parser_add(parser, &node, parse_else(parser));
}

static RARE Node *parse_try(Parser *parser) {
    Builder node = begin_other(parser, "'try'");
    parser_add(parser, &node, parse_block(parser));
    if (!parser_at(parser, TOKEN_EXCEPT) && !parser_at(parser, TOKEN_FINALLY)) {
        parser_expected(parser, "'except' or 'finally'");
    }
    while (parser_accept(parser, TOKEN_EXCEPT)) {
        if (parser_at_expression(parser)) {
            parser_add(parser, &node, parse_star_expressions(parser));
        }
        if (parser_accept(parser, TOKEN_AS)) {
            parser_add(parser, &node, parse_bound_name(parser));
        }
        parser_add(parser, &node, parse_block(parser));
    }
    parser_add(parser, &node, parser_after(parse_else(parser), TOKEN_ELSE));
    return parser_accept(parser, TOKEN_FINALLY)
               ? parser_add(parser, &node, parser_after(parse_block(parser), TOKEN_FINALLY))
               : node.node;
}

// The token after the bracket that closes the one at `token`.
static const Token *skip_brackets(const Token *token) {
    for (int depth = 0;; token++) {
        TokenKind kind = token->kind;
        depth += kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE;
        depth -=
            kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE;
        if (depth == 0) {
            return token + 1;
        }
    }
}

static RARE Node *parse_with(Parser *parser) {
    Builder node = begin_other(parser, "'with'");
    bool in_parentheses =
        parser_at(parser, TOKEN_OPEN_PAREN) && skip_brackets(parser->token)->kind == TOKEN_COLON;
    parser->token += in_parentheses;
    do {
        parser_add(parser, &node, parse_named_expression(parser));
        if (parser_accept(parser, TOKEN_AS)) {
            parser_add(parser, &node, parser_after(parse_target(parser), TOKEN_AS));
        }
    } while (parser_accept(parser, TOKEN_COMMA) && !parser_at(parser, TOKEN_CLOSE_PAREN));
    if (in_parentheses) {
        parser_expect(parser, TOKEN_CLOSE_PAREN);
    }
    return parser_add(parser, &node, parse_block(parser));
}

// `match` is a keyword only on a line that ends in a colon.
static bool at_match(const Parser *parser) {
    if (!at_soft_keyword(parser, STR("match"))) {
        return false;
    }
    const Token *token = parser->token;
    while (token->kind != TOKEN_NEWLINE) {
        token++;
    }
    return token[-1].kind == TOKEN_COLON;
}

// Whether a pattern is `_`, or is made only of literals and dotted names with bars between them.
static bool is_value_pattern(const Token *first, const Token *colon) {
    for (const Token *token = first; token < colon; token++) {
        bool is_dotted = token->kind == TOKEN_NAME &&
                         (token[1].kind == TOKEN_DOT || token[-1].kind == TOKEN_DOT ||
                          (colon == first + 1 && str_is(token->name->text, "_")));
        if (!is_dotted && token->kind != TOKEN_DOT && token->kind != TOKEN_BAR &&
            token->kind != TOKEN_NUMBER && token->kind != TOKEN_STRING) {
            return false;
        }
    }
    return first < colon;
}

// Such a pattern is read as an expression. Any other is ABSENT, and may bind any name in it.
static void parse_case(Parser *parser, Builder *match) {
    if (!at_soft_keyword(parser, STR("case"))) {
        parser_expected(parser, "'case'");
    }
    const Token *colon = ++parser->token;
    while (colon->kind != TOKEN_COLON && colon->kind != TOKEN_NEWLINE) {
        colon = skip_brackets(colon);
    }
    Node *pattern =
        is_value_pattern(parser->token, colon) ? parse_expression(parser) : parser_absent(parser);
    parser_add(parser, match, parser_after(pattern, TOKEN_EQUAL));
    while (parser->token < colon) {
        if (parser_at(parser, TOKEN_NAME) && parser->token[1].kind != TOKEN_DOT) {
            parser_add(parser, match, parse_bound_name(parser));
        } else {
            parser->token++;
        }
    }
    parser_add(parser, match, parse_block(parser));
}

static RARE Node *parse_match(Parser *parser) {
    Builder node = begin_other(parser, "'match'");
    parser_add(parser, &node, parse_star_expressions(parser));
    parser_expect(parser, TOKEN_COLON);
    parser_expect(parser, TOKEN_NEWLINE);
    if (!parser_accept(parser, TOKEN_INDENT)) {
        parser_expected(parser, "an indented block");
    }
    while (!parser_accept(parser, TOKEN_DEDENT)) {
        parse_case(parser, &node);
    }
    return node.node;
}

static Node *parse_parameter(Parser *parser, bool is_annotated) {
    Builder node = parser_begin(parser, NODE_PARAMETER, parser->token);
    if (parser_at(parser, TOKEN_STAR) || parser_at(parser, TOKEN_DOUBLE_STAR) ||
        parser_at(parser, TOKEN_SLASH)) {
        node.node->op = parser->token++->kind;
    }
    if (!node.node->op || parser_at(parser, TOKEN_NAME)) {
        parser_set_name(node.node, parser_name(parser));
    }
    parser_add(parser, &node,
               is_annotated ? parse_after(parser, TOKEN_COLON) : parser_absent(parser));
    return parser_add(parser, &node, parse_after(parser, TOKEN_ASSIGN));
}

// Up to and including `closer`, which is a colon for a lambda.
Node *parse_parameters(Parser *parser, TokenKind closer) {
    Builder node = parser_begin(parser, NODE_PARAMETERS, parser->token);
    while (!parser_at(parser, closer)) {
        parser_add(parser, &node, parse_parameter(parser, closer != TOKEN_COLON));
        if (!parser_accept(parser, TOKEN_COMMA)) {
            break;
        }
    }
    parser_expect(parser, closer);
    return node.node;
}

// Reads the body, and notes the lines that the definition covers.
static Node *parse_definition_body(Parser *parser, Definition *definition) {
    const Token *colon = parser->token;
    Node *body = parse_block(parser);
    if (colon[1].kind == TOKEN_NEWLINE) {
        definition->body_column = colon[2].offset - parser->source->line_starts[colon[2].line];
    }
    const Token *last = parser->token - 1;
    while (last->kind == TOKEN_DEDENT) {
        last--;
    }
    definition->last_line = last->line;
    definition->node_count = parser->node_count - definition->first_node;
    return body;
}

static Node *parse_bases(Parser *parser) {
    Builder bases = parser_begin(parser, NODE_TUPLE, parser->token);
    return parser_accept(parser, TOKEN_OPEN_PAREN) ? parse_arguments(parser, &bases) : bases.node;
}

static Node *parse_decorators(Parser *parser) {
    Builder decorators = parser_begin(parser, NODE_BLOCK, parser->token);
    while (parser_accept(parser, TOKEN_AT)) {
        parser_add(parser, &decorators, parse_named_expression(parser));
        parser_expect(parser, TOKEN_NEWLINE);
    }
    return decorators.node;
}

static Node *parse_definition(Parser *parser) {
    Definition *definition = ARENA_NEW(parser->arena, Definition);
    definition->first_line = parser->token->line;
    definition->first_node = parser->node_count;
    Node *decorators = parse_decorators(parser);
    bool is_class = parser_at(parser, TOKEN_CLASS);
    Builder node = parser_begin(parser, is_class ? NODE_CLASS : NODE_FUNCTION, parser->token);
    node.node->definition = definition;
    node.node->op = parser_accept(parser, TOKEN_ASYNC) ? TOKEN_ASYNC : 0;
    parser_expect(parser, is_class ? TOKEN_CLASS : TOKEN_DEF);
    definition->name = parser_name(parser);
    if (parser_at(parser, TOKEN_OPEN_BRACKET)) {
        parser->token = skip_brackets(parser->token);
    }
    if (is_class) {
        parser_add(parser, &node, parse_bases(parser));
        parser_add(parser, &node, parse_definition_body(parser, definition));
        return parser_add(parser, &node, decorators);
    }
    parser_expect(parser, TOKEN_OPEN_PAREN);
    parser_add(parser, &node, parse_parameters(parser, TOKEN_CLOSE_PAREN));
    Node *returns = parse_after(parser, TOKEN_ARROW);
    parser_add(parser, &node, parse_definition_body(parser, definition));
    parser_add(parser, &node, decorators);
    return parser_add(parser, &node, returns);
}

// NULL if a simple statement is at the cursor.
static Node *parse_compound_statement(Parser *parser) {
    if (parser_at(parser, TOKEN_ASYNC) &&
        (parser->token[1].kind == TOKEN_FOR || parser->token[1].kind == TOKEN_WITH)) {
        Builder node = begin_other(parser, "'async'");
        return parser_add(parser, &node, parse_compound_statement(parser));
    }
    switch (parser->token->kind) {
    case TOKEN_AT:
    case TOKEN_ASYNC:
    case TOKEN_DEF:
    case TOKEN_CLASS:
        return parse_definition(parser);
    case TOKEN_IF:
        return parse_if(parser);
    case TOKEN_WHILE:
        return parse_while(parser);
    case TOKEN_FOR:
        return parse_for(parser);
    case TOKEN_TRY:
        return parse_try(parser);
    case TOKEN_WITH:
        return parse_with(parser);
    default:
        return at_match(parser) ? parse_match(parser) : NULL;
    }
}

static void parse_statement(Parser *parser, Builder *block) {
    Node *compound = parse_compound_statement(parser);
    if (compound) {
        parser_add(parser, block, compound);
    } else {
        parse_simple_statements(parser, block);
    }
}

const Node *parser_run(const Source *source, const Token *tokens, Arena *arena) {
    Parser parser = {.source = source, .arena = arena, .token = tokens};
    Builder module = parser_begin(&parser, NODE_BLOCK, tokens);
    while (!parser_at(&parser, TOKEN_END)) {
        parse_statement(&parser, &module);
    }
    return module.node;
}
