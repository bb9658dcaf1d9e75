// Assignment to names, attributes and items.
#include "compiler/host/host.h"
#include "compiler/host/import.h"
#include "compiler/module/dotted.h"

// Outside functions, an unknown value takes the name that it is bound to, by which the user can
// define it.
static const Object *name_unknown(Frame *frame, const Name *name, const Object *value) {
    Program *program = frame->program;
    Module *module = frame->module;
    Str own = program_format(program, "%.*s%.*s", STR_ARGS(frame->qualifier), STR_ARGS(name->text));
    Str full = program_format(program, "%.*s.%.*s", STR_ARGS(module->name), STR_ARGS(own));
    const Object *defined = import_find_define(program, full);
    defined = defined || !module->is_main ? defined : import_find_define(program, own);
    if (defined || value->cause.length > 0) {
        return defined ? defined : value;
    }
    return object_create(program, (Object){.kind = OBJECT_UNKNOWN,
                                           .cause = module->is_main ? own : full,
                                           .globals_of = value->globals_of,
                                           .is_decorated = value->is_decorated,
                                           .wrapped = value->wrapped});
}

// What is left of a value that is put aside for later.
static const Object *kept(Program *program, const Object *value) {
    if (!object_is(value, OBJECT_SEQUENCE) || value->imitates != IMITATES_ITERATOR) {
        return value;
    }
    host_hide(program, value);
    return object_create(program, (Object){.kind = OBJECT_UNKNOWN, .wrapped = value});
}

void host_bind(Frame *frame, const Name *name, const Object *value) {
    Program *program = frame->program;
    const NameEntry *declared = name_map_find(&frame->outer_names, name);
    Environment *names = declared ? declared->pointer : frame->names;
    bool is_global = names == &frame->module->globals;
    value = kept(program, value);
    host_hide(program, program->host.doubt ? environment_own(names, name) : NULL);
    if (declared && program->host.doubt) {
        host_hide(program, value);
        value = object_unknown();
    } else if (object_is(value, OBJECT_UNKNOWN) && !declared && (is_global || frame->class)) {
        value = name_unknown(frame, name, value);
    }
    environment_bind(names, program->arena, name, value);
    frame->module->shadows_builtins |= is_global && builtins_find(program->builtins, name->text);
}

static void set_on_closure(Closure *closure, const Name *name, const Object *value,
                           Program *program) {
    bool is_text = value->kind == OBJECT_STRING && value->text.length > 0;
    if (str_is(name->text, "__qualname__") && is_text) {
        closure->qualified_name = value->text;
    } else if (str_is(name->text, "__name__") && is_text) {
        closure->name = program_name(program, value->text);
    } else if (str_starts_with(name->text, STR("__")) && !str_is(name->text, "__doc__")) {
        closure->is_altered = true;
    }
}

static void set_on_function(Program *program, const Object *owner, const Name *name,
                            const Object *value) {
    if (str_starts_with(name->text, STR("__"))) {
        return;
    }
    Function *function =
        owner->kind == OBJECT_KERNEL ? owner->kernel : owner->function->functions[0];
    if (str_is(name->text, "is_differentiable") && object_is_plain_number(value)) {
        function->skips_adjoint = !number_is_true(value->constant.number);
        return;
    }
    flaw_note(&function->flaw,
              flaw_unsupported(program, function->node, "host code sets '%.*s' of this definition",
                               STR_ARGS(name->text)));
}

static bool means_something_in_kernels(const Object *object) {
    return object_is(object, OBJECT_CONSTANT) || object_is(object, OBJECT_TYPE) ||
           object_is(object, OBJECT_BUILTIN);
}

void host_set_attribute(Frame *frame, const Object *owner, const Name *name, const Object *value) {
    Program *program = frame->program;
    Arena *arena = program->arena;
    bool is_shared = owner->kind != OBJECT_INSTANCE && owner->kind != OBJECT_CLOSURE;
    if (program->host.doubt ||
        (is_shared && owner->kind != OBJECT_CLASS && program->host.doubtful_imports)) {
        host_hide(program, value);
        value = object_unknown();
    }
    value = kept(program, value);
    switch (owner->kind) {
    case OBJECT_INSTANCE:
        environment_bind(owner->attributes, arena, name, value);
        if (host_is_descriptor(program, class_member(owner->made_by, name))) {
            host_forget(frame, owner);
        }
        break;
    case OBJECT_MODULE:
        environment_bind(&owner->module->globals, arena, name, value);
        owner->module->shadows_builtins = true;
        break;
    case OBJECT_CLASS:
    case OBJECT_TYPE:
        if (owner->definition) {
            environment_bind(owner->definition->members, arena, name, value);
        }
        break;
    case OBJECT_LIBRARY:
        if (owner->library == LIBRARY_WARP_CONFIG) {
            environment_bind(&program->config, arena, name, value);
        } else if (means_something_in_kernels(dotted_member(program, owner, name))) {
            refuse_unsupported(program, frame->module->tree,
                               "host code that replaces a library's '%s'", name->text.data);
        }
        break;
    case OBJECT_CLOSURE:
        set_on_closure(owner->closure, name, value, program);
        break;
    case OBJECT_KERNEL:
    case OBJECT_FUNCTION:
        set_on_function(program, owner, name, value);
        break;
    default:
        host_hide(program, value);
        host_change_unknown_attribute(program, owner, name);
        host_forget(frame, owner);
    }
}

static void unpack(Frame *frame, const Node *targets, const Object *value) {
    Objects items = {0};
    bool fits =
        host_items(frame->program, value, &items) && items.count == node_child_count(targets);
    FOR_EACH_CHILD(target, targets) {
        fits &= target->kind != NODE_STARRED;
    }
    if (!fits) {
        host_escape(frame, targets, value);
        frame->program->host.surprises++;
    }
    size_t index = 0;
    FOR_EACH_CHILD(target, targets) {
        host_assign(frame, target, fits ? items.items[index++] : object_unknown());
    }
}

// What stands before the first brackets of `m[0][1] = x`, which changes it.
static void forget_constant_owner(Frame *frame, const Node *node) {
    while (node->kind == NODE_SUBSCRIPT || node->kind == NODE_ATTRIBUTE) {
        node = node->child;
        const Object *owner = node->kind == NODE_CALL ? NULL : evaluate(frame, node);
        if (object_is(owner, OBJECT_CONSTANT)) {
            host_forget(frame, owner);
        }
    }
}

void host_assign(Frame *frame, const Node *target, const Object *value) {
    if (target->kind == NODE_NAME) {
        host_bind(frame, target->name, value);
    } else if (target->kind == NODE_TUPLE || target->kind == NODE_LIST) {
        unpack(frame, target, value);
    } else if (target->kind == NODE_STARRED) {
        host_assign(frame, target->child, object_unknown());
    } else {
        const Object *owner = evaluate(frame, target->child);
        if (!object_is_known(owner)) {
            forget_constant_owner(frame, target->child);
        }
        if (target->kind == NODE_ATTRIBUTE) {
            host_set_attribute(frame, owner, target->name, value);
        } else {
            host_doubt_special_methods(frame, target, owner);
            host_change_unknown(frame, target, owner);
            host_set_item(frame, owner, evaluate(frame, target->child->next), value);
        }
    }
}

void host_set_global(Frame *frame, Module *module, const Object *key, const Object *value) {
    if (key->kind == OBJECT_STRING && key->text.length > 0) {
        host_set_attribute(frame, &module->object, program_name(frame->program, key->text), value);
    } else {
        host_forget_names(&module->globals);
    }
}
