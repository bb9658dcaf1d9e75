#include "compiler/lower/loop.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/range.h"
#include "compiler/lower/statement.h"

enum { PYTHON_MAX_LOOP_DEPTH = 20 };

// A loop that is being lowered, and what to go back to after it.
typedef struct {
    Loop *loop;
    Block *outer_block;
} OpenLoop;

static bool is_counter(const Lowering *lowering, const Name *name) {
    return name_map_find(&lowering->counters, name) != NULL;
}

static void carry_values(Lowering *lowering, const Node *where) {
    Changes changes = scope_changes(&lowering->scope, lowering->enclosing.at_entry);
    lowering_spend(lowering, changes.count);
    for (size_t i = 0; i < changes.count && changes.items[i].before; i++) {
        const Change *change = &changes.items[i];
        Value *entry = change->before;
        if (entry->object || (is_counter(lowering, change->name) &&
                              (entry->constant || !lowering->target->promotes_counters))) {
            continue;
        }
        if (entry->constant) {
            const Node *assignment =
                statement_find_assignment(lowering, lowering->enclosing.statement, change->name);
            REJECT(lowering, assignment ? assignment : where,
                   "'%.*s' is a constant, which a loop that is not unrolled cannot change: declare "
                   "it with a cast, as in `x = float(0.0)`",
                   STR_ARGS(change->name->text));
        }
        lowering_call(lowering, (Callee){.name = STR("assign")}, VALUES(entry, change->after), NULL,
                      0);
        scope_bind(&lowering->scope, change->name, entry);
    }
}

// The counter of an earlier unrolled loop is a constant, but this code changes it.
static void find_promoted(Lowering *lowering, const Node *node, const Name **promoted) {
    lowering_spend(lowering, 1);
    const Value *value = node->is_target && is_counter(lowering, node->name)
                             ? scope_find(&lowering->scope, node->name)
                             : NULL;
    if (value && value->constant) {
        if (*promoted && *promoted != node->name) {
            UNSUPPORTED(lowering, node,
                        "a loop that reuses both '%.*s' and '%.*s' from unrolled loops: Warp's "
                        "own output varies from run to run",
                        STR_ARGS((*promoted)->text), STR_ARGS(node->name->text));
        }
        *promoted = node->name;
    }
    for (const Node *child = node->child; child; child = child->next) {
        if (child->kind < NODE_NAME || child->is_target || child->kind == NODE_TUPLE) {
            find_promoted(lowering, child, promoted);
        }
    }
}

static void promote_counter(Lowering *lowering, const Node *body) {
    const Name *promoted = NULL;
    if (lowering->target->promotes_counters && lowering->counters.count > 0) {
        find_promoted(lowering, body, &promoted);
    }
    if (promoted) {
        scope_bind(&lowering->scope, promoted,
                   lowering_copy(lowering, scope_find(&lowering->scope, promoted)));
    }
}

static Enclosing enclose(Lowering *lowering, const Node *statement, Enclosing inner) {
    Enclosing outer = lowering->enclosing;
    inner.statement = statement;
    inner.depth = outer.depth + 1;
    if (inner.depth > PYTHON_MAX_LOOP_DEPTH) {
        REJECT(lowering, statement, "Python allows no more than %d nested loops",
               PYTHON_MAX_LOOP_DEPTH);
    }
    lowering->enclosing = inner;
    return outer;
}

static OpenLoop open_loop(Lowering *lowering, LoopKind kind) {
    Loop *loop = ARENA_NEW(lowering->program->arena, Loop);
    loop->kind = kind;
    loop->label = lowering_text(lowering, kind == LOOP_WHILE ? STR("while_$0") : STR("for_$0"),
                                WORDS(lowering_int_text(lowering, lowering->label_count)));
    lowering->label_count += 2; // the body takes a number too
    lowering_add(lowering, OP_LOOP)->loop = loop;
    if (kind != LOOP_WHILE && lowering->target->clears_nested_loops) {
        loop->head.heir = loop->body.heir = lowering->block;
    }
    OpenLoop open = {.loop = loop, .outer_block = lowering->block};
    lowering->block = &loop->head;
    return open;
}

// The head is done, and the indentation is the body's.
static void lower_body(Lowering *lowering, const Node *statement, const Node *body, OpenLoop open) {
    Loop *loop = open.loop;
    lowering->block = &loop->body;
    loop->first_value = lowering->values_end;
    uint32_t values_before = lowering->value_count;
    ScopeMark at_entry;
    scope_mark(&lowering->scope, &at_entry);
    Enclosing outer =
        enclose(lowering, statement, (Enclosing){.loop = loop, .at_entry = &at_entry});
    statement_lower_all(lowering, body->child);
    carry_values(lowering, statement);
    Changes kept = lowering_undo(lowering);
    for (size_t i = 0; i < kept.count; i++) {
        scope_bind(&lowering->scope, kept.items[i].name, kept.items[i].after);
    }
    loop->value_count = lowering->value_count - values_before;
    lowering_spend(lowering, loop->value_count);
    lowering->enclosing = outer;
    lowering->block = open.outer_block;
    lowering->indentation--;
}

// The older Warp writes the label and the test at the margin.
static void add_while_line(Lowering *lowering, Op op, Str label, Str condition) {
    ADD_INSTRUCTION(lowering, op, label, condition);
    lowering->block->last->depth =
        lowering->target->replays_while_tests ? lowering->indentation : 0;
}

