// The parser's rules for expressions, from the tightest binding to the loosest.
#include "compiler/syntax/literal.h"
#include "compiler/syntax/parser_state.h"

typedef Node *Rule(Parser *parser);

enum {
    BINDS_CONDITIONAL = 1,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_BITWISE_OR,
    BINDS_POWER = BINDS_COMPARISON + 7, // the precedence in token.h
};

static Node *parse_operators(Parser *parser, int loosest);
static Node *parse_bitwise_or(Parser *parser);
static Node *parse_disjunction(Parser *parser);

static Builder begin_other(Parser *parser, const Token *first, const char *what) {
    return parser_begin_other(parser, NODE_OTHER_EXPRESSION, first, what);
}

static inline Node *wrap(Parser *parser, NodeKind kind, const Token *first, Node *operand) {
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

static inline Node *parse_star_expression(Parser *parser) {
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

static RARE Node *parse_comprehension(Parser *parser, const Token *first, Node *element) {
    Builder node = parser_begin(parser, NODE_COMPREHENSION, first);
    parser_add(parser, &node, element);
    while (at_comprehension(parser)) {
        parser_accept(parser, TOKEN_ASYNC);
        parser_expect(parser, TOKEN_FOR);
        parser_add(parser, &node, parser_after(parse_star_targets(parser), TOKEN_FOR));
        parser_expect(parser, TOKEN_IN);
        do {
            TokenKind introducer = parser->token[-1].kind;
            parser_add(parser, &node, parser_after(parse_disjunction(parser), introducer));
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
static RARE Node *parse_display(Parser *parser, NodeKind kind, TokenKind closer) {
    const Token *first = parser->token++;
    Builder display = parser_begin(parser, kind, first);
    while (!parser_at(parser, closer)) {
        bool is_merge = kind == NODE_DICTIONARY && parser_at(parser, TOKEN_DOUBLE_STAR);
        parser_add(parser, &display,
                   is_merge ? parse_prefixed(parser, NODE_STARRED, parse_bitwise_or)
                            : parse_star_expression(parser));
        if (kind == NODE_DICTIONARY && parser_accept(parser, TOKEN_COLON)) {
            parser_add(parser, &display, parser_after(parse_expression(parser), TOKEN_COLON));
        }
        if (!parser_accept(parser, TOKEN_COMMA)) {
            break;
        }
    }
    Node *node = display.node;
    if (at_comprehension(parser)) {
        node = parse_comprehension(parser, first, display.node);
        node->op = first->kind;
    }
    parser_expect(parser, closer);
    return node;
}

static Node *parse_number(Parser *parser) {
    const Token *token = parser->token++;
    Number *number = arena_take(parser->arena, sizeof *number);
    const char *text = parser->source->text.data + token->offset;
    if (token->kind != TOKEN_NUMBER) {
        *number = number_bool(token->kind == TOKEN_TRUE);
    } else if (!literal_number((Str){text, token->length}, parser->arena, number)) {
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
    if (is_text) {
        return node;
    }
    Builder other = begin_other(parser, first, "an f-string or bytes");
    return parser_add(parser, &other, node);
}

static RARE Node *parse_yield(Parser *parser) {
    Builder node = begin_other(parser, parser->token++, "'yield'");
    if (parser_accept(parser, TOKEN_FROM) || parser_at_expression(parser)) {
        parser_add(parser, &node, parse_star_expressions(parser));
    }
    return node.node;
}

static Node *parse_other_atom(Parser *parser) {
    switch (parser->token->kind) {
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

static inline Node *parse_atom(Parser *parser) {
    if (!parser_at(parser, TOKEN_NAME)) {
        return parse_other_atom(parser);
    }
    const Token *token = parser->token++;
    return parser_set_name(parser_leaf(parser, NODE_NAME, token), token->name);
}

static inline Node *parse_argument(Parser *parser) {
    const Token *first = parser->token;
    if (parser_at(parser, TOKEN_STAR) || parser_at(parser, TOKEN_DOUBLE_STAR)) {
        return parse_prefixed(parser, NODE_STARRED, parse_expression);
    }
    if (parser_at(parser, TOKEN_NAME) && first[1].kind == TOKEN_ASSIGN) {
        parser->token += 2;
        Node *keyword = wrap(parser, NODE_KEYWORD, first, parse_expression(parser));
        return parser_set_name(keyword, first->name);
    }
    Node *value = parse_named_expression(parser);
    return at_comprehension(parser) ? parse_comprehension(parser, first, value) : value;
}

// The node has been read from `first` on, perhaps with parentheses around it.
static uint32_t end_of(const Parser *parser, const Token *first, const Node *node) {
    const Token *last = parser->token - 1;
    for (; first->offset < node->offset && first < last; first++) {
        last--;
    }
    return last->offset + parser_token_length(last);
}

// From after the opening parenthesis.
Node *parse_arguments(Parser *parser, Builder *call) {
    for (bool after_keyword = false; !parser_at(parser, TOKEN_CLOSE_PAREN);) {
        const Token *first = parser->token;
        Node *argument = parse_argument(parser);
        argument->end = end_of(parser, first, argument);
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

static Node *parse_call(Parser *parser, const Token *first, Node *callee) {
    Builder call = parser_begin(parser, NODE_CALL, first);
    parser_add(parser, &call, callee);
    return parse_arguments(parser, &call);
}

static Node *parse_subscript(Parser *parser, const Token *first, Node *value) {
    Builder subscript = parser_begin(parser, NODE_SUBSCRIPT, first);
    parser_add(parser, &subscript, value);
    return parser_add(parser, &subscript, parse_slices(parser));
}

// Attributes, calls and subscripts of `node`.
static Node *parse_trailers(Parser *parser, const Token *first, Node *node) {
    for (;;) {
        if (parser_accept(parser, TOKEN_DOT)) {
            node = wrap(parser, NODE_ATTRIBUTE, first, node);
            node->name = parser_name(parser);
        }
        if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
            node = parse_call(parser, first, node);
        } else if (parser_accept(parser, TOKEN_OPEN_BRACKET)) {
            node = parse_subscript(parser, first, node);
        } else if (!parser_at(parser, TOKEN_DOT)) {
            return node;
        }
    }
}

static inline Node *parse_primary(Parser *parser) {
    static const bool TRAILS[TOKEN_KIND_COUNT] = {
        [TOKEN_DOT] = true, [TOKEN_OPEN_PAREN] = true, [TOKEN_OPEN_BRACKET] = true};
    const Token *first = parser->token;
    Node *atom = parse_atom(parser);
    return TRAILS[parser->token->kind] ? parse_trailers(parser, first, atom) : atom;
}

static Node *join(Parser *parser, const Token *first, TokenKind op, Node *left, Node *right) {
    Builder node = parser_begin(parser, NODE_BINARY, first);
    node.node->op = op;
    parser_add(parser, &node, left);
    return parser_add(parser, &node, right);
}

static RARE Node *parse_await(Parser *parser) {
    Builder node = begin_other(parser, parser->token++, "'await'");
    return parser_add(parser, &node, parse_primary(parser));
}

static Node *parse_factor(Parser *parser) {
    return parse_operators(parser, BINDS_POWER);
}

static Node *parse_exponent(Parser *parser) {
    parser_descend(parser);
    return parser_ascend(parser, parse_factor(parser));
}

static Node *parse_bitwise_or(Parser *parser) {
    return parse_operators(parser, BINDS_BITWISE_OR);
}

static Node *parse_inversion(Parser *parser) {
    return parse_operators(parser, BINDS_NOT);
}

static Node *parse_disjunction(Parser *parser) {
    return parse_operators(parser, BINDS_OR);
}

static inline int binding_of(TokenKind kind) {
#define BINARY_ROW(name, text, precedence, function)                                               \
    [TOKEN_##name] = BINDS_COMPARISON + (precedence),
#define COMPARISON_ROW(name, text) [TOKEN_##name] = BINDS_COMPARISON,
    // clang-format off
    static const uint8_t BINDINGS[TOKEN_KIND_COUNT] = {
        [TOKEN_IF] = BINDS_CONDITIONAL, [TOKEN_OR] = BINDS_OR, [TOKEN_AND] = BINDS_AND,
        [TOKEN_IN] = BINDS_COMPARISON, [TOKEN_NOT] = BINDS_COMPARISON, [TOKEN_IS] = BINDS_COMPARISON,
        TOKEN_COMPARISONS(COMPARISON_ROW)
        TOKEN_BINARY_OPERATORS(BINARY_ROW)
    };
    // clang-format on
    return BINDINGS[kind];
}

// `not in` is known by its `not`, and `is not` by its `is`.
static TokenKind parse_relation(Parser *parser) {
    TokenKind kind = parser->token++->kind;
    if (kind == TOKEN_NOT) {
        parser_expect(parser, TOKEN_IN);
    } else if (kind == TOKEN_IS) {
        parser_accept(parser, TOKEN_NOT);
    }
    return kind;
}

// Comparisons, `and` and `or` make one node of all their operands.
static Node *parse_chain(Parser *parser, const Token *first, Node *head, int binding) {
    bool compares = binding == BINDS_COMPARISON;
    Builder chain = parser_begin(parser, compares ? NODE_COMPARE : NODE_BOOLEAN, first);
    chain.node->op = compares ? 0 : parser->token->kind;
    parser_add(parser, &chain, head);
    while (binding_of(parser->token->kind) == binding) {
        TokenKind relation = parse_relation(parser);
        bool is_negated = relation == TOKEN_IS && parser->token[-1].kind == TOKEN_NOT;
        Node *operand = parse_operators(parser, binding + 1);
        operand->relation = compares ? relation : 0;
        operand->is_negated = is_negated;
        parser_add(parser, &chain, operand);
    }
    return chain.node;
}

static RARE Node *parse_lambda(Parser *parser) {
    Builder node = begin_other(parser, parser->token++, "a lambda");
    parser_add(parser, &node, parse_parameters(parser, TOKEN_COLON));
    return parser_add(parser, &node, parse_expression(parser));
}

static Node *parse_conditional(Parser *parser, const Token *first, Node *if_true) {
    parser->token++;
    Builder node = parser_begin(parser, NODE_CONDITIONAL, first);
    parser_add(parser, &node, parse_disjunction(parser));
    parser_add(parser, &node, if_true);
    parser_expect(parser, TOKEN_ELSE);
    return parser_add(parser, &node, parse_expression(parser));
}

static Node *parse_infixes(Parser *parser, const Token *first, Node *left, int loosest) {
    for (int binding; (binding = binding_of(parser->token->kind)) >= loosest;) {
        if (binding > BINDS_COMPARISON) {
            TokenKind op = parser->token++->kind;
            left = join(parser, first, op, left,
                        binding == BINDS_POWER ? parse_exponent(parser)
                                               : parse_operators(parser, binding + 1));
        } else if (binding == BINDS_CONDITIONAL) {
            left = parse_conditional(parser, first, left);
        } else {
            left = parse_chain(parser, first, left, binding);
        }
    }
    return left;
}

static Node *parse_other_operand(Parser *parser, int loosest) {
    switch (parser->token->kind) {
    case TOKEN_MINUS:
    case TOKEN_PLUS:
    case TOKEN_TILDE:
        return parse_prefixed(parser, NODE_UNARY, parse_factor);
    case TOKEN_AWAIT:
        return parse_await(parser);
    case TOKEN_NOT:
        return loosest <= BINDS_NOT ? parse_prefixed(parser, NODE_UNARY, parse_inversion)
                                    : parse_primary(parser);
    default:
        return parse_primary(parser);
    }
}

// Precedence climbing, from `x if c else y` to `**`. Most operands are a name alone, and take the
// short way through.
static Node *parse_operators(Parser *parser, int loosest) {
    const Token *first = parser->token;
    Node *left =
        first->kind == TOKEN_NAME ? parse_primary(parser) : parse_other_operand(parser, loosest);
    return binding_of(parser->token->kind) >= loosest ? parse_infixes(parser, first, left, loosest)
                                                      : left;
}

static RARE Node *parse_walrus(Parser *parser) {
    Builder node = begin_other(parser, parser->token, "':='");
    node.node->op = TOKEN_WALRUS;
    parser_add(parser, &node, parser_mark_target(parser, parse_atom(parser)));
    parser->token++;
    return parser_add(parser, &node, parse_expression(parser));
}

Node *parse_expression(Parser *parser) {
    parser_descend(parser);
    return parser_ascend(parser, parser_at(parser, TOKEN_LAMBDA) ? parse_lambda(parser)
                                 : parser_at(parser, TOKEN_YIELD)
                                     ? parse_yield(parser)
                                     : parse_operators(parser, BINDS_CONDITIONAL));
}

Node *parse_named_expression(Parser *parser) {
    bool is_walrus = parser_at(parser, TOKEN_NAME) && parser->token[1].kind == TOKEN_WALRUS;
    return is_walrus ? parse_walrus(parser) : parse_expression(parser);
}
