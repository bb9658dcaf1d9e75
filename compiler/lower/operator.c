#include "compiler/lower/operator.h"

#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/function.h"

#include <math.h>

static Str function_of(TokenKind op) {
#define FUNCTION_ROW(name, text, precedence, function) [TOKEN_##name] = STR_INIT(function),
    static const Str FUNCTIONS[] = {TOKEN_BINARY_OPERATORS(FUNCTION_ROW)};
    return FUNCTIONS[op];
}

static const Builtin *builtin_of(const Program *program, TokenKind op) {
    const Builtin **known = &program->known_calls->operators[op];
    return *known ? *known : (*known = builtins_find(program->builtins, function_of(op)));
}

static Str relation_of(const Node *operand) {
#define RELATION_ROW(name, text) [TOKEN_##name] = STR_INIT(text),
    static const Str RELATIONS[] = {TOKEN_COMPARISONS(RELATION_ROW)};
    return RELATIONS[operand->relation];
}

static bool folds_negation(const Lowering *lowering, const Constant *constant) {
    if (!constant || constant->type.kind != TYPE_SCALAR) {
        return false;
    }
    return lowering->target->negates_in_place ? constant->is_plain
                                              : isfinite(number_real(constant->number));
}

// The older Warp negates a typed constant in its own type, and then takes it for a plain number.
static Value *negate_constant(Lowering *lowering, const Node *node, Value *operand) {
    const Constant *constant = operand->constant;
    Number negated = number_negated(constant->number);
    Scalar scalar = constant->type.scalar;
    bool is_exact = scalar == SCALAR_FLOAT64 ? negated.kind == NUMBER_FLOAT
                                             : (scalar == SCALAR_INT32 || scalar == SCALAR_INT64) &&
                                                   negated.magnitude <= INT32_MAX;
    if (constant->is_plain ? scalar == SCALAR_BOOL : !is_exact) {
        UNSUPPORTED(lowering, node, "the negative of a constant of type %s",
                    TYPE_NAME(lowering, constant->type));
    }
    Value *result = lowering_loose_constant(lowering, constant_plain(negated));
    if (lowering->target->negates_in_place && lowering_literal(lowering, node->child)) {
        operand->constant = result->constant;
        return operand;
    }
    return lowering_declare(lowering, result);
}

Value *operator_unary(Lowering *lowering, const Node *node) {
    Value *operand = expression_variable(lowering, node->child);
    if (operand->constant && operand->type.kind != TYPE_SCALAR &&
        !lowering->target->constant_components) {
        REJECT(lowering, node, "Warp %s cannot apply '%s' to a constant that is not a number",
               lowering->target->version, token_spelling(node->op));
    }
    if (node->op == TOKEN_MINUS && folds_negation(lowering, operand->constant)) {
        return negate_constant(lowering, node, operand);
    }
    Str function = node->op == TOKEN_MINUS  ? STR("neg")
                   : node->op == TOKEN_PLUS ? STR("pos")
                   : node->op == TOKEN_NOT  ? STR("unot")
                                            : STR("invert");
    return call_builtin(lowering, node, function, VALUES(operand));
}

Overloads *operator_redefinition(const Lowering *lowering, TokenKind op) {
    const Function *function = lowering->function;
    if (!function->home->shadows_builtins && !function->home->globals.is_open &&
        function->captured.count == 0) {
        return NULL;
    }
    const Name *name = program_name(lowering->program, function_of(op));
    const Object *object = definition_look_up(function, name);
    if (object_is(object, OBJECT_UNKNOWN)) {
        UNSUPPORTED(
            lowering, lowering->node,
            "the operator '%s' in a module that imports or computes '%.*s', which may redefine it",
            token_spelling(op), STR_ARGS(name->text));
    }
    return object_is(object, OBJECT_FUNCTION) ? object->function : NULL;
}

Value *operator_apply(Lowering *lowering, const Node *node, Value *left, Value *right) {
    Values operands = VALUES(left, right);
    Overloads *redefined = operator_redefinition(lowering, node->op);
    Arguments arguments = {.where = node, .values = operands};
    if (redefined && function_select(lowering, redefined, &arguments)) {
        return expression_require_variable(lowering, node,
                                           call_overloaded(lowering, redefined, &arguments));
    }
    return call_row(lowering, builtin_of(lowering->program, node->op), &arguments);
}

// `a.ndim`, which has no variable, may be an operand.
static Value *lower_operand(Lowering *lowering, const Node *node) {
    Value *value = expression_lower(lowering, node);
    return value->constant ? value : expression_require_variable(lowering, node, value);
}

Value *operator_binary(Lowering *lowering, const Node *node) {
    Value *left = lower_operand(lowering, node->child);
    return operator_apply(lowering, node, left, lower_operand(lowering, node->child->next));
}

static void check_link(Lowering *lowering, const Node *node, Type before, Type after) {
    if (after.is_reference) {
        REJECT(lowering, node,
               "Warp cannot chain a comparison with an array element or a field: assign it to a "
               "name first");
    }
    if (!type_equal(before, after)) {
        REJECT(lowering, node, "Warp cannot chain comparisons of %s and %s",
               TYPE_NAME(lowering, before), TYPE_NAME(lowering, after));
    }
    if (!type_is(after, TYPE_SCALAR)) {
        UNSUPPORTED(lowering, node, "a chain of comparisons between things other than numbers");
    }
}

Value *operator_compare(Lowering *lowering, const Node *node) {
    Values operands = expression_children(lowering, node);
    Value *result = lowering_variable(lowering, type_scalar(SCALAR_BOOL));
    Value **operand = operands.items;
    FOR_EACH_CHILD(child, node) {
        if (operand > operands.items &&
            (child->relation < TOKEN_LESS || child->relation > TOKEN_NOT_EQUAL)) {
            REJECT(lowering, child, "Warp does not allow 'in' or 'is' in a kernel or function");
        }
        if (operand > operands.items + 1) {
            check_link(lowering, child, operand[-1]->type, operand[0]->type);
        }
        *operand = lowering_load(lowering, *operand);
        operand++;
    }
    Buffer *text = lowering_begin_text(lowering);
    buffer_append_repeated(text, '(', operands.count - 1);
    operand = operands.items;
    for (const Node *right = node->child->next; right; right = right->next, operand++) {
        template_append(text,
                        operand == operands.items ? STR("var_$0 $1 var_$2)")
                                                  : STR(" && (var_$0 $1 var_$2))"),
                        WORDS(operand[0]->label, relation_of(right), operand[1]->label));
    }
    Str comparison = lowering_end_text(lowering);
    ADD_INSTRUCTION(lowering, OP_SET, result->label, comparison);
    return result;
}
