#include "compiler/plain/expression.h"

#include "compiler/plain/access.h"
#include "compiler/plain/call.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/types.h"

#include <ctype.h>

static const struct {
    Str text;
    Level level;
} OPERATORS[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR] = {STR_INIT("|"), LEVEL_BIT_OR},
    [TOKEN_CARET] = {STR_INIT("^"), LEVEL_BIT_XOR},
    [TOKEN_AMPERSAND] = {STR_INIT("&"), LEVEL_BIT_AND},
    [TOKEN_LEFT_SHIFT] = {STR_INIT("<<"), LEVEL_SHIFT},
    [TOKEN_RIGHT_SHIFT] = {STR_INIT(">>"), LEVEL_SHIFT},
    [TOKEN_PLUS] = {STR_INIT("+"), LEVEL_SUM},
    [TOKEN_MINUS] = {STR_INIT("-"), LEVEL_SUM},
    [TOKEN_STAR] = {STR_INIT("*"), LEVEL_PRODUCT},
    [TOKEN_AT] = {STR_INIT("*"), LEVEL_PRODUCT},
    [TOKEN_SLASH] = {STR_INIT("/"), LEVEL_PRODUCT},
    [TOKEN_DOUBLE_SLASH] = {STR_INIT("/"), LEVEL_PRODUCT},
    [TOKEN_PERCENT] = {STR_INIT("%"), LEVEL_PRODUCT},
};

Code expression_cast(Printer *printer, Code code, Scalar from, Scalar to) {
    if (from == to) {
        return code;
    }
    if (from == SCALAR_FLOAT16) {
        return expression_cast(printer, CALL(printer, "__half2float($0)", code.text),
                               SCALAR_FLOAT32, to);
    }
    Str type = types_spell_scalar(printer, to);
    if (to == SCALAR_FLOAT16) {
        return CALL(printer, "__float2half($0)",
                    expression_cast(printer, code, from, SCALAR_FLOAT32).text);
    }
    return CALL(printer, str_has(type, ' ') ? "static_cast<$0>($1)" : "$0($1)", type, code.text);
}

// Whether it matters that the number is first held as its own type: `double(0.1f)` is not 0.1.
static bool loses_digits(Number number, Scalar own, Scalar scalar) {
    Constant direct = {.number = literal_stored(number, scalar)};
    Constant indirect = {.number = literal_stored(literal_stored(number, own), scalar)};
    return !constant_is_same(&direct, &indirect);
}

Code expression_converted(Printer *printer, const Node *node, Scalar scalar, bool keeps_digits) {
    const Fact *fact = fact_of(printer, node);
    Number number;
    if (literal_of_node(node, &number)) {
        Scalar own = constant_plain(number).type.scalar;
        return keeps_digits || !loses_digits(number, own, scalar)
                   ? literal_scalar(printer, number, scalar, node)
                   : expression_cast(printer, literal_scalar(printer, number, own, node), own,
                                     scalar);
    }
    Scalar own = types_of(printer, node).scalar;
    if (keeps_digits && fact->varies && scalar_is_float(own) && own != scalar) {
        printer_refuse(printer, node,
                       "a conversion of what is a constant in some rounds of a loop");
    }
    if (keeps_digits && fact->constant && !fact->varies &&
        loses_digits(fact->constant->number, own, scalar)) {
        return literal_scalar(printer, fact->constant->number, scalar, NULL);
    }
    return expression_cast(printer, expression_print(printer, node), own, scalar);
}

Code expression_narrowed(Printer *printer, Code code, Type type) {
    bool is_short = type_is_integer(type) && scalar_size(type.scalar) < sizeof(int32_t);
    return is_short ? expression_cast(printer, code, SCALAR_INT32, type.scalar) : code;
}

Str expression_plain_operator(const Printer *printer, const Node *node) {
    Type left = types_of(printer, node->child);
    bool is_real = scalar_is_float(left.scalar);
    if (fact_of(printer, node)->callee || (node->op == TOKEN_PERCENT && is_real)) {
        return STR("");
    }
    if (node->op == TOKEN_DOUBLE_SLASH &&
        (is_real || (printer->target->floors_integers &&
                     !(sign_is_nonnegative(printer, node->child) &&
                       sign_is_nonnegative(printer, node->child->next))))) {
        return STR("");
    }
    return OPERATORS[node->op].text;
}

static const char *function_of(const Node *node, Type type, Code left, Code right) {
    if (node->op == TOKEN_DOUBLE_STAR) {
        return left.level == LEVEL_ATOM && str_is(right.text, "2.0f") ? NULL : "^pow$f($0, $1)";
    }
    if (node->op == TOKEN_PERCENT) {
        return type.kind == TYPE_SCALAR ? "^fmod$f($0, $1)" : "~cw_fmod($0, $1)";
    }
    return scalar_is_float(type.scalar) ? "^floor$f($2)" : "@floor_div($0, $1)";
}

