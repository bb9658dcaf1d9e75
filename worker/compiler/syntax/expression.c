// The parser's rules for expressions, from the tightest binding to the loosest.
#include "worker/compiler/syntax/literal.h"
#include "worker/compiler/syntax/parser_state.h"

typedef Node *Rule(Parser *parser);

static Node *parse_bitwise_or(Parser *parser);
static Node *parse_factor(Parser *parser);

static Builder begin_other(Parser *parser, const Token *first, const char *what) {
    return parser_begin_other(parser, NODE_OTHER_EXPRESSION, first, what);
}

static Node *wrap(Parser *parser, NodeKind kind, const Token *first, Node *operand) {
    Builder parent = parser_begin(parser, kind, first);
    return parser_add(parser, &parent, operand);
}

// The operator at the cursor, applied to what `operand` reads after it.
static Node *parse_prefixed(Parser *parser, NodeKind kind, Rule *operand) {
    parser_descend(parser);
    const Token *first = parser->token++;
    Node *node = wrap(parser, kind, first, operand(parser));
    node->op = first->kind;
    return parser_ascend(parser, node);
}

bool parser_at_expression(const Parser *parser) {
    static const bool BEGINS[TOKEN_KIND_COUNT] = {
        [TOKEN_NAME] = true,       [TOKEN_NUMBER] = true,     [TOKEN_STRING] = true,
        [TOKEN_OPEN_PAREN] = true, [TOKEN_OPEN_BRACE] = true, [TOKEN_OPEN_BRACKET] = true,
        [TOKEN_MINUS] = true,      [TOKEN_PLUS] = true,       [TOKEN_TILDE] = true,
        [TOKEN_NOT] = true,        [TOKEN_STAR] = true,       [TOKEN_ELLIPSIS] = true,
        [TOKEN_NONE] = true,       [TOKEN_TRUE] = true,       [TOKEN_FALSE] = true,
        [TOKEN_LAMBDA] = true,     [TOKEN_AWAIT] = true,      [TOKEN_YIELD] = true,
    };
    return BEGINS[parser->token->kind];
}

static Node *parse_star_expression(Parser *parser) {
    return parser_at(parser, TOKEN_STAR) ? parse_prefixed(parser, NODE_STARRED, parse_bitwise_or)
                                         : parse_named_expression(parser);
}

// One element, or a tuple if a comma follows it.
static Node *parse_comma_list(Parser *parser, const Token *first, Node *head, Rule *element) {
    if (!parser_at(parser, TOKEN_COMMA)) {
        return head;
    }
    Builder tuple = parser_begin(parser, NODE_TUPLE, first);
    parser_add(parser, &tuple, head);
    while (parser_accept(parser, TOKEN_COMMA) && parser_at_expression(parser)) {
        parser_add(parser, &tuple, element(parser));
    }
    return tuple.node;
}

Node *parse_star_expressions(Parser *parser) {
    const Token *first = parser->token;
    return parse_comma_list(parser, first, parse_star_expression(parser), parse_star_expression);
}

Node *parse_target(Parser *parser) {
    bool is_starred = parser_at(parser, TOKEN_STAR);
    return parser_mark_target(parser, is_starred ? parse_star_expression(parser)
                                                 : parse_bitwise_or(parser));
}

Node *parse_star_targets(Parser *parser) {
    const Token *first = parser->token;
    return parse_comma_list(parser, first, parse_target(parser), parse_target);
}

static bool at_comprehension(const Parser *parser) {
    return parser_at(parser, TOKEN_FOR) || parser_at(parser, TOKEN_ASYNC);
}

static Node *parse_comprehension(Parser *parser, const Token *first, Node *element) {
    Builder node = parser_begin(parser, NODE_COMPREHENSION, first);
    parser_add(parser, &node, element);
    while (at_comprehension(parser)) {
        parser_accept(parser, TOKEN_ASYNC);
        parser_expect(parser, TOKEN_FOR);
        parser_add(parser, &node, parse_star_targets(parser));
        parser_expect(parser, TOKEN_IN);
        do {
            parser_add(parser, &node, parse_disjunction(parser));
        } while (parser_accept(parser, TOKEN_IF));
    }
    return node.node;
}

