// Expressions in rules: Python's, with the additions listed under NodeKind.
#include "common/memory.h"
#include "generator/grammar/reader.h"
#include "generator/program/expr.h"

#define SCALAR_TYPE(name)                                                                          \
    { .kind = TYPE_SCALAR, .scalar = SCALAR_##name }
#define FLOAT_TYPE(shape, height, width)                                                           \
    { .kind = TYPE_##shape, .scalar = SCALAR_FLOAT32, .rows = (height), .columns = (width) }

static const struct {
    Str name;
    Type type;
} TYPES[] = {
    {STR_INIT("float"), SCALAR_TYPE(FLOAT32)},
    {STR_INIT("int"), SCALAR_TYPE(INT32)},
    {STR_INIT("bool"), SCALAR_TYPE(BOOL)},
    {STR_INIT("float16"), SCALAR_TYPE(FLOAT16)},
    {STR_INIT("float64"), SCALAR_TYPE(FLOAT64)},
    {STR_INIT("int8"), SCALAR_TYPE(INT8)},
    {STR_INIT("int16"), SCALAR_TYPE(INT16)},
    {STR_INIT("int64"), SCALAR_TYPE(INT64)},
    {STR_INIT("uint8"), SCALAR_TYPE(UINT8)},
    {STR_INIT("uint16"), SCALAR_TYPE(UINT16)},
    {STR_INIT("uint32"), SCALAR_TYPE(UINT32)},
    {STR_INIT("uint64"), SCALAR_TYPE(UINT64)},
    {STR_INIT("vec"), FLOAT_TYPE(VECTOR, 0, 0)},
    {STR_INIT("vec2"), FLOAT_TYPE(VECTOR, 2, 0)},
    {STR_INIT("vec3"), FLOAT_TYPE(VECTOR, 3, 0)},
    {STR_INIT("vec4"), FLOAT_TYPE(VECTOR, 4, 0)},
    {STR_INIT("spatial_vector"), FLOAT_TYPE(VECTOR, 6, 0)},
    {STR_INIT("mat"), FLOAT_TYPE(MATRIX, 0, 0)},
    {STR_INIT("mat22"), FLOAT_TYPE(MATRIX, 2, 2)},
    {STR_INIT("mat33"), FLOAT_TYPE(MATRIX, 3, 3)},
    {STR_INIT("mat44"), FLOAT_TYPE(MATRIX, 4, 4)},
    {STR_INIT("spatial_matrix"), FLOAT_TYPE(MATRIX, 6, 6)},
    {STR_INIT("quat"), FLOAT_TYPE(QUATERNION, 4, 0)},
    {STR_INIT("transform"), FLOAT_TYPE(TRANSFORM, 7, 0)},
    {STR_INIT("vec2i"), {.kind = TYPE_VECTOR, .scalar = SCALAR_INT32, .rows = 2}},
    {STR_INIT("vec3i"), {.kind = TYPE_VECTOR, .scalar = SCALAR_INT32, .rows = 3}},
};

static const struct {
    Str name;
    Literal literal;
} NAMED_LITERALS[] = {
    {STR_INIT("pi"), {SCALAR_TYPE(FLOAT32), STR_INIT("wp.pi"), 3.141592653589793}},
    {STR_INIT("True"), {SCALAR_TYPE(BOOL), STR_INIT("True"), 1}},
    {STR_INIT("False"), {SCALAR_TYPE(BOOL), STR_INIT("False"), 0}},
};

bool read_type(Str word, Type *type) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (str_equal(TYPES[i].name, word)) {
            *type = TYPES[i].type;
            return true;
        }
    }
    return false;
}

Node *reader_node(Reader *reader, NodeKind kind, Node *const *children, size_t count) {
    Node *node = arena_zeroed(&reader->grammar->arena, sizeof *node + count * sizeof(Node *));
    node->kind = kind;
    node->count = count;
    for (size_t i = 0; i < count; i++) {
        node->children[i] = children[i];
    }
    return node;
}

static Node *numbered_node(Reader *reader, NodeKind kind, int number) {
    Node *node = reader_node(reader, kind, NULL, 0);
    node->number = (int16_t)number;
    return node;
}

Node *reader_local(Reader *reader, int number) {
    Node **known = &reader->grammar->locals[number];
    return *known ? *known : (*known = numbered_node(reader, NODE_LOCAL, number));
}