static Code operate_by_function(Printer *printer, const Node *node, Type type, Code left,
                                Code right) {
    if (type.scalar == SCALAR_FLOAT16) {
        if (type.kind != TYPE_SCALAR) {
            printer_refuse(printer, node, "this operator on vectors of float16");
        }
        Code result =
            operate_by_function(printer, node, type_scalar(SCALAR_FLOAT32),
                                expression_cast(printer, left, SCALAR_FLOAT16, SCALAR_FLOAT32),
                                expression_cast(printer, right, SCALAR_FLOAT16, SCALAR_FLOAT32));
        return expression_cast(printer, result, SCALAR_FLOAT32, SCALAR_FLOAT16);
    }
    const char *template = function_of(node, type, left, right);
    if (!template) {
        return code_binary(printer, left, STR("*"), LEVEL_PRODUCT, left);
    }
    Str quotient = code_binary(printer, left, STR("/"), LEVEL_PRODUCT, right).text;
    return (Code){
        code_expand(printer, template, type.scalar, WORDS(left.text, right.text, quotient)),
        LEVEL_POSTFIX};
}

Code expression_shift_count(const Printer *printer, const Node *node, Code right) {
    if ((node->op != TOKEN_LEFT_SHIFT && node->op != TOKEN_RIGHT_SHIFT) ||
        types_of(printer, node->child).kind != TYPE_SCALAR) {
        return right;
    }
    Str text = right.text;
    if (right.level == LEVEL_ATOM && isdigit((unsigned char)text.data[0]) &&
        text.data[text.length - 1] == 'u') {
        return code_atom((Str){text.data, text.length - 1});
    }
    return right;
}

Code expression_operate(Printer *printer, const Node *node, Code left, Code right) {
    Type first = types_of(printer, node->child);
    Type type = first.kind == TYPE_SCALAR ? types_of(printer, node->child->next) : first;
    Str op = expression_plain_operator(printer, node);
    if (op.length == 0) {
        return operate_by_function(printer, node, type, left, right);
    }
    if (!type_is_numeric(type)) {
        printer_refuse(printer, node, "this operator");
    }
    printer->includes |= type.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
    if (node->kind == NODE_BINARY && OPERATORS[node->op].level == LEVEL_SUM &&
        node->child->next->line > note_of(printer, node->child)->last_line) {
        op = FORMAT(printer, "$0\n", op); // the term begins a line in the source too
    }
    right = expression_shift_count(printer, node, right);
    return expression_narrowed(
        printer, code_binary(printer, left, op, OPERATORS[node->op].level, right), type);
}

Code expression_condition(Printer *printer, const Node *node) {
    Type type = types_of(printer, node);
    if (type_is_array(type)) {
        View view = access_view(printer, node);
        return code_binary(printer, view.pointer, STR("!="), LEVEL_COMPARISON,
                           code_atom(STR("nullptr")));
    }
    if (type.kind != TYPE_SCALAR) {
        printer_refuse(printer, node, "a condition that is no number");
    }
    Code code = expression_print(printer, node);
    if (type.scalar != SCALAR_BOOL && code.level < LEVEL_UNARY) {
        return code_binary(printer, code, STR("!="), LEVEL_COMPARISON,
                           literal_scalar(printer, number_int(0), type.scalar, NULL));
    }
    return type.scalar == SCALAR_FLOAT16
               ? expression_cast(printer, code, type.scalar, SCALAR_FLOAT32)
               : code;
}

static bool negates_by_subtraction(const Printer *printer, const Node *node, Type type) {
    return note_of(printer, node)->shows_zero_sign && type.kind == TYPE_SCALAR &&
           scalar_is_float(type.scalar);
}

static Code print_unary(Printer *printer, const Node *node) {
    if (node->op == TOKEN_NOT) {
        return code_unary(printer, STR("!"), expression_condition(printer, node->child));
    }
    const Fact *fact = fact_of(printer, node);
    Type type = types_of(printer, node->child);
    if (node_is_negative_literal(node) ||
        (fact->constant && (fact->type.scalar != type.scalar || node->child->kind == NODE_CALL))) {
        Number number = node_is_negative_literal(node) ? number_negated(*node->child->number)
                                                       : fact->constant->number;
        return literal_scalar(printer, number, constant_plain(number).type.scalar,
                              node_is_negative_literal(node) ? node : NULL);
    }
    Code operand = expression_print(printer, node->child);
    if (node->op == TOKEN_MINUS && negates_by_subtraction(printer, node, type)) {
        Code zero = literal_scalar(printer, number_int(0), type.scalar, NULL);
        return code_binary(printer, zero, STR("-"), LEVEL_SUM, operand);
    }
    printer->includes |= type.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
    return node->op == TOKEN_PLUS
               ? operand
               : expression_narrowed(
                     printer,
                     code_unary(printer, node->op == TOKEN_MINUS ? STR("-") : STR("~"), operand),
                     type);
}

