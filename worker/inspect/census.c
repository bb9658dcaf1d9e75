#include "worker/inspect/census.h"

#include "common/memory.h"

// clang-format off
#define FEATURES(X) \
    X(IF, "if") X(FOR, "for") X(WHILE, "while") X(BREAK_CONTINUE, "break_continue") \
    X(EARLY_RETURN, "early_return") X(AND_OR, "and_or") X(TERNARY, "ternary") \
    X(AUGMENTED, "augmented") X(BIT_OPS, "bit_ops") X(UNPACKING, "unpacking") \
    X(MULTI_INDEX, "multi_index") X(FUNC, "func") X(STRUCT, "struct") X(CONSTANT, "constant") \
    X(DOCSTRING, "docstring")
// clang-format on

#define FEATURE_ENUMERATOR(name, text) FEATURE_##name,
#define FEATURE_TEXT(name, text) STR_INIT(text),

typedef enum { FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT } Feature;
static const Str FEATURE_NAMES[] = {FEATURES(FEATURE_TEXT)};

// The calls among the basic operations. An atomic one counts as the operation that it applies.
static const Str BASIC_CALLS[] = {
    STR_INIT("abs"),   STR_INIT("min"),    STR_INIT("max"),       STR_INIT("add"), STR_INIT("sqrt"),
    STR_INIT("sin"),   STR_INIT("cos"),    STR_INIT("exp"),       STR_INIT("log"), STR_INIT("dot"),
    STR_INIT("cross"), STR_INIT("length"), STR_INIT("normalize"),
};

typedef struct {
    Survey *survey;
    bool has[FEATURE_COUNT];
    uint64_t statements;
    uint64_t operations;
} Census;

static void count_operation(Census *census, Str name) {
    counter_add(&census->survey->counted[COUNTED_OPERATIONS], name, 1);
    census->operations++;
}

static void note_operator(Census *census, TokenKind op) {
    static const Str BASIC_OPERATORS[TOKEN_KIND_COUNT] = {
        [TOKEN_PLUS] = STR_INIT(" + "),
        [TOKEN_MINUS] = STR_INIT(" - "),
        [TOKEN_STAR] = STR_INIT(" * "),
        [TOKEN_SLASH] = STR_INIT(" / "),
    };
    if (BASIC_OPERATORS[op].data) {
        count_operation(census, BASIC_OPERATORS[op]);
    }
    census->has[FEATURE_BIT_OPS] |= op >= TOKEN_BAR && op <= TOKEN_RIGHT_SHIFT;
}

static void note_call(Census *census, const Node *callee) {
    bool is_warps = callee->kind == NODE_ATTRIBUTE && callee->child->kind == NODE_NAME &&
                    str_equal(callee->child->name->text, STR("wp"));
    if (!is_warps && callee->kind != NODE_NAME) {
        return;
    }
    Str name = callee->name->text;
    if (is_warps) {
        counter_add(&census->survey->counted[COUNTED_BUILTINS], name, 1);
    }
    if (is_warps && str_starts_with(name, STR("atomic_"))) {
        name = str_between(name.data + strlen("atomic_"), name.data + name.length);
    }
    for (size_t i = 0; i < COUNT_OF(BASIC_CALLS); i++) {
        if (str_equal(name, BASIC_CALLS[i])) {
            count_operation(census, name);
        }
    }
}

static bool is_elif(const Node *node, const Node *block, const Node *owner) {
    return owner && owner->kind == NODE_IF && block == node_child(owner, 2) &&
           block->child == node && !node->next;
}

// `parent` holds the node, and `owner` holds `parent`.
static void note_node(Census *census, const Node *node, const Node *parent, const Node *owner) {
    bool *has = census->has;
    switch (node->kind) {
    case NODE_IF:
        has[FEATURE_IF] = true;
        if (!is_elif(node, parent, owner)) {
            count_operation(census, STR("if"));
        }
        break;
    case NODE_FOR:
        has[FEATURE_FOR] = true;
        count_operation(census, STR("for"));
        break;
    case NODE_AUGMENTED:
    case NODE_BINARY:
        has[FEATURE_AUGMENTED] |= node->kind == NODE_AUGMENTED;
        note_operator(census, node->op);
        break;
    case NODE_CALL:
        note_call(census, node->child);
        break;
    case NODE_ASSIGN:
        has[FEATURE_UNPACKING] |= node->child->kind == NODE_TUPLE;
        has[FEATURE_CONSTANT] |= !owner;
        break;
    default:
        has[FEATURE_WHILE] |= node->kind == NODE_WHILE;
        has[FEATURE_BREAK_CONTINUE] |= node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
        has[FEATURE_EARLY_RETURN] |=
            node->kind == NODE_RETURN && owner && owner->kind != NODE_FUNCTION;
        has[FEATURE_AND_OR] |= node->kind == NODE_BOOLEAN;
        has[FEATURE_TERNARY] |= node->kind == NODE_CONDITIONAL;
        has[FEATURE_MULTI_INDEX] |= node->kind == NODE_TUPLE && parent->kind == NODE_SUBSCRIPT;
        has[FEATURE_STRUCT] |= node->kind == NODE_CLASS;
        has[FEATURE_DOCSTRING] |= node_is_docstring(node);
    }
}

static bool is_statement(const Node *node, const Node *parent) {
    bool is_expression = node->kind >= NODE_NAME; // as decorators are
    bool is_definition = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
    return parent->kind == NODE_BLOCK && !is_expression && !is_definition &&
           node->kind != NODE_IMPORT && !node_is_docstring(node);
}

static void walk_children(Census *census, const Node *parent, const Node *owner) {
    FOR_EACH_CHILD(node, parent) {
        census->statements += is_statement(node, parent);
        note_node(census, node, parent, owner);
        // These hold types, such as `wp.array(dtype=float)`, which only look like calls.
        if (node->kind != NODE_PARAMETERS && node->kind != NODE_CLASS) {
            walk_children(census, node, parent);
        }
    }
}

void census_take(const Node *module, Survey *survey) {
    Census census = {.survey = survey};
    walk_children(&census, module, NULL);
    size_t functions = 0;
    FOR_EACH_CHILD(node, module) {
        functions += node->kind == NODE_FUNCTION;
    }
    census.has[FEATURE_FUNC] = functions > 1;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        counter_add(&survey->counted[COUNTED_FEATURES], FEATURE_NAMES[feature],
                    census.has[feature]);
    }
    survey_measure(survey, MEASURE_STATEMENTS, census.statements);
    survey_measure(survey, MEASURE_OPERATIONS, census.operations);
}