static Node *literal_node(Reader *reader, Literal literal) {
    Node **known = &reader->grammar->literals[str_hash(literal.text) % GRAMMAR_BUCKETS];
    if (!*known || !str_equal((*known)->literal->text, literal.text)) {
        *known = reader_node(reader, NODE_LITERAL, NULL, 0);
        (*known)->literal = reader_keep(reader, &literal, sizeof literal);
    }
    return *known;
}

static Node *new_operation(Reader *reader, const Operation *operation, Node *left, Node *right) {
    Node *node = reader_node(reader, NODE_OPERATION, (Node *[]){left, right}, right ? 2 : 1);
    node->operation = operation;
    return node;
}

static Node *read_alternative(Reader *reader) {
    Node *node = read_expression(reader);
    if (reader_accept(reader, '"')) {
        node = reader_node(reader, NODE_QUALIFIED, &node, 1);
        Rule *qualifier = read_remark(reader);
        qualifier->is_qualifier = true;
        node->qualifier = qualifier;
    }
    return node;
}

// `closer` is 0 for a list that simply stops.
Node *read_list(Reader *reader, NodeKind kind, Node *first, char closer) {
    Node *children[EXPR_MAX_OPERANDS] = {first};
    size_t count = first ? 1 : 0;
    if (reader_peek(reader) != closer || kind == NODE_CHOICE) {
        do {
            children[count++] = closer == '}' ? read_alternative(reader) : read_expression(reader);
        } while (count < EXPR_MAX_OPERANDS && reader_accept(reader, ','));
    }
    if (closer) {
        reader_expect(reader, closer);
    }
    return reader_node(reader, kind, children, count);
}

static Node *read_literal(Reader *reader) {
    Str text;
    double value = reader_number(reader, &text);
    bool is_float = str_has(text, '.') || str_has(text, 'e');
    return literal_node(
        reader, (Literal){type_scalar(is_float ? SCALAR_FLOAT32 : SCALAR_INT32), text, value});
}

static Node *read_axis(Reader *reader, Node *array, char closer) {
    Node *node = reader_node(reader, NODE_SHAPE, &array, array ? 1 : 0);
    node->number = (int16_t)reader_whole(reader, 0, PART_MAX_RANK - 1);
    reader_expect(reader, closer);
    return node;
}

static Node *read_call(Reader *reader, Str name) {
    if (str_is(name, "extent")) {
        return read_axis(reader, NULL, ')');
    }
    Type type = {0};
    const Operation *operation = NULL;
    NodeKind kind = NODE_OPERATION;
    if (str_is(name, "safe")) {
        kind = NODE_SAFE;
    } else if (read_type(name, &type)) {
        kind = NODE_CONSTRUCT;
    } else if (!(operation = operation_named(name))) {
        reader_fail(reader, "a known function");
    }
    Node *node = read_list(reader, kind, NULL, ')');
    if (operation && operation->flags & OPERATION_ATOMIC &&
        (node->count < (str_is(name, "atomic_cas") ? 4 : 3) ||
         node->children[0]->kind != NODE_ARRAY)) {
        reader_fail(reader, "an &array, its indices and a value in this atomic,");
    } else if (operation && operation->flags & OPERATION_DRAWS && node->count == 0) {
        reader_fail(reader, "a random state in this draw,");
    }
    if (operation) {
        node->operation = operation;
    } else {
        node->type = type;
    }
    return node;
}

static Node *read_name(Reader *reader) {
    Str name = reader_word(reader);
    if (reader_accept(reader, '(')) {
        return read_call(reader, name);
    }
    int local = reader_find_local(reader, name);
    if (local >= 0) {
        return reader_local(reader, local);
    }
    if (name.length == 1 && name.data[0] >= 'I' && name.data[0] <= 'L') {
        return numbered_node(reader, NODE_THREAD, name.data[0] - 'I');
    }
    if (str_is(name, "D")) {
        return reader_node(reader, NODE_SIZE, NULL, 0);
    }
    for (size_t i = 0; i < COUNT_OF(NAMED_LITERALS); i++) {
        if (str_equal(NAMED_LITERALS[i].name, name)) {
            return literal_node(reader, NAMED_LITERALS[i].literal);
        }
    }
    reader->at = name.data;
    reader_fail(reader, "a value");
    return reader_local(reader, 0);
}