static Code print_comparand(Printer *printer, const Node *node, Type other) {
    Type type = types_of(printer, node);
    if (!type_is_numeric(type)) {
        printer_refuse(printer, node, "a comparison of things other than numbers");
    }
    printer->includes |= type.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
    bool is_mixed = type.scalar == SCALAR_FLOAT16 && other.scalar != SCALAR_FLOAT16;
    return is_mixed ? expression_converted(printer, node, SCALAR_FLOAT32, false)
                    : expression_print(printer, node);
}

static Code print_comparison(Printer *printer, const Node *node) {
    Code left = print_comparand(printer, node->child, types_of(printer, node->child->next));
    Code all = {0};
    for (const Node *operand = node->child; operand->next; operand = operand->next) {
        Code right = print_comparand(printer, operand->next, types_of(printer, operand));
        Code link = code_binary(printer, left, str_from(token_spelling(operand->next->relation)),
                                LEVEL_COMPARISON, right);
        all = operand == node->child ? link : code_binary(printer, all, STR("&&"), LEVEL_AND, link);
        left = right;
    }
    return all;
}

// Prints what is evaluated only if `test` is `holds`.
static Code print_guarded(Printer *printer, const Node *node, const Node *test, bool holds) {
    bool was_conditional = printer->is_conditional;
    Proof *proofs = NULL;
    printer->is_conditional = true;
    sign_assume(printer, test, holds, &proofs);
    Code code = expression_print(printer, node);
    sign_forget(proofs);
    printer->is_conditional = was_conditional;
    return code;
}

static Code print_boolean(Printer *printer, const Node *node) {
    bool is_and = node->op == TOKEN_AND;
    bool was_conditional = printer->is_conditional;
    Proof *proofs = NULL;
    Code all = expression_condition(printer, node->child);
    printer->is_conditional = true;
    for (const Node *operand = node->child; operand->next; operand = operand->next) {
        if (!printer->target->short_circuits && note_of(printer, operand->next)->has_effect) {
            printer_refuse(printer, operand->next, "a side effect that Warp %s would not skip",
                           printer->target->version);
        }
        sign_assume(printer, operand, is_and, &proofs);
        all =
            code_binary(printer, all, is_and ? STR("&&") : STR("||"), is_and ? LEVEL_AND : LEVEL_OR,
                        expression_condition(printer, operand->next));
    }
    sign_forget(proofs);
    printer->is_conditional = was_conditional;
    return all;
}

static Code print_conditional(Printer *printer, const Node *node) {
    const Node *settled = flow_settled_part(printer, node);
    if (settled) {
        return expression_print(printer, settled);
    }
    Code test = expression_condition(printer, node->child);
    Code if_true = print_guarded(printer, node_child(node, 1), node->child, true);
    return code_conditional(printer, test, if_true,
                            print_guarded(printer, node_child(node, 2), node->child, false));
}

static Code print_name(Printer *printer, const Node *node, const Fact *fact) {
    const Variable *variable = variable_of(printer, node);
    if (variable) {
        return code_atom(variable->spelling);
    }
    if (!fact->constant || fact->varies) {
        printer_refuse(printer, node, "this name as a value");
    }
    return literal_named(printer, node, fact->constant);
}

static Code print_binary(Printer *printer, const Node *node) {
    Code left = expression_print(printer, node->child);
    return expression_operate(printer, node, left, expression_print(printer, node->child->next));
}

Code expression_print(Printer *printer, const Node *node) {
    const Fact *fact = fact_of(printer, node);
    if (!fact->is_reached && !node_is_path(node) && node->kind != NODE_NAME &&
        node->kind != NODE_CALL && node->kind != NODE_NUMBER && !node_is_negative_literal(node)) {
        printer_refuse(printer, node, "this expression");
    }
    if (type_is_array(fact->type) || fact->type.kind == TYPE_SHAPE) {
        printer_refuse(printer, node, "an array or a shape as a value");
    }
    if (flow_is_folded(printer, node)) {
        return literal_named(printer, node, fact->constant);
    }
    switch (node->kind) {
    case NODE_NAME:
        return print_name(printer, node, fact);
    case NODE_NUMBER:
        return literal_scalar(printer, *node->number, constant_plain(*node->number).type.scalar,
                              node);
    case NODE_ATTRIBUTE:
    case NODE_SUBSCRIPT:
        return access_read(printer, node);
    case NODE_CALL:
        return call_print(printer, node);
    case NODE_UNARY:
        return print_unary(printer, node);
    case NODE_BINARY:
        return fact->callee ? call_print(printer, node) : print_binary(printer, node);
    case NODE_COMPARE:
        return print_comparison(printer, node);
    case NODE_BOOLEAN:
        return print_boolean(printer, node);
    case NODE_CONDITIONAL:
        return print_conditional(printer, node);
    default:
        printer_refuse(printer, node, "a tuple, a slice or a string as a value");
    }
}