static Node *parse_group(Parser *parser) {
    const Token *first = parser->token++;
    if (parser_accept(parser, TOKEN_CLOSE_PAREN)) {
        return parser_leaf(parser, NODE_TUPLE, first);
    }
    Node *head = parse_star_expression(parser);
    Node *node = at_comprehension(parser)
                     ? parse_comprehension(parser, first, head)
                     : parse_comma_list(parser, first, head, parse_star_expression);
    parser_expect(parser, TOKEN_CLOSE_PAREN);
    return node;
}

// A list, a set or a dictionary.
static Node *parse_display(Parser *parser, NodeKind kind, TokenKind closer) {
    const Token *first = parser->token++;
    Builder display = parser_begin(parser, kind, first);
    while (!parser_at(parser, closer)) {
        bool is_merge = kind == NODE_DICTIONARY && parser_at(parser, TOKEN_DOUBLE_STAR);
        parser_add(parser, &display,
                   is_merge ? parse_prefixed(parser, NODE_STARRED, parse_bitwise_or)
                            : parse_star_expression(parser));
        if (kind == NODE_DICTIONARY && parser_accept(parser, TOKEN_COLON)) {
            parser_add(parser, &display, parse_expression(parser));
        }
        if (!parser_accept(parser, TOKEN_COMMA)) {
            break;
        }
    }
    Node *node =
        at_comprehension(parser) ? parse_comprehension(parser, first, display.node) : display.node;
    parser_expect(parser, closer);
    return node;
}

static Node *parse_number(Parser *parser) {
    const Token *token = parser->token++;
    Number *number = arena_take(parser->arena, sizeof *number);
    Str text = {parser->source->text.data + token->offset, token->length};
    if (token->kind != TOKEN_NUMBER) {
        *number = number_bool(token->kind == TOKEN_TRUE);
    } else if (!literal_number(text, parser->arena, number)) {
        return begin_other(parser, token, "an imaginary number or one beyond 64 bits").node;
    }
    Node *node = parser_leaf(parser, NODE_NUMBER, token);
    node->number = number;
    return node;
}

static Node *parse_string(Parser *parser) {
    const Token *token = parser->token++;
    Node *node = parser_leaf(parser, NODE_STRING, token);
    node->text = parser_text_from(parser, token);
    return node;
}

static Node *parse_strings(Parser *parser) {
    const Token *first = parser->token;
    Node *node = parse_string(parser);
    bool is_text = literal_is_text(*node->text);
    for (Builder joined = {node, &node->child}; parser_at(parser, TOKEN_STRING);) {
        Node *piece = parse_string(parser);
        is_text &= literal_is_text(*piece->text);
        parser_add(parser, &joined, piece);
    }
    return is_text ? node : begin_other(parser, first, "an f-string or bytes").node;
}

static Node *parse_yield(Parser *parser) {
    Builder node = begin_other(parser, parser->token++, "'yield'");
    if (parser_accept(parser, TOKEN_FROM) || parser_at_expression(parser)) {
        parser_add(parser, &node, parse_star_expressions(parser));
    }
    return node.node;
}

static Node *parse_atom(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_NAME: {
        Node *node = parser_leaf(parser, NODE_NAME, parser->token);
        node->name = parser->token++->name;
        return node;
    }
    case TOKEN_NUMBER:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return parse_number(parser);
    case TOKEN_STRING:
        return parse_strings(parser);
    case TOKEN_NONE:
        return parser_leaf(parser, NODE_NONE, parser->token++);
    case TOKEN_ELLIPSIS:
        return parser_leaf(parser, NODE_ELLIPSIS, parser->token++);
    case TOKEN_OPEN_PAREN:
        return parse_group(parser);
    case TOKEN_OPEN_BRACKET:
        return parse_display(parser, NODE_LIST, TOKEN_CLOSE_BRACKET);
    case TOKEN_OPEN_BRACE:
        return parse_display(parser, NODE_DICTIONARY, TOKEN_CLOSE_BRACE);
    default:
        parser_expected(parser, "an expression");
    }
}

static Node *parse_argument(Parser *parser) {
    const Token *first = parser->token;
    if (parser_at(parser, TOKEN_STAR) || parser_at(parser, TOKEN_DOUBLE_STAR)) {
        return parse_prefixed(parser, NODE_STARRED, parse_expression);
    }
    if (parser_at(parser, TOKEN_NAME) && first[1].kind == TOKEN_ASSIGN) {
        parser->token += 2;
        Node *keyword = wrap(parser, NODE_KEYWORD, first, parse_expression(parser));
        keyword->name = first->name;
        return keyword;
    }
    Node *value = parse_named_expression(parser);
    return at_comprehension(parser) ? parse_comprehension(parser, first, value) : value;
}

