#include "compiler/plain/sign.h"

#include "compiler/plain/flow.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/types.h"

static bool constant_value(const Printer *printer, const Node *node, Integer *value) {
    const Fact *fact = fact_of(printer, node);
    Number number;
    if (!literal_of_node(node, &number)) {
        if (!fact->constant || fact->varies) {
            return false;
        }
        number = fact->constant->number;
    }
    *value = number_integer(literal_stored(number, SCALAR_INT32));
    return number.kind == NUMBER_INT && *value == number_integer(number);
}

// The same for a sum or difference of constants, such as `WIDTH - 1`.
static bool folded_value(const Printer *printer, const Node *node, Integer *value) {
    Integer right;
    if (node->kind != NODE_BINARY || (node->op != TOKEN_PLUS && node->op != TOKEN_MINUS)) {
        return constant_value(printer, node, value);
    }
    if (!folded_value(printer, node->child, value) ||
        !constant_value(printer, node->child->next, &right)) {
        return false;
    }
    *value += node->op == TOKEN_PLUS ? right : -right;
    return true;
}

static bool all_from(const Printer *printer, const Node *node) {
    while (node && sign_is_nonnegative(printer, node)) {
        node = node->next;
    }
    return !node;
}

// A hash multiplies by large constants, and counts on the overflow.
static bool is_large(const Printer *printer, const Node *node) {
    const Constant *constant = fact_of(printer, node)->constant;
    return constant && constant->number.magnitude > UINT16_MAX;
}

// Any other overflow is a fault, which is undefined in Warp's C++ too.
static bool operation_is_nonnegative(const Printer *printer, TokenKind op, const Node *left) {
    switch (op) {
    case TOKEN_STAR:
        return all_from(printer, left) && !is_large(printer, left) &&
               !is_large(printer, left->next);
    case TOKEN_PLUS:
    case TOKEN_SLASH:
    case TOKEN_DOUBLE_SLASH:
    case TOKEN_BAR:
    case TOKEN_CARET:
        return all_from(printer, left);
    case TOKEN_PERCENT:
    case TOKEN_RIGHT_SHIFT:
        return sign_is_nonnegative(printer, left);
    case TOKEN_AMPERSAND:
        return sign_is_nonnegative(printer, left) || sign_is_nonnegative(printer, left->next);
    default:
        return false;
    }
}

static bool call_is_nonnegative(const Printer *printer, const Node *call, Str name) {
    const Node *first = call->child->next;
    if (str_is_listed(name, " tid len abs lower_bound block_dim bit_count ")) {
        return !str_is(name, "lower_bound") || node_count_from(first) == 2;
    }
    if (str_is(name, "max") && node_count_from(first) == 2) {
        return sign_is_nonnegative(printer, first) || sign_is_nonnegative(printer, first->next);
    }
    if (str_is_listed(name, " int int32 ")) {
        Type from = types_of(printer, first);
        return (from.scalar == SCALAR_INT32 || scalar_size(from.scalar) < sizeof(int32_t)) &&
               sign_is_nonnegative(printer, first);
    }
    return (str_is(name, "min") && all_from(printer, first)) ||
           (str_is_listed(name, " clamp where ") && all_from(printer, first->next));
}

bool sign_is_nonnegative(const Printer *printer, const Node *node) {
    Type type = types_of(printer, node);
    const Fact *fact = fact_of(printer, node);
    Integer value;
    if (node->kind == NODE_KEYWORD || !type_is(type, TYPE_SCALAR) || scalar_is_float(type.scalar) ||
        fact->callee) {
        return false;
    }
    if (!types_is_signed(type.scalar)) {
        return true;
    }
    if (folded_value(printer, node, &value)) {
        return value >= 0;
    }
    switch (node->kind) {
    case NODE_NAME:
        return variable_of(printer, node) && variable_of(printer, node)->is_nonnegative;
    case NODE_BINARY:
        return type.scalar >= SCALAR_INT32 &&
               operation_is_nonnegative(printer, node->op, node->child);
    case NODE_CONDITIONAL:
        return all_from(printer, node->child->next);
    case NODE_SUBSCRIPT:
        return types_of(printer, node->child).kind == TYPE_SHAPE;
    default:
        return fact->builtin && call_is_nonnegative(printer, node, fact->builtin->name);
    }
}

