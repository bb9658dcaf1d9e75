// The effects of host statements.
#include "compiler/host/host.h"
#include "compiler/host/import.h"

static Flow execute(Frame *frame, const Node *statement);

static Flow execute_in_doubt(Frame *frame, const Node *first) {
    frame->program->host.doubt++;
    Flow flow = execute_block(frame, first);
    frame->program->host.doubt--;
    for (const Node *statement = first; statement; statement = statement->next) {
        host_forget_targets(frame, statement);
    }
    // If an exception ends the import, nothing that follows matters.
    return flow == FLOW_NEXT || flow == FLOW_RAISE ? FLOW_NEXT : FLOW_MAYBE;
}

Flow execute_block(Frame *frame, const Node *first) {
    for (const Node *statement = first; statement; statement = statement->next) {
        Flow flow = execute(frame, statement);
        if (flow == FLOW_MAYBE) {
            execute_in_doubt(frame, statement->next);
        }
        if (flow != FLOW_NEXT) {
            return flow;
        }
    }
    return FLOW_NEXT;
}

static Flow either(Flow a, Flow b) {
    return a == FLOW_NEXT ? b : a;
}

static Flow execute_if(Frame *frame, const Node *statement) {
    Answer holds = host_truth(evaluate(frame, statement->child));
    if (holds != ANSWER_UNKNOWN) {
        return execute_block(frame, node_child(statement, holds ? 1 : 2)->child);
    }
    Flow flow = execute_in_doubt(frame, node_child(statement, 1)->child);
    return either(flow, execute_in_doubt(frame, node_child(statement, 2)->child));
}

static bool has_return(const Node *node) {
    FOR_EACH_CHILD(child, node) {
        if (child->kind == NODE_RETURN ||
            (child->kind < NODE_NAME && child->kind != NODE_FUNCTION && has_return(child))) {
            return true;
        }
    }
    return false;
}

// The rounds of a loop that remain, when their number is not known.
static Flow loop_in_doubt(Frame *frame, const Node *loop, const Node *body) {
    host_forget_targets(frame, loop);
    execute_in_doubt(frame, body->child);
    Flow flow = execute_in_doubt(frame, body->next->child);
    return has_return(loop) ? FLOW_MAYBE : flow;
}

// Whether the loop has ended after this round, and if so, how.
static bool run_round(Frame *frame, const Node *loop, const Node *body, Flow *flow) {
    *flow = host_is_patient(frame->program) ? execute_block(frame, body->child) : FLOW_MAYBE;
    bool ends = *flow != FLOW_NEXT && *flow != FLOW_CONTINUE;
    *flow = *flow == FLOW_MAYBE   ? loop_in_doubt(frame, loop, body)
            : *flow == FLOW_BREAK ? FLOW_NEXT
                                  : *flow;
    return ends;
}

static Flow execute_for(Frame *frame, const Node *loop) {
    const Node *body = node_child(loop, 2);
    const Object *iterable = evaluate_operand(frame, loop->child->next);
    Objects items = {0};
    if (!host_items(frame->program, iterable, &items)) {
        host_escape(frame, loop, iterable);
        return loop_in_doubt(frame, loop, body);
    }
    Flow flow;
    for (size_t i = 0; i < items.count; i++) {
        // A round may have replaced a later item.
        host_assign(frame, loop->child,
                    (iterable->kind == OBJECT_SEQUENCE ? *iterable->items : items).items[i]);
        if (run_round(frame, loop, body, &flow)) {
            return flow;
        }
        if (iterable->kind != OBJECT_SEQUENCE ? !object_is_known(iterable)
                                              : iterable->items->count != items.count) {
            return loop_in_doubt(frame, loop, body);
        }
    }
    return execute_block(frame, body->next->child);
}

static Flow execute_while(Frame *frame, const Node *loop) {
    const Node *body = loop->child->next;
    for (Flow flow;;) {
        Answer holds = host_truth(evaluate(frame, loop->child));
        if (holds != ANSWER_YES) {
            return holds == ANSWER_NO ? execute_block(frame, body->next->child)
                                      : loop_in_doubt(frame, loop, body);
        }
        if (run_round(frame, loop, body, &flow)) {
            return flow;
        }
    }
}