// From after the opening parenthesis.
Node *parse_arguments(Parser *parser, Builder *call) {
    for (bool after_keyword = false; !parser_at(parser, TOKEN_CLOSE_PAREN);) {
        Node *argument = parse_argument(parser);
        if (after_keyword && argument->kind != NODE_KEYWORD && argument->kind != NODE_STARRED) {
            source_reject(parser->source, argument->offset,
                          "a positional argument follows a keyword argument");
        }
        after_keyword |= argument->kind == NODE_KEYWORD;
        parser_add(parser, call, argument);
        if (!parser_accept(parser, TOKEN_COMMA)) {
            break;
        }
    }
    parser_expect(parser, TOKEN_CLOSE_PAREN);
    return call->node;
}

static Node *parse_optional_expression(Parser *parser) {
    return parser_at_expression(parser) ? parse_expression(parser) : parser_absent(parser);
}

static Node *parse_slice(Parser *parser) {
    const Token *first = parser->token;
    Node *start =
        parser_at(parser, TOKEN_COLON) ? parser_absent(parser) : parse_star_expression(parser);
    if (!parser_accept(parser, TOKEN_COLON)) {
        return start;
    }
    Builder slice = parser_begin(parser, NODE_SLICE, first);
    parser_add(parser, &slice, start);
    parser_add(parser, &slice, parse_optional_expression(parser));
    bool has_step = parser_accept(parser, TOKEN_COLON);
    return parser_add(parser, &slice,
                      has_step ? parse_optional_expression(parser) : parser_absent(parser));
}

// From after the opening bracket.
static Node *parse_slices(Parser *parser) {
    const Token *first = parser->token;
    Node *node = parse_slice(parser);
    if (parser_at(parser, TOKEN_COMMA)) {
        Builder tuple = parser_begin(parser, NODE_TUPLE, first);
        node = parser_add(parser, &tuple, node);
        while (parser_accept(parser, TOKEN_COMMA) && !parser_at(parser, TOKEN_CLOSE_BRACKET)) {
            parser_add(parser, &tuple, parse_slice(parser));
        }
    }
    parser_expect(parser, TOKEN_CLOSE_BRACKET);
    return node;
}

static Node *parse_primary(Parser *parser) {
    const Token *first = parser->token;
    for (Node *node = parse_atom(parser);;) {
        if (parser_accept(parser, TOKEN_DOT)) {
            node = wrap(parser, NODE_ATTRIBUTE, first, node);
            node->name = parser_name(parser);
        } else if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
            Builder call = parser_begin(parser, NODE_CALL, first);
            parser_add(parser, &call, node);
            node = parse_arguments(parser, &call);
        } else if (parser_accept(parser, TOKEN_OPEN_BRACKET)) {
            Builder subscript = parser_begin(parser, NODE_SUBSCRIPT, first);
            parser_add(parser, &subscript, node);
            node = parser_add(parser, &subscript, parse_slices(parser));
        } else {
            return node;
        }
    }
}

static Node *join(Parser *parser, const Token *first, TokenKind op, Node *left, Node *right) {
    Builder node = parser_begin(parser, NODE_BINARY, first);
    node.node->op = op;
    parser_add(parser, &node, left);
    return parser_add(parser, &node, right);
}

static Node *parse_factor(Parser *parser) {
    const Token *first = parser->token;
    if (first->kind == TOKEN_MINUS || first->kind == TOKEN_PLUS || first->kind == TOKEN_TILDE) {
        return parse_prefixed(parser, NODE_UNARY, parse_factor);
    }
    if (parser_accept(parser, TOKEN_AWAIT)) {
        Builder node = begin_other(parser, first, "'await'");
        return parser_add(parser, &node, parse_primary(parser));
    }
    Node *base = parse_primary(parser);
    if (!parser_accept(parser, TOKEN_DOUBLE_STAR)) {
        return base;
    }
    parser_descend(parser);
    return parser_ascend(parser,
                         join(parser, first, TOKEN_DOUBLE_STAR, base, parse_factor(parser)));
}

#define PRECEDENCE(name, text, precedence, function) [TOKEN_##name] = (precedence),

