#include "compiler/plain/literal.h"

#include "compiler/plain/code.h"
#include "compiler/plain/formula.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// How many constants may wait for one another's definitions.
enum { MAX_FORMULA_DEPTH = 8 };

// Different modules may have different constants of one name.
typedef struct NamedConstant {
    const Constant *constant;
    Str name;
    struct NamedConstant *next;
} NamedConstant;

bool literal_of_node(const Node *node, Number *number) {
    if (node_is_negative_literal(node)) {
        *number = number_negated(*node->child->number);
        return true;
    }
    *number = node->kind == NODE_NUMBER ? *node->number : (Number){0};
    return node->kind == NODE_NUMBER;
}

Number literal_stored(Number number, Scalar scalar) {
    double real = number_real(number);
    if (scalar == SCALAR_BOOL) {
        return number_bool(real != 0);
    }
    if (scalar_is_float(scalar)) {
        return number_float(scalar == SCALAR_FLOAT64 ? real : (float)real);
    }
    Integer value = number.kind != NUMBER_FLOAT ? number_integer(number)
                    : fabs(real) < 0x1p64       ? (Integer)real
                                                : 0;
    Integer range = (Integer)1 << (8 * scalar_size(scalar));
    value &= range - 1;
    return number_int(types_is_signed(scalar) && value >= range / 2 ? value - range : value);
}

// The digits as the source has them, or nothing if they are not all of the given kinds.
static Str source_digits(const Printer *printer, const Node *written, const char *allowed) {
    if (!written) {
        return STR("");
    }
    written = written->kind == NODE_NUMBER ? written : written->child;
    const char *start = program_source(printer->program, written)->text.data + written->offset;
    const char *end = start;
    bool is_hexadecimal = (start[1] | ' ') == 'x';
    while (isalnum((unsigned char)*end) || *end == '.' || *end == '_' ||
           ((*end == '-' || *end == '+') && !is_hexadecimal && (end[-1] | ' ') == 'e')) {
        if (!strchr(allowed, *end++)) {
            return STR("");
        }
    }
    return str_between(start, end);
}

static Str shortest_digits(Printer *printer, double magnitude, bool is_double) {
    for (int digits = FLT_DIG; !is_double && digits <= FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, magnitude);
        if (strtof(text, NULL) == (float)magnitude) {
            magnitude = strtod(text, NULL);
            break;
        }
    }
    size_t start = code_begin(printer);
    number_append(printer->stack, number_float(magnitude));
    return code_end(printer, start);
}

static Code with_sign(Printer *printer, Str digits, Str suffix, bool is_negative) {
    return (Code){FORMAT(printer, is_negative ? "-$0$1" : "$0$1", digits, suffix),
                  is_negative ? LEVEL_UNARY : LEVEL_ATOM};
}

static Code real_literal(Printer *printer, Number number, bool is_double, const Node *written) {
    double value = is_double ? number_real(number) : (float)number_real(number);
    if (!isfinite(value)) {
        Code code =
            with_sign(printer, isnan(value) ? STR("NAN") : STR("INFINITY"), STR(""), value < 0);
        return is_double ? CALL(printer, "double($0)", code.text) : code;
    }
    bool is_kept = number.kind == NUMBER_FLOAT && (value != 0 || number.real == 0);
    Str digits = source_digits(printer, is_kept ? written : NULL, "0123456789.eE+-");
    if (digits.length == 0) {
        digits = shortest_digits(printer, fabs(value), is_double);
    }
    return with_sign(printer, digits, is_double ? STR("") : STR("f"), signbit(value));
}

static Code integer_literal(Printer *printer, Number number, Scalar scalar, const Node *written) {
    static const Str SUFFIXES[SCALAR_COUNT] = {[SCALAR_UINT32] = STR_INIT("u"),
                                               [SCALAR_INT64] = STR_INIT("ll"),
                                               [SCALAR_UINT64] = STR_INIT("ull")};
    Number stored = literal_stored(number, scalar);
    size_t size = scalar_size(scalar);
    if (size >= sizeof(int32_t) && stored.is_negative && stored.magnitude >> (8 * size - 1)) {
        return (Code){FORMAT(printer, "-$0$1 - 1", code_number(printer, stored.magnitude - 1),
                             SUFFIXES[scalar]),
                      LEVEL_SUM};
    }
    bool is_kept = number.kind == NUMBER_INT && number_integer(number) == number_integer(stored);
    Str digits = source_digits(printer, is_kept ? written : NULL, "0123456789abcdefABCDEFxX");
    if (digits.length < 2 || (digits.data[1] | ' ') != 'x') {
        digits = code_number(printer, stored.magnitude);
    }
    Code code = with_sign(printer, digits, SUFFIXES[scalar], stored.is_negative);
    return size >= sizeof(int32_t)
               ? code
               : CALL(printer, "$0($1)", types_spell_scalar(printer, scalar), code.text);
}