void loop_while(Lowering *lowering, const Node *statement) {
    const Node *body = statement->child->next;
    promote_counter(lowering, body);
    OpenLoop open = open_loop(lowering, LOOP_WHILE);
    add_while_line(lowering, OP_START, open.loop->label, STR(""));
    Value *condition = lowering_load(lowering, expression_variable(lowering, statement->child));
    add_while_line(lowering, OP_EXIT_IF_FALSE, open.loop->label, condition->label);
    lowering->indentation++;
    lower_body(lowering, statement, body, open);
}

static Value *step_iterator(Lowering *lowering, const Loop *loop, Value *iterator) {
    ADD_INSTRUCTION(lowering, OP_EXIT_IF_EMPTY, loop->label, iterator->label);
    Type type = type_scalar(SCALAR_INT32);
    return lowering_call(lowering, (Callee){.name = STR("iter_next"), .flags = CALL_NO_ADJOINT},
                         VALUES(iterator), &type, 1);
}

static Value *step_count(Lowering *lowering, Loop *loop, const Range *range) {
    Str iterator = loop->iterator->label;
    loop->counted.ascends = range->step > 0;
    loop->counted.first = lowering_int_text(lowering, range->start);
    loop->counted.last =
        lowering_int_text(lowering, range->start + (range->length - 1) * range->step);
    loop->counted.step = lowering_int_text(lowering, range->step);
    ADD_INSTRUCTION(lowering, OP_EXIT_IF_PAST, loop->label, iterator,
                    range->step > 0 ? STR(">=") : STR("<="),
                    lowering_int_text(lowering, range->stop));
    Value *counter = lowering_variable(lowering, type_scalar(SCALAR_INT32));
    ADD_INSTRUCTION(lowering, OP_MOVE, counter->label, iterator);
    ADD_INSTRUCTION(lowering, OP_ADVANCE, iterator, loop->counted.step);
    loop->counted.counter = counter;
    return counter;
}

static void lower_dynamic_for(Lowering *lowering, const Node *statement, const Range *range) {
    const Node *body = node_child(statement, 2);
    bool is_counted = range->kind == RANGE_COUNTED;
    Value *iterator =
        is_counted ? lowering_variable(lowering, type_scalar(SCALAR_INT32)) : range->iterator;
    promote_counter(lowering, body);
    if (is_counted) {
        ADD_INSTRUCTION(lowering, OP_SET, iterator->label,
                        lowering_int_text(lowering, range->start));
    }
    OpenLoop open = open_loop(lowering, is_counted ? LOOP_COUNTED : LOOP_RANGE);
    open.loop->iterator = iterator;
    ADD_INSTRUCTION(lowering, OP_START, open.loop->label);
    lowering->indentation++;
    Value *counter = is_counted ? step_count(lowering, open.loop, range)
                                : step_iterator(lowering, open.loop, iterator);
    scope_bind(&lowering->scope, statement->child->name,
               lowering_keep_type(lowering, statement->child, counter));
    lower_body(lowering, statement, body, open);
}

static bool mentions(const Node *node, const Name *name) {
    bool found = node->kind == NODE_NAME && node->name == name;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = mentions(child, name);
    }
    return found;
}

// Warp names the flag after the next label, and passes over the names that are taken.
static const Name *make_flag(Lowering *lowering, const Node *statement) {
    Program *program = lowering->program;
    const Name *taken;
    do {
        taken = program_name(
            program, lowering_text(lowering, STR("_wp_continue_$0"),
                                   WORDS(lowering_int_text(lowering, lowering->label_count++))));
    } while (scope_find(&lowering->scope, taken) || mentions(statement, taken));
    Name *flag = ARENA_NEW(program->arena, Name);
    *flag = *taken;
    return flag;
}

static void unroll(Lowering *lowering, const Node *statement, const Range *range) {
    const Name *name = statement->child->name;
    const Node *body = node_child(statement, 2)->child;
    if (range->length > 0 || !lowering->target->promotes_counters) {
        name_map_enter(&lowering->counters, lowering->program->arena, name);
    }
    const Name *active = range->length > 0 && range_body_has(body, NODE_CONTINUE)
                             ? make_flag(lowering, statement)
                             : NULL;
    Enclosing outer = enclose(lowering, statement, (Enclosing){.active = active});
    for (Integer round = 0; round < range->length; round++) {
        scope_bind(&lowering->scope, name,
                   lowering_keep_type(lowering, statement->child,
                                      lowering_int(lowering, range->start + round * range->step)));
        lowering_spend(lowering, 1);
        if (active) {
            scope_bind(&lowering->scope, active,
                       lowering_constant(lowering, constant_plain(number_bool(true))));
        }
        statement_lower_all(lowering, body);
    }
    if (active) {
        scope_bind(&lowering->scope, active, NULL);
    }
    lowering->enclosing = outer;
}

void loop_for(Lowering *lowering, const Node *statement) {
    if (statement->child->kind != NODE_NAME) {
        REJECT(lowering, statement->child, "a for loop counts with one plain name");
    }
    Range range = range_of_loop(lowering, statement);
    if (range.kind == RANGE_UNROLLED) {
        unroll(lowering, statement, &range);
    } else {
        lower_dynamic_for(lowering, statement, &range);
    }
}

void loop_jump(Lowering *lowering, const Node *statement) {
    const Enclosing *enclosing = &lowering->enclosing;
    if (enclosing->active) {
        scope_bind(&lowering->scope, enclosing->active,
                   lowering_constant(lowering, constant_plain(number_bool(false))));
        return;
    }
    if (!enclosing->loop) {
        REJECT(lowering, statement, "this statement is outside any loop");
    }
    carry_values(lowering, statement);
    ADD_INSTRUCTION(lowering, statement->kind == NODE_BREAK ? OP_BREAK : OP_CONTINUE,
                    enclosing->loop->label);
}