// Runs the statements of a `try` until one might have raised an exception, and the rest in doubt.
static Flow execute_attempt(Frame *frame, const Node *body, bool *may_raise) {
    size_t surprises = frame->program->host.surprises;
    FOR_EACH_CHILD(statement, body) {
        Flow flow = execute(frame, statement);
        *may_raise = frame->program->host.surprises != surprises || flow == FLOW_RAISE;
        if (flow == FLOW_RAISE) {
            return FLOW_NEXT;
        }
        if (*may_raise || flow == FLOW_MAYBE) {
            *may_raise = true;
            Flow rest = execute_in_doubt(frame, statement->next);
            return flow == FLOW_NEXT ? rest : FLOW_MAYBE;
        }
        if (flow != FLOW_NEXT) {
            return flow;
        }
    }
    return FLOW_NEXT;
}

static Flow execute_try(Frame *frame, const Node *statement) {
    bool may_raise = false;
    Flow flow = execute_attempt(frame, statement->child, &may_raise);
    for (const Node *part = statement->child->next; part; part = part->next) {
        if (part->relation == TOKEN_FINALLY) {
            flow = either(execute_block(frame, part->child), flow);
        } else if (may_raise && part->kind == NODE_BLOCK) {
            flow = either(flow, execute_in_doubt(frame, part->child));
        } else if (may_raise) {
            host_forget_targets(frame, part);
        } else if (part->relation == TOKEN_ELSE && flow == FLOW_NEXT) {
            flow = execute_block(frame, part->child);
        }
    }
    return flow;
}

static bool is_suppression(const Node *manager) {
    const Node *callee = manager->kind == NODE_CALL ? manager->child : manager;
    return (callee->kind == NODE_NAME || callee->kind == NODE_ATTRIBUTE) &&
           str_is(callee->name->text, "suppress");
}

// An unknown manager is taken to let exceptions through, unless its name says otherwise.
static Flow execute_with(Frame *frame, const Node *statement) {
    const Node *part = statement->child;
    bool may_catch = false;
    for (; part->next; part = part->next) {
        if (part->relation == TOKEN_AS) {
            host_assign(frame, part, object_unknown());
        } else {
            may_catch |=
                evaluate_operand(frame, part)->kind == OBJECT_INSTANCE || is_suppression(part);
        }
    }
    return may_catch ? execute_attempt(frame, part, &(bool){false})
                     : execute_block(frame, part->child);
}

static void declare_outer(Frame *frame, const Node *statement, bool is_global) {
    FOR_EACH_CHILD(name, statement) {
        Environment *owner = is_global ? &frame->module->globals : frame->names->outer;
        while (owner && owner->outer && !name_map_find(&owner->bindings, name->name)) {
            owner = owner->outer;
        }
        if (owner) {
            name_map_enter(&frame->outer_names, frame->program->arena, name->name)->pointer = owner;
        }
    }
}

static void delete_targets(Frame *frame, const Node *target) {
    if (target->kind == NODE_TUPLE || target->kind == NODE_LIST) {
        FOR_EACH_CHILD(element, target) {
            delete_targets(frame, element);
        }
    } else if (target->kind == NODE_NAME) {
        host_bind(frame, target->name, NULL);
    } else if (target->kind == NODE_SUBSCRIPT) {
        const Object *owner = evaluate_operand(frame, target->child);
        host_change_unknown(frame, target, owner);
        host_forget(frame, owner);
    } else {
        host_assign(frame, target, object_unknown());
    }
}

// The parts from `first` on: the cases of a `match`, or whatever `async` applies to.
static Flow execute_unknown(Frame *frame, const Node *first) {
    Flow flow = FLOW_NEXT;
    for (const Node *part = first; part; part = part->next) {
        host_forget_targets(frame, part);
        if (part->kind < NODE_NAME) {
            flow = either(flow,
                          execute_in_doubt(frame, part->kind == NODE_BLOCK ? part->child : part));
        } else {
            evaluate(frame, part);
        }
    }
    return flow;
}