static Node *read_part(Reader *reader, bool is_array) {
    Part *part = grammar_part(reader->grammar, reader_word(reader));
    is_array |= reader_peek(reader) == '[' || reader_peek(reader) == '.';
    Node *node = reader_accept(reader, '(')
                     ? read_list(reader, NODE_PART, NULL, ')')
                     : reader_node(reader, is_array ? NODE_ARRAY : NODE_PART, NULL, 0);
    node->part = part;
    return node;
}

static bool number_follows(Reader *reader) {
    const char *digit = reader->at + (reader_peek(reader) == '-');
    return digit < reader->end && *digit >= '0' && *digit <= '9';
}

static Node *read_primary(Reader *reader) {
    if (reader_accept(reader, '(')) {
        Node *node = read_expression(reader);
        reader_expect(reader, ')');
        return node;
    }
    if (reader_accept(reader, '{')) {
        return read_list(reader, NODE_CHOICE, NULL, '}');
    }
    if (reader_accept(reader, '$')) {
        return read_part(reader, false);
    }
    if (reader_accept(reader, '&')) {
        return read_part(reader, true);
    }
    return number_follows(reader) ? read_literal(reader) : read_name(reader);
}

static Node *read_unary(Reader *reader) {
    reader_peek(reader);
    if (!number_follows(reader) && reader_accept(reader, '-')) {
        return new_operation(reader, operation_at(OP_NEGATE), read_unary(reader), NULL);
    }
    if (reader_accept(reader, '~')) {
        return new_operation(reader, operation_at(OP_INVERT), read_unary(reader), NULL);
    }
    Node *node = read_primary(reader);
    for (;;) {
        if (reader_accept(reader, '[')) {
            node = read_list(reader, NODE_INDEX, node, ']');
        } else if (reader_accept(reader, '.') && reader_accept_word(reader, "shape")) {
            reader_expect(reader, '[');
            node = read_axis(reader, node, ']');
        } else {
            return node;
        }
    }
}

// An operator stands between spaces, so `+=` is none.
static const Operation *peek_infix(Reader *reader, const char **after) {
    char first = reader_peek(reader);
    if (!strchr("+-*/%<>=!&|^ao", first)) {
        return NULL;
    }
    const char *start = reader->at;
    Str symbol = reader_until(reader, ' ');
    *after = reader->at;
    reader->at = start;
    return str_is(symbol, "=") ? NULL : operation_infix(symbol);
}

static Node *read_binary(Reader *reader, Binding loosest) {
    Node *node =
        reader_accept_word(reader, "not")
            ? new_operation(reader, operation_at(OP_NOT), read_binary(reader, BINDS_NOT), NULL)
            : read_unary(reader);
    const char *after = NULL;
    for (const Operation *infix;
         (infix = peek_infix(reader, &after)) && infix->binding >= loosest;) {
        reader->at = after;
        node = new_operation(reader, infix, node, read_binary(reader, infix->binding + 1));
    }
    return node;
}

static const Range *read_assumption(Reader *reader) {
    static const struct {
        const char *word;
        RangeFlag flag;
    } FLAGS[] = {
        {"unit", RANGE_UNIT}, {"distinct", RANGE_DISTINCT}, {"symmetric", RANGE_SYMMETRIC}};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (reader_accept_word(reader, FLAGS[i].word)) {
            Range range = range_around_zero(FLAGS[i].flag == RANGE_UNIT ? 1 : 1e30);
            range.flags = FLAGS[i].flag;
            return reader_keep(reader, &range, sizeof range);
        }
    }
    return reader_range(reader);
}

Node *read_expression(Reader *reader) {
    Node *node = read_binary(reader, BINDS_OR);
    if (reader_accept_word(reader, "if")) {
        Node *condition = read_binary(reader, BINDS_OR);
        if (!reader_accept_word(reader, "else")) {
            reader_fail(reader, "else");
        }
        Node *otherwise = read_binary(reader, BINDS_OR);
        node = reader_node(reader, NODE_TERNARY, (Node *[]){condition, node, otherwise}, 3);
    }
    if (reader_accept_word(reader, "trust")) {
        node = reader_node(reader, NODE_TRUST, &node, 1);
        node->range = reader_range(reader);
    }
    while (reader_accept_word(reader, "as")) {
        node = reader_node(reader, NODE_ASSUME, &node, 1);
        node->range = read_assumption(reader);
    }
    return node;
}

Node *read_expressions(Reader *reader) {
    Node *node = read_expression(reader);
    return reader_accept(reader, ',') ? read_list(reader, NODE_TUPLE, node, 0) : node;
}
