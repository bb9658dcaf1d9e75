// What is no longer known after code that cannot be followed.
#include "compiler/host/host.h"
#include "compiler/module/options.h"

void host_forget_targets(Frame *frame, const Node *node) {
    const Name *name = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS
                           ? node->definition->name
                       : node->is_target ? node->name
                                         : NULL;
    if (name) {
        const Object *old = environment_own(frame->names, name);
        host_hide(frame->program, old);
        bool is_callable = object_is(old, OBJECT_CLOSURE) || object_is(old, OBJECT_PARTIAL);
        const Object *wrapped = is_callable                      ? old
                                : object_is(old, OBJECT_UNKNOWN) ? old->wrapped
                                                                 : NULL;
        host_bind(
            frame, name,
            object_create(frame->program, (Object){.kind = OBJECT_UNKNOWN, .wrapped = wrapped}));
        return;
    }
    if (node->kind == NODE_GLOBAL) {
        return;
    }
    FOR_EACH_CHILD(child, node) {
        if (child->kind != NODE_COMPREHENSION) {
            host_forget_targets(frame, child);
        }
    }
}

void host_forget_names(Environment *names) {
    for (size_t i = 0; i < names->bindings.capacity; i++) {
        names->bindings.slots[i].object = NULL;
    }
    names->is_open = true;
}

// Objects that can change lie in the arena, and whoever holds one is to see that it is lost.
void host_forget(Frame *frame, const Object *object) {
    bool is_mutable = object->kind == OBJECT_DICTIONARY ||
                      (object->kind == OBJECT_SEQUENCE && object->sequence != SEQUENCE_TUPLE) ||
                      (object->kind == OBJECT_CONSTANT && type_is_composite(object->constant.type));
    if (is_mutable) {
        host_hide_all(frame->program,
                      object->kind == OBJECT_CONSTANT ? (Objects){0} : *object->items);
        *(Object *)object = *object_unknown();
    } else if (object->kind == OBJECT_INSTANCE) {
        host_hide_names(frame->program, object->attributes);
        host_forget_names(object->attributes);
    } else if (object->kind == OBJECT_UNIT) {
        host_forget(frame, unit_options(frame->program, object->unit));
    }
}

void host_call_in_doubt(Frame *frame, const Node *where, const Object *callee) {
    frame->program->host.doubt++;
    host_call(frame, &(Invocation){.node = where, .callee = callee, .is_vague = true});
    frame->program->host.doubt--;
}

static void escape_all(Frame *frame, const Node *where, Objects objects) {
    for (size_t i = 0; i < objects.count; i++) {
        host_escape(frame, where, objects.items[i]);
    }
}

static void escape_kernel(Program *program, const Node *where, const Function *kernel) {
    if (kernel->is_generic) {
        flaw_note(&kernel->unit->flaw,
                  flaw_unsupported(program, where,
                                   "host code that may launch a generic kernel, and so add an "
                                   "overload of it"));
    }
}

void host_escape(Frame *frame, const Node *where, const Object *object) {
    Program *program = frame->program;
    host_enter(program, where);
    switch (object->kind) {
    case OBJECT_SEQUENCE:
    case OBJECT_DICTIONARY: {
        Objects items = *object->items;
        host_forget(frame, object);
        escape_all(frame, where, items);
        break;
    }
    case OBJECT_INSTANCE:
    case OBJECT_UNIT:
        host_forget(frame, object);
        break;
    case OBJECT_CLASS:
        host_hide(program, object);
        break;
    case OBJECT_KERNEL:
        escape_kernel(program, where, object->kernel);
        break;
    case OBJECT_UNKNOWN:
        if (object->wrapped) {
            host_escape(frame, where, object->wrapped);
        }
        break;
    default:
        if (object->kind == OBJECT_CLOSURE || object->kind == OBJECT_PARTIAL ||
            object_is_helper(object, HELPER_DEFINES)) {
            host_call_in_doubt(frame, where, object);
        }
    }
    host_leave(program);
}

// These libraries change none of their arguments.
static bool only_reads(const Object *callee) {
    return callee->kind == OBJECT_UNKNOWN && callee->is_foreign &&
           (str_starts_with(callee->cause, STR("numpy.")) ||
            str_starts_with(callee->cause, STR("math."))) &&
           !text_ends_with(callee->cause, STR("shuffle"));
}

const Object *host_call_unknown(Frame *frame, const Invocation *call) {
    const Object *callee = call->callee;
    if (callee->kind == OBJECT_UNKNOWN && callee->wrapped) {
        host_escape(frame, call->node, callee->wrapped);
    }
    if (!only_reads(callee)) {
        escape_all(frame, call->node, call->positional);
        for (size_t i = 0; i < call->keyword_count; i++) {
            host_escape(frame, call->node, call->keywords[i].value);
        }
    }
    return callee->kind == OBJECT_UNKNOWN ? object_unknown()
                                          : object_failure(frame->program, callee);
}
