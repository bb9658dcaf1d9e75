#include "compiler/lower/statement.h"

#include "compiler/lower/assign.h"
#include "compiler/lower/augment.h"
#include "compiler/lower/branch.h"
#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/loop.h"
#include "compiler/lower/range.h"
#include "compiler/module/excerpt.h"

const Node *statement_find_assignment(Lowering *lowering, const Node *node, const Name *name) {
    lowering_spend(lowering, 1);
    if (node->kind == NODE_NAME) {
        return node->is_target && node->name == name ? node : NULL;
    }
    const Node *found = NULL;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = statement_find_assignment(lowering, child, name);
    }
    return found;
}

static void lower_assert(Lowering *lowering, const Node *statement) {
    Value *condition = lowering_load(lowering, expression_variable(lowering, statement->child));
    excerpt_append(lowering->program, lowering->function->node, lowering_begin_text(lowering),
                   *statement->text);
    Str quoted = lowering_end_text(lowering);
    Buffer *text = lowering_begin_text(lowering);
    buffer_append(text, lowering->target->void_assert ? STR("(void)\"") : STR("\""));
    for (size_t i = 0; i < quoted.length; i++) {
        buffer_append(text, quoted.data[i] == '"' ? STR("\\\"") : (Str){&quoted.data[i], 1});
    }
    buffer_append_char(text, '"');
    ADD_INSTRUCTION(lowering, OP_ASSERT, condition->label, lowering_end_text(lowering));
}

static Values lower_results(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_ABSENT) {
        return (Values){0};
    }
    if (lowering->function->kind == FUNCTION_KERNEL) {
        REJECT(lowering, node, "a kernel cannot return a value: write it to an array");
    }
    if (node->kind == NODE_TUPLE && node->child) {
        return expression_children(lowering, node);
    }
    Value *value = expression_lower(lowering, node);
    bool is_several = !value_is_variable(value) && value->parts.count > 0;
    return lowering_keep_values(
        lowering,
        is_several ? value->parts : VALUES(expression_require_variable(lowering, node, value)));
}

// Types that fit may still differ in a tile's layout, or in an array's fixed size.
static bool is_spelled_alike(Lowering *lowering, Type a, Type b) {
    if (type_equal(type_loaded(a), type_loaded(b))) {
        return true;
    }
    spelling_append_cpp(lowering_begin_text(lowering), lowering->program,
                        type_warps(type_loaded(a)));
    Str first = lowering_end_text(lowering);
    spelling_append_cpp(lowering_begin_text(lowering), lowering->program,
                        type_warps(type_loaded(b)));
    return str_equal(first, lowering_end_text(lowering));
}

static void check_agreement(Lowering *lowering, const Node *statement, Values earlier,
                            Values results) {
    if (earlier.count > 0 && earlier.count != results.count) {
        REJECT(lowering, statement, "the function returns %zu values here, but %zu before",
               results.count, earlier.count);
    }
    for (size_t i = 0; i < earlier.count; i++) {
        if (!type_fits(earlier.items[i]->type, results.items[i]->type)) {
            REJECT(lowering, statement, "the function returns %s here, but %s before",
                   TYPE_NAME(lowering, results.items[i]->type),
                   TYPE_NAME(lowering, earlier.items[i]->type));
        }
        if (!is_spelled_alike(lowering, earlier.items[i]->type, results.items[i]->type)) {
            UNSUPPORTED(lowering, statement, "returning values whose types differ in C++");
        }
    }
}

// A query is of a known shape only if every return agrees on it.
static void blur_query(Lowering *lowering, Value **query, Type other) {
    if (type_is((*query)->type, TYPE_NATIVE)) {
        *query = lowering_alias(lowering, (*query)->label,
                                lowering_either_type(lowering, (*query)->type, other));
    }
}

// The replay jumps from here to the same point of the reverse pass.
static void lower_return(Lowering *lowering, const Node *statement) {
    Values results = lower_results(lowering, statement->child);
    check_agreement(lowering, statement, lowering->body->results, results);
    for (size_t i = 0; i < results.count; i++) {
        if (results.items[i]->type.is_reference) {
            results.items[i] = lowering_copy(lowering, results.items[i]);
        }
        Values earlier = lowering->body->results;
        if (earlier.count > 0) {
            blur_query(lowering, &results.items[i], earlier.items[i]->type);
        }
    }
    lowering->body->results = results;
    Str label = lowering_int_text(lowering, lowering->label_count++);
    if (results.count == 1) {
        ADD_INSTRUCTION(lowering, OP_RETURN_VALUE, label, results.items[0]->label);
    } else {
        for (size_t i = 0; i < results.count; i++) {
            ADD_INSTRUCTION(lowering, OP_RESULT, lowering_int_text(lowering, i),
                            results.items[i]->label);
        }
        ADD_INSTRUCTION(lowering, OP_RETURN, label);
    }
    ADD_INSTRUCTION(lowering, OP_REVERSE_FROM, label);
}

static void lower_discarded(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_CALL && lowering->target->skips_statement_calls &&
        !statics_replacement(lowering->instance, node)) {
        call_lower(lowering, node, 0);
    } else {
        expression_lower(lowering, node);
    }
}

static void dispatch(Lowering *lowering, const Node *statement) {
    // clang-format off
    switch (statement->kind) {
    case NODE_ASSIGN:     assign_lower(lowering, statement); break;
    case NODE_AUGMENTED:  augment_lower(lowering, statement); break;
    case NODE_EXPRESSION: lower_discarded(lowering, statement->child); break;
    case NODE_FOR:        loop_for(lowering, statement); break;
    case NODE_WHILE:      loop_while(lowering, statement); break;
    case NODE_BREAK:
    case NODE_CONTINUE:   loop_jump(lowering, statement); break;
    case NODE_RETURN:     lower_return(lowering, statement); break;
    case NODE_ASSERT:     lower_assert(lowering, statement); break;
    case NODE_PASS:       break;
    case NODE_IF:
        branch_lower(lowering, statement, expression_variable(lowering, statement->child),
                     node_child(statement, 1)->child, node_child(statement, 2)->child);
        break;
    default:
        refuse_construct(lowering->program, statement);
    }
    // clang-format on
}

void statement_lower(Lowering *lowering, const Node *statement) {
    lowering_enter(lowering, statement, 1);
    instance_fact(lowering->instance, statement)->is_reached = true;
    dispatch(lowering, statement);
    lowering_leave(lowering, 1);
}

// In an unrolled loop there is nowhere to jump to. Whatever follows a `continue` is lowered under
// the condition that none has been met in this round.
void statement_lower_all(Lowering *lowering, const Node *first) {
    const Name *active = lowering->enclosing.active;
    for (const Node *statement = first; statement; statement = statement->next) {
        statement_lower(lowering, statement);
        if (!active || !range_statement_has(statement, NODE_CONTINUE)) {
            continue;
        }
        const Node *rest = statement->kind == NODE_IF ? statement->next : NULL;
        if (rest) {
            lowering_enter(lowering, rest, 1);
            branch_lower(lowering, rest, scope_find(&lowering->scope, active), rest, NULL);
            lowering_leave(lowering, 1);
        }
        return;
    }
}