// The operators from `|` to `%`, by precedence climbing.
static Node *parse_binary(Parser *parser, int loosest) {
    static const uint8_t PRECEDENCES[TOKEN_KIND_COUNT] = {TOKEN_BINARY_OPERATORS(PRECEDENCE)};
    const Token *first = parser->token;
    Node *left = parse_factor(parser);
    while (PRECEDENCES[parser->token->kind] >= loosest) {
        TokenKind op = parser->token++->kind;
        left = join(parser, first, op, left, parse_binary(parser, PRECEDENCES[op] + 1));
    }
    return left;
}

static Node *parse_bitwise_or(Parser *parser) {
    return parse_binary(parser, 1);
}

// TOKEN_END if none is at the cursor. Kernels have no use for `in` and `is`, so `not in` and
// `is not` are not told apart from them.
static TokenKind parse_relation(Parser *parser) {
    TokenKind kind = parser->token->kind;
    if (kind == TOKEN_NOT && parser->token[1].kind == TOKEN_IN) {
        parser->token += 2;
        return TOKEN_IN;
    }
    if ((kind < TOKEN_LESS || kind > TOKEN_NOT_EQUAL) && kind != TOKEN_IN && kind != TOKEN_IS) {
        return TOKEN_END;
    }
    parser->token += 1 + (kind == TOKEN_IS && parser->token[1].kind == TOKEN_NOT);
    return kind;
}

static Node *parse_comparison(Parser *parser) {
    const Token *first = parser->token;
    Node *left = parse_bitwise_or(parser);
    TokenKind relation = parse_relation(parser);
    if (relation == TOKEN_END) {
        return left;
    }
    Builder chain = parser_begin(parser, NODE_COMPARE, first);
    parser_add(parser, &chain, left);
    for (; relation != TOKEN_END; relation = parse_relation(parser)) {
        Node *operand = parse_bitwise_or(parser);
        operand->relation = relation;
        parser_add(parser, &chain, operand);
    }
    return chain.node;
}

static Node *parse_inversion(Parser *parser) {
    return parser_at(parser, TOKEN_NOT) ? parse_prefixed(parser, NODE_UNARY, parse_inversion)
                                        : parse_comparison(parser);
}

static inline Node *parse_boolean(Parser *parser, TokenKind op, Rule *operand) {
    const Token *first = parser->token;
    Node *head = operand(parser);
    if (!parser_at(parser, op)) {
        return head;
    }
    Builder chain = parser_begin(parser, NODE_BOOLEAN, first);
    chain.node->op = op;
    parser_add(parser, &chain, head);
    while (parser_accept(parser, op)) {
        parser_add(parser, &chain, operand(parser));
    }
    return chain.node;
}

static Node *parse_conjunction(Parser *parser) {
    return parse_boolean(parser, TOKEN_AND, parse_inversion);
}

Node *parse_disjunction(Parser *parser) {
    return parse_boolean(parser, TOKEN_OR, parse_conjunction);
}

static Node *parse_lambda(Parser *parser) {
    Builder node = begin_other(parser, parser->token++, "a lambda");
    parser_add(parser, &node, parse_parameters(parser, TOKEN_COLON));
    return parser_add(parser, &node, parse_expression(parser));
}

static Node *parse_conditional(Parser *parser) {
    const Token *first = parser->token;
    Node *if_true = parse_disjunction(parser);
    if (!parser_accept(parser, TOKEN_IF)) {
        return if_true;
    }
    Builder node = parser_begin(parser, NODE_CONDITIONAL, first);
    parser_add(parser, &node, parse_disjunction(parser));
    parser_add(parser, &node, if_true);
    parser_expect(parser, TOKEN_ELSE);
    return parser_add(parser, &node, parse_expression(parser));
}

Node *parse_expression(Parser *parser) {
    parser_descend(parser);
    if (parser_at(parser, TOKEN_LAMBDA)) {
        return parser_ascend(parser, parse_lambda(parser));
    }
    return parser_ascend(parser, parser_at(parser, TOKEN_YIELD) ? parse_yield(parser)
                                                                : parse_conditional(parser));
}

Node *parse_named_expression(Parser *parser) {
    if (!parser_at(parser, TOKEN_NAME) || parser->token[1].kind != TOKEN_WALRUS) {
        return parse_expression(parser);
    }
    Builder node = begin_other(parser, parser->token, "':='");
    parser_add(parser, &node, parser_mark_target(parser, parse_atom(parser)));
    parser->token++;
    return parser_add(parser, &node, parse_expression(parser));
}
