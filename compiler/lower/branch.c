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
    if (if_true->object || if_false->object) {
        UNSUPPORTED(lowering, where, "a condition that chooses between functions");
    }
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

// Lowers one way, and takes back what it has bound.
static Changes lower_way(Lowering *lowering, Value *condition, const Node *statements,
                         bool is_else) {
    ScopeMark mark;
    scope_mark(&lowering->scope, &mark);
    if (is_else) {
        open_else(lowering, condition);
    } else {
        open_way(lowering, OP_IF, condition);
    }
    statement_lower_all(lowering, statements);
    close_way(lowering, is_else ? OP_REVERSE_IF_NOT : OP_REVERSE_IF, condition);
    return lowering_undo(lowering);
}

// Either value may be NULL, if only the other way has the name.
static void merge(Lowering *lowering, const Node *where, Value *condition, const Name *name,
                  Value *if_true, Value *if_false) {
    bool differ = if_true && if_false && if_true != if_false &&
                  (!if_true->object || if_true->object != if_false->object);
    scope_bind(&lowering->scope, name,
               differ    ? choose(lowering, where, condition, if_true, if_false)
               : if_true ? if_true
                         : if_false);
}

static void lower_way_and_merge(Lowering *lowering, const Node *where, Value *condition,
                                const Node *statements, bool is_else) {
    Changes changes = lower_way(lowering, condition, statements, is_else);
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        merge(lowering, where, condition, change->name, is_else ? change->before : change->after,
              is_else ? change->after : change->before);
    }
}

// Merges the names that were bound before the branch, and takes them off both lists.
static void merge_old_names(Lowering *lowering, const Node *where, Value *condition,
                            Changes *ways) {
    for (;;) {
        const Change *next[2];
        for (size_t i = 0; i < 2; i++) {
            next[i] = ways[i].count > 0 && ways[i].items->before ? ways[i].items : NULL;
        }
        const Change *first =
            !next[1] || (next[0] && next[0]->position <= next[1]->position) ? next[0] : next[1];
        if (!first) {
            return;
        }
        Value *values[2];
        for (size_t i = 0; i < 2; i++) {
            bool has_it = next[i] && next[i]->position == first->position;
            values[i] = has_it ? next[i]->after : first->before;
            ways[i].items += has_it;
            ways[i].count -= has_it;
        }
        merge(lowering, where, condition, first->name, values[0], values[1]);
    }
}

static void merge_new_names(Lowering *lowering, const Node *where, Value *condition,
                            const Changes *ways) {
    NameMap in_else = {0};
    for (size_t i = 0; ways[0].count > 0 && i < ways[1].count; i++) {
        name_map_enter(&in_else, lowering->program->arena, ways[1].items[i].name)->pointer =
            ways[1].items[i].after;
    }
    for (size_t i = 0; i < ways[0].count; i++) {
        const Change *change = &ways[0].items[i];
        const NameEntry *other = name_map_find(&in_else, change->name);
        merge(lowering, where, condition, change->name, change->after,
              other ? other->pointer : NULL);
    }
    for (size_t i = 0; i < ways[1].count; i++) {
        if (!scope_find(&lowering->scope, ways[1].items[i].name)) {
            scope_bind(&lowering->scope, ways[1].items[i].name, ways[1].items[i].after);
        }
    }
}

static void lower_ways_then_merge(Lowering *lowering, const Node *where, Value *condition,
                                  const Node *then, const Node *otherwise) {
    if (!condition->type.is_reference && scope_holds(condition)) {
        condition = lowering_copy(lowering, condition);
    }
    Changes none = {&(Change){0}, 0};
    Changes ways[2] = {lower_way(lowering, condition, then, false), none};
    if (otherwise) {
        ways[1] = lower_way(lowering, condition, otherwise, true);
    }
    merge_old_names(lowering, where, condition, ways);
    merge_new_names(lowering, where, condition, ways);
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