static Answer matches(Frame *frame, const Node *pattern, const Object *subject) {
    if (pattern->kind == NODE_BINARY) {
        Answer first = matches(frame, pattern->child, subject);
        Answer second = matches(frame, pattern->child->next, subject);
        return first == ANSWER_NO || second == ANSWER_YES ? second : first;
    }
    return pattern->kind == NODE_NAME ? ANSWER_YES
           : pattern->kind == NODE_ABSENT
               ? ANSWER_UNKNOWN
               : host_equal(frame->program, subject, evaluate(frame, pattern));
}

static Flow execute_match(Frame *frame, const Node *statement) {
    const Object *subject = evaluate(frame, statement->child);
    for (const Node *pattern = statement->child->next; pattern; pattern = pattern->next->next) {
        Answer holds = matches(frame, pattern, subject);
        if (holds != ANSWER_NO) {
            return holds == ANSWER_YES ? execute_block(frame, pattern->next->child)
                                       : execute_unknown(frame, pattern->next);
        }
    }
    return FLOW_NEXT;
}

static Flow execute_other(Frame *frame, const Node *statement) {
    switch (statement->op) {
    case TOKEN_TRY:
        return execute_try(frame, statement);
    case TOKEN_WITH:
        return execute_with(frame, statement);
    case TOKEN_RAISE:
        frame->program->host.surprises++;
        return FLOW_RAISE;
    case TOKEN_NONLOCAL:
        declare_outer(frame, statement, false);
        return FLOW_NEXT;
    case TOKEN_DEL:
        delete_targets(frame, statement->child);
        return FLOW_NEXT;
    default:
        return str_is(*statement->text, "'match'") ? execute_match(frame, statement)
                                                   : execute_unknown(frame, statement->child);
    }
}

static void execute_assignment(Frame *frame, const Node *statement) {
    const Node *last = node_child(statement, node_child_count(statement) - 1);
    bool unpacks = statement->child->kind == NODE_TUPLE || statement->child->kind == NODE_LIST;
    const Object *value = unpacks ? evaluate_whole(frame, last) : evaluate(frame, last);
    for (const Node *target = statement->child; target != last; target = target->next) {
        host_assign(frame, target, value);
    }
}

// A list or a set grows in place. Anything else that can change is not followed.
static void execute_augmented(Frame *frame, const Node *statement) {
    const Object *old = evaluate_operand(frame, statement->child);
    const Object *operand = evaluate(frame, statement->child->next);
    const Object *result = host_binary(frame->program, statement->op, old, operand);
    bool is_mutable = old->kind == OBJECT_DICTIONARY ||
                      (old->kind == OBJECT_SEQUENCE && old->sequence != SEQUENCE_TUPLE);
    if (is_mutable && result->kind == old->kind && !frame->program->host.doubt) {
        *old->items = *result->items;
        return;
    }
    if (operand->kind == OBJECT_SEQUENCE || operand->kind == OBJECT_DICTIONARY) {
        host_change_unknown(frame, statement, old);
    }
    if (is_mutable) {
        host_escape(frame, statement, operand);
        host_forget(frame, old);
    }
    host_assign(frame, statement->child, is_mutable ? old : result);
}

static const Object *evaluate_annotation(Frame *frame, const Node *node) {
    const Object *annotation = evaluate(frame, node);
    return annotation->kind == OBJECT_STRING ? evaluate_text(frame, annotation->text) : annotation;
}

static void execute_annotated(Frame *frame, const Node *statement) {
    const Node *target = statement->child;
    const Node *value = node_child(statement, 2);
    if (value->kind != NODE_ABSENT) {
        host_assign(frame, target, evaluate(frame, value));
    }
    Class *class = frame->class;
    if (!class || target->kind != NODE_NAME) {
        return;
    }
    // Fields that stand in a branch or a loop have no room.
    if (class->field_count == class->field_room || frame->program->host.doubt > class->doubt) {
        class->members->is_open = true;
    } else {
        class->fields[class->field_count++] =
            (Field){statement, evaluate_annotation(frame, target->next)};
    }
}

