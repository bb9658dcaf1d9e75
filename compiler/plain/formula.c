#include "compiler/plain/formula.h"

#include "compiler/plain/literal.h"

#include <math.h>

// The value that the top of the main file last gives to the name, or NULL.
static const Node *find_value(const Printer *printer, const Node *name) {
    const Node *value = NULL;
    FOR_EACH_CHILD(statement, printer->program->main->tree) {
        const Node *target = statement->kind == NODE_ASSIGN ? statement->child : NULL;
        if (target && target->kind == NODE_NAME && target->name == name->name &&
            target->file == name->file && !target->next->next) {
            value = target->next;
        }
    }
    return value;
}

const Constant *formula_operand(const Printer *printer, const Node *name) {
    const Object *object = environment_find(&printer->program->main->globals, name->name);
    return object_is(object, OBJECT_CONSTANT) ? &object->constant : NULL;
}

static double operate(TokenKind op, double left, double right, bool is_int) {
    // clang-format off
    switch (op) {
    case TOKEN_PLUS:         return left + right;
    case TOKEN_MINUS:        return left - right;
    case TOKEN_STAR:         return left * right;
    case TOKEN_SLASH:        return !is_int && right != 0 ? left / right : NAN;
    case TOKEN_DOUBLE_SLASH: return is_int && right != 0 ? trunc(left / right) : NAN;
    default:                 return NAN;
    }
    // clang-format on
}

// What C++ computes in `int` or `float`. NaN if it would not compile, or has no spelling.
static double evaluate(const Printer *printer, const Node *node, Type type) {
    bool is_int = type.scalar == SCALAR_INT32;
    double value = NAN;
    Number number;
    if (literal_of_node(node, &number) && (!is_int || number.kind == NUMBER_INT)) {
        value = number_real(number);
    } else if (node->kind == NODE_NAME) {
        const Constant *operand = formula_operand(printer, node);
        value = operand && type_equal(operand->type, type) ? number_real(operand->number) : NAN;
    } else if (node->kind == NODE_BINARY) {
        value = operate(node->op, evaluate(printer, node->child, type),
                        evaluate(printer, node->child->next, type), is_int);
    }
    if (is_int) {
        return fabs(value) <= INT32_MAX ? value : NAN;
    }
    return value == 0 || isnormal((float)value) ? (float)value : NAN;
}

const Node *formula_find(const Printer *printer, const Node *name, const Constant *constant) {
    const Node *value = name->kind == NODE_NAME ? find_value(printer, name) : NULL;
    while (value && value->kind == NODE_CALL && node_child_count(value) == 2) {
        value = value->child->next; // `wp.constant` or a type, if the value is then the same
    }
    if (!value || constant->type.kind != TYPE_SCALAR) {
        return NULL;
    }
    Constant found = *constant;
    if (literal_of_node(value, &found.number)) {
        return constant_is_same(&found, constant) ? value : NULL;
    }
    Scalar scalar = constant->type.scalar;
    double wanted = number_real(literal_stored(constant->number, scalar));
    bool is_same = (scalar == SCALAR_INT32 || scalar == SCALAR_FLOAT32) && wanted != 0 &&
                   evaluate(printer, value, constant->type) == wanted;
    return is_same ? value : NULL;
}
