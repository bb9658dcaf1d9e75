#include "compiler/lower/branch.h"

#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/statement.h"

// A condition that is a reference is loaded anew each time that it is written out.
static void open_way(Lowering *lowering, Op op, Value *condition) {
    ADD_INSTRUCTION(lowering, op, lowering_load(lowering, condition)->label);
    lowering->indentation++;
}

static void open_else(Lowering *lowering, Value *condition) {
    open_way(lowering,
             lowering->target->emits_else && !condition->type.is_reference ? OP_ELSE : OP_IF_NOT,
             condition);
}

static void close_way(Lowering *lowering, Op op, Value *condition) {
    lowering->indentation--;
    lowering_add(lowering, OP_END);
    ADD_INSTRUCTION(lowering, op, lowering_load(lowering, condition)->label);
}

static bool constant_holds(Lowering *lowering, const Node *where, const Constant *constant) {
    if (constant->type.kind != TYPE_SCALAR) {
        UNSUPPORTED(lowering, where, "a constant that is not a number as a condition");
    }
    return number_is_true(constant->number);
}

static Value *choose(Lowering *lowering, const Node *where, Value *condition, Value *if_true,
                     Value *if_false) {
    Type test = condition->type;
    if (!type_is_array(test) && (!type_is(test, TYPE_SCALAR) || scalar_is_float(test.scalar))) {
        REJECT(lowering, where, "a condition that chooses between values cannot be of type %s",
               TYPE_NAME(lowering, test));
    }
    if (!type_fits(if_true->type, if_false->type)) {
        REJECT(lowering, where, "a value has type %s if this condition holds, and %s if not",
               TYPE_NAME(lowering, if_true->type), TYPE_NAME(lowering, if_false->type));
    }
    Type type = lowering_either_type(lowering, if_true->type, if_false->type);
    return lowering_call(lowering, (Callee){.name = STR("where")},
                         VALUES(condition, if_true, if_false), &type, 1);
}

// Only the names that were bound before a way are merged after it.
static void lower_way_and_merge(Lowering *lowering, const Node *where, Value *condition,
                                const Node *statements, bool is_else) {
    Snapshot before = lowering_snapshot(lowering);
    if (is_else) {
        open_else(lowering, condition);
    } else {
        open_way(lowering, OP_IF, condition);
    }
    statement_lower_all(lowering, statements);
    close_way(lowering, is_else ? OP_REVERSE_IF_NOT : OP_REVERSE_IF, condition);
    for (size_t i = 0; i < before.count; i++) {
        Value *old = before.bindings[i].value;
        Value **now = &lowering->scope.bindings[i].value;
        if (*now != old) {
            *now = choose(lowering, where, condition, is_else ? old : *now, is_else ? *now : old);
        }
    }
}

// The scope is that after `else`. It becomes the one after `if`, with the other's names merged in.
static void merge_ways(Lowering *lowering, const Node *where, Value *condition, Snapshot after_if) {
    Scope *scope = &lowering->scope;
    Snapshot after_else = lowering_snapshot(lowering);
    for (size_t i = 0; i < after_if.count; i++) {
        Binding *binding = &after_if.bindings[i];
        Value *other = scope_find(scope, binding->name);
        if (other && other != binding->value) {
            binding->value = choose(lowering, where, condition, binding->value, other);
        }
    }
    scope_restore(scope, after_if);
    for (size_t i = 0; i < after_else.count; i++) {
        if (!scope_find(scope, after_else.bindings[i].name)) {
            scope_bind(scope, after_else.bindings[i].name, after_else.bindings[i].value);
        }
    }
}

static void lower_ways_then_merge(Lowering *lowering, const Node *where, Value *condition,
                                  const Node *then, const Node *otherwise) {
    if (!condition->type.is_reference && scope_holds(&lowering->scope, condition)) {
        condition = lowering_copy(lowering, condition);
    }
    Snapshot before = lowering_snapshot(lowering);
    open_way(lowering, OP_IF, condition);
    statement_lower_all(lowering, then);
    close_way(lowering, OP_REVERSE_IF, condition);
    Snapshot after_if = lowering_snapshot(lowering);
    scope_restore(&lowering->scope, before);
    if (otherwise) {
        open_else(lowering, condition);
        statement_lower_all(lowering, otherwise);
        close_way(lowering, OP_REVERSE_IF_NOT, condition);
    }
    merge_ways(lowering, where, condition, after_if);
}

void branch_lower(Lowering *lowering, const Node *where, Value *condition, const Node *then,
                  const Node *otherwise) {
    if (condition->constant) {
        statement_lower_all(
            lowering, constant_holds(lowering, where, condition->constant) ? then : otherwise);
    } else if (lowering->target->merges_after_branches) {
        lower_ways_then_merge(lowering, where, condition, then, otherwise);
    } else {
        lower_way_and_merge(lowering, where, condition, then, false);
        if (otherwise) {
            lower_way_and_merge(lowering, where, condition, otherwise, true);
        }
    }
}

static Value *lower_arm(Lowering *lowering, const Node *node) {
    Value *value = expression_variable(lowering, node);
    return value->type.is_reference && lowering->target->ternary_loads_in_arms
               ? lowering_copy(lowering, value)
               : value;
}

Value *branch_conditional(Lowering *lowering, const Node *node) {
    Value *condition = expression_variable(lowering, node->child);
    if (condition->constant) {
        return expression_variable(
            lowering,
            node_child(node, constant_holds(lowering, node, condition->constant) ? 1 : 2));
    }
    open_way(lowering, OP_IF, condition);
    Value *if_true = lower_arm(lowering, node_child(node, 1));
    close_way(lowering, OP_REVERSE_IF, condition);
    open_else(lowering, condition);
    Value *if_false = lower_arm(lowering, node_child(node, 2));
    close_way(lowering, OP_REVERSE_IF_NOT, condition);
    return choose(lowering, node, condition, if_true, if_false);
}

static Value *evaluate_all_operands(Lowering *lowering, const Node *node, Str op) {
    Values operands = expression_children(lowering, node);
    lowering_load_all(lowering, operands);
    Value *result = lowering_variable(lowering, type_scalar(SCALAR_BOOL));
    Buffer *text = lowering_begin_text(lowering);
    for (size_t i = 0; i < operands.count; i++) {
        template_append(text, i > 0 ? STR(" $1 var_$0") : STR("var_$0"),
                        WORDS(operands.items[i]->label, op));
    }
    ADD_INSTRUCTION(lowering, OP_SET, result->label, lowering_end_text(lowering));
    return result;
}

Value *branch_boolean(Lowering *lowering, const Node *node) {
    bool is_and = node->op == TOKEN_AND;
    Str op = is_and ? STR("&&") : STR("||");
    if (!lowering->target->short_circuits) {
        return evaluate_all_operands(lowering, node, op);
    }
    Value *result = lowering_variable(lowering, type_scalar(SCALAR_BOOL));
    ADD_INSTRUCTION(lowering, OP_MOVE, result->label,
                    lowering_load(lowering, expression_variable(lowering, node->child))->label);
    for (const Node *operand = node->child->next; operand; operand = operand->next) {
        open_way(lowering, is_and ? OP_IF : OP_IF_NOT, result);
        Str label = lowering_load(lowering, expression_variable(lowering, operand))->label;
        ADD_INSTRUCTION(
            lowering, OP_SET, result->label,
            lowering_text(lowering, STR("var_$0 $1 var_$2"), WORDS(result->label, op, label)));
        close_way(lowering, is_and ? OP_REVERSE_IF : OP_REVERSE_IF_NOT, result);
    }
    return result;
}