static bool counter_is_nonnegative(const Printer *printer, const Node *range) {
    if (calls_builtin(printer, range, "reversed")) {
        return counter_is_nonnegative(printer, range->child->next);
    }
    const Node *start = range->kind == NODE_CALL ? range->child->next : NULL;
    const Node *step = start && start->next ? start->next->next : NULL;
    Integer stop;
    if (!start || !start->next) {
        return start != NULL;
    }
    if (!step || sign_is_nonnegative(printer, step)) {
        return sign_is_nonnegative(printer, start);
    }
    return node_is_negative_literal(step) &&
           (sign_is_nonnegative(printer, start->next) ||
            (constant_value(printer, start->next, &stop) && stop == -1));
}

static bool keeps_nonnegative(const Printer *printer, const Variable *variable,
                              const Assignment *assignment) {
    const Node *statement = assignment->statement;
    if (statement->kind == NODE_FOR) {
        return counter_is_nonnegative(printer, statement->child->next);
    }
    if (statement->kind == NODE_AUGMENTED) {
        return variable->type.scalar >= SCALAR_INT32 && !fact_of(printer, statement)->callee &&
               operation_is_nonnegative(printer, statement->op, statement->child);
    }
    return assignment->value ? sign_is_nonnegative(printer, assignment->value)
                             : calls_builtin(printer, statement->child->next, "tid");
}

// By induction over its assignments. The variables that are declared later are not known yet.
void sign_declare(const Printer *printer, Variable *variable) {
    variable->is_nonnegative =
        type_is_integer(variable->type) && !variable->is_changed &&
        (printer->indices == PLAIN_INDICES_ANY || printer->target->floors_integers);
    for (const Assignment *each = variable->assignments; each && variable->is_nonnegative;
         each = each->next) {
        variable->is_nonnegative = keeps_nonnegative(printer, variable, each);
    }
}

// `larger` is known to be at least `smaller`, or above it.
static void assume_order(const Printer *printer, const Node *larger, const Node *smaller,
                         bool is_strict, Proof **proofs) {
    Variable *variable = variable_of(printer, larger);
    Integer bound;
    if (variable && variable_is_constant(variable) && !variable->is_nonnegative &&
        type_equal(types_of(printer, smaller), type_scalar(SCALAR_INT32)) &&
        (sign_is_nonnegative(printer, smaller) ||
         (is_strict && constant_value(printer, smaller, &bound) && bound == -1))) {
        Proof *proof = ARENA_NEW(printer->arena, Proof);
        *proof = (Proof){variable, *proofs};
        *proofs = proof;
        variable->is_nonnegative = true;
    }
}

static void assume_link(const Printer *printer, const Node *left, bool holds, Proof **proofs) {
    TokenKind relation = left->next->relation;
    bool is_less = relation == TOKEN_LESS || relation == TOKEN_LESS_EQUAL;
    bool is_strict = (relation == TOKEN_LESS || relation == TOKEN_GREATER) == holds;
    if (relation != TOKEN_EQUAL && relation != TOKEN_NOT_EQUAL) {
        assume_order(printer, is_less == holds ? left->next : left,
                     is_less == holds ? left : left->next, is_strict, proofs);
    }
}

void sign_assume(const Printer *printer, const Node *condition, bool holds, Proof **proofs) {
    if (condition->kind == NODE_UNARY && condition->op == TOKEN_NOT) {
        sign_assume(printer, condition->child, !holds, proofs);
    } else if (condition->kind == NODE_BOOLEAN && (condition->op == TOKEN_AND) == holds) {
        FOR_EACH_CHILD(operand, condition) {
            sign_assume(printer, operand, holds, proofs);
        }
    } else if (condition->kind == NODE_COMPARE && (holds || node_child_count(condition) == 2)) {
        for (const Node *left = condition->child; left->next; left = left->next) {
            assume_link(printer, left, holds, proofs);
        }
    }
}

void sign_forget(const Proof *proofs) {
    for (; proofs; proofs = proofs->next) {
        proofs->variable->is_nonnegative = false;
    }
}