Code literal_scalar(Printer *printer, Number number, Scalar scalar, const Node *written) {
    if (scalar == SCALAR_BOOL) {
        return code_atom(number_is_true(number) ? STR("true") : STR("false"));
    }
    if (!scalar_is_float(scalar)) {
        return integer_literal(printer, number, scalar, written);
    }
    Code code = real_literal(printer, number, scalar == SCALAR_FLOAT64, written);
    printer->includes |= scalar == SCALAR_FLOAT16 ? INCLUDE_HALF : 0;
    return scalar == SCALAR_FLOAT16 ? CALL(printer, "__float2half($0)", code.text) : code;
}

static Str list_elements(Printer *printer, const Constant *constant) {
    size_t count = type_component_count(constant->type);
    Str *items = ARENA_ARRAY(printer->arena, Str, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = literal_scalar(printer, constant->elements[i], constant->type.scalar, NULL).text;
    }
    return code_list(printer, items, count);
}

Code literal_constant(Printer *printer, const Node *where, const Constant *constant) {
    Str type = types_spell(printer, where, constant->type);
    return constant->type.kind == TYPE_SCALAR
               ? literal_scalar(printer, constant->number, constant->type.scalar, NULL)
               : CALL(printer, "$0{$1}", type, list_elements(printer, constant));
}

// `wp.pi` is PI, and `Shape.BOX.value` is Shape_BOX.
static Str path_name(Printer *printer, const Node *node) {
    if (node->kind == NODE_NAME) {
        return node->name->text;
    }
    if (node->child->kind == NODE_NAME &&
        str_is_listed(node->child->name->text, " wp warp math np numpy ")) {
        size_t start = code_begin(printer);
        for (size_t i = 0; i < node->name->text.length; i++) {
            buffer_append_char(printer->stack,
                               (char)toupper((unsigned char)node->name->text.data[i]));
        }
        return code_end(printer, start);
    }
    Str owner = path_name(printer, node->child);
    return node->child->kind == NODE_ATTRIBUTE && str_is(node->name->text, "value")
               ? owner
               : FORMAT(printer, "$0_$1", owner, node->name->text);
}

static Str name_constant(Printer *printer, const Node *node, const Constant *constant,
                         unsigned depth);

static Code print_formula(Printer *printer, const Node *node, Scalar scalar, unsigned depth) {
    Number number;
    if (literal_of_node(node, &number)) {
        return literal_scalar(printer, number, scalar, node);
    }
    if (node->kind == NODE_NAME) {
        return code_atom(name_constant(printer, node, formula_operand(printer, node), depth + 1));
    }
    Code left = print_formula(printer, node->child, scalar, depth);
    Str op = node->op == TOKEN_DOUBLE_SLASH ? STR("/") : str_from(token_spelling(node->op));
    return code_binary(printer, left, op, str_is_listed(op, " + - ") ? LEVEL_SUM : LEVEL_PRODUCT,
                       print_formula(printer, node->child->next, scalar, depth));
}

static Str define(Printer *printer, const Node *node, const Constant *constant, unsigned depth) {
    Str name = names_claim(printer, node, path_name(printer, node), STR("_"), constant);
    Str type = types_spell(printer, node, constant->type);
    const Node *formula = depth < MAX_FORMULA_DEPTH ? formula_find(printer, node, constant) : NULL;
    Str value = formula ? print_formula(printer, formula, constant->type.scalar, depth).text
                : constant->type.kind == TYPE_SCALAR
                    ? literal_constant(printer, node, constant).text
                    : list_elements(printer, constant);
    buffer_append(&printer->sections[SECTION_CONSTANTS],
                  FORMAT(printer,
                         constant->type.kind == TYPE_SCALAR ? "constexpr $0 $1 = $2;\n"
                                                            : "__constant__ $0 $1 = {$2};\n",
                         type, name, value));
    return name;
}

// It is defined if it is new.
static Str name_constant(Printer *printer, const Node *node, const Constant *constant,
                         unsigned depth) {
    Str wanted = path_name(printer, node);
    NamedConstant *named = table_get(printer->constants, wanted);
    while (named && !constant_is_same(named->constant, constant)) {
        named = named->next;
    }
    if (!named) {
        Str name = define(printer, node, constant, depth);
        void **first = table_at(&printer->constants, wanted, printer->arena);
        named = ARENA_NEW(printer->arena, NamedConstant);
        *named = (NamedConstant){constant, name, *first};
        *first = named;
    }
    return named->name;
}

Code literal_named(Printer *printer, const Node *node, const Constant *constant) {
    const Node *root = node;
    while (root->kind == NODE_ATTRIBUTE) {
        root = root->child;
    }
    bool is_own_name =
        constant->type.kind == TYPE_SCALAR && !isfinite(number_real(constant->number));
    if (root->kind != NODE_NAME || variable_of(printer, root) || is_own_name ||
        constant->type.scalar == SCALAR_FLOAT16 || !type_is_numeric(constant->type)) {
        return literal_constant(printer, node, constant);
    }
    return code_atom(names_reach(printer, name_constant(printer, node, constant, 0)));
}