// An unknown decorator is taken to wrap the function, and to call it only when it is itself called.
static const Object *decorate(Frame *frame, const Node *node, const Object *decorator,
                              const Object *decorated) {
    if (object_is_known(decorator)) {
        return host_call_with(frame, node, decorator, decorated);
    }
    const Node *path = node->kind == NODE_CALL ? node->child : node;
    bool looks_like_warps = path->kind == NODE_ATTRIBUTE && (str_is(path->name->text, "kernel") ||
                                                             str_is(path->name->text, "func") ||
                                                             str_is(path->name->text, "struct"));
    const Object *owner = looks_like_warps ? evaluate(frame, path->child) : NULL;
    bool is_foreign =
        object_is(owner, OBJECT_UNKNOWN) && owner->is_foreign &&
        !str_is(path->child->kind == NODE_NAME ? path->child->name->text : STR(""), "wp");
    if (looks_like_warps && !is_foreign && frame->module->is_main) {
        refuse_object(frame->program, path, object_is(owner, OBJECT_FLAWED) ? NULL : decorator,
                      "one of Warp's decorators");
    }
    return object_create(
        frame->program,
        (Object){.kind = OBJECT_UNKNOWN, .is_decorated = true, .wrapped = decorated});
}

static const Object *define_decorated(Frame *frame, const Node *statement, const Node *decorator) {
    if (!decorator) {
        return statement->kind == NODE_CLASS ? host_define_class(frame, statement)
                                             : host_define(frame, statement);
    }
    host_enter(frame->program, decorator);
    const Object *callee = evaluate(frame, decorator);
    const Object *inner = define_decorated(frame, statement, decorator->next);
    host_leave(frame->program);
    return decorate(frame, decorator, callee, inner);
}

static Flow dispatch(Frame *frame, const Node *statement) {
    const Node *first = statement->child;
    // clang-format off
    switch (statement->kind) {
    case NODE_IMPORT:          import_statement(frame, statement); break;
    case NODE_IMPORT_FROM:     import_from_statement(frame, statement); break;
    case NODE_ASSIGN:          execute_assignment(frame, statement); break;
    case NODE_AUGMENTED:       execute_augmented(frame, statement); break;
    case NODE_ANNOTATED:       execute_annotated(frame, statement); break;
    case NODE_GLOBAL:          declare_outer(frame, statement, true); break;
    case NODE_IF:              return execute_if(frame, statement);
    case NODE_FOR:             return execute_for(frame, statement);
    case NODE_WHILE:           return execute_while(frame, statement);
    case NODE_OTHER_STATEMENT: return execute_other(frame, statement);
    case NODE_BREAK:           return FLOW_BREAK;
    case NODE_CONTINUE:        return FLOW_CONTINUE;
    // clang-format on
    case NODE_EXPRESSION:
        if (!node_is_docstring(statement)) {
            evaluate(frame, first);
        }
        break;
    case NODE_ASSERT:
        frame->program->host.surprises += host_truth(evaluate(frame, first)) != ANSWER_YES;
        break;
    case NODE_FUNCTION:
    case NODE_CLASS:
        host_bind(frame, statement->definition->name,
                  define_decorated(frame, statement, node_child(statement, 2)->child));
        break;
    case NODE_RETURN:
        frame->result = first->kind == NODE_ABSENT ? object_none() : evaluate(frame, first);
        return FLOW_RETURN;
    default:
        break;
    }
    return FLOW_NEXT;
}

static Flow execute(Frame *frame, const Node *statement) {
    host_enter(frame->program, statement);
    Flow flow = dispatch(frame, statement);
    host_leave(frame->program);
    return flow;
}

void execute_module(Program *program, Module *module) {
    Frame frame = {program, module, &module->globals, &module->globals, .qualifier = STR("")};
    Host *host = &program->host;
    size_t last_chance = HOST_MAX_STEPS / 2 + host->bytes_read;
    FOR_EACH_CHILD(statement, module->tree) {
        host->patience = host->steps < last_chance ? host->steps + HOST_PATIENCE : 0;
        Flow flow = execute(&frame, statement);
        if (flow == FLOW_RAISE && module->is_main) {
            refuse_unsupported(program, statement, "host code that raises an exception");
        }
        if (flow != FLOW_NEXT && module->is_main) {
            refuse_wrong(program, statement, "this statement is outside any function or loop");
        }
        if (flow != FLOW_NEXT) {
            module->globals.is_open = true;
            module->has_failed = true;
            return;
        }
    }
}
