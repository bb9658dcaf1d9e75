// Attributes, as host code sees them.
#include "compiler/host/host.h"
#include "compiler/host/import.h"
#include "compiler/module/dotted.h"
#include "compiler/module/options.h"

static const Object *class_object(Program *program, const Class *class) {
    return object_create(program, (Object){.kind = OBJECT_CLASS, .definition = class});
}

// `instance` is NULL if the member is reached through the class.
static const Object *bound_member(Frame *frame, const Node *where, const Class *class,
                                  const Object *instance, const Name *name) {
    Program *program = frame->program;
    const Object *member = class_member(class, name);
    if (instance && object_is(member, OBJECT_UNKNOWN)) {
        host_forget(frame, instance);
    }
    if (object_is(member, OBJECT_INSTANCE) && host_is_descriptor(program, member)) {
        host_doubt_special_methods(frame, where, member);
        return object_unknown();
    }
    if (!object_is(member, OBJECT_CLOSURE)) {
        return member;
    }
    switch (member->closure->binding) {
    case BINDS_CLASS:
        return host_bind_method(program, member, class_object(program, class));
    case BINDS_AS_PROPERTY:
        return instance ? host_call_with(frame, where, member, instance) : object_unknown();
    default:
        return instance && member->closure->binding == BINDS_INSTANCE
                   ? host_bind_method(program, member, instance)
                   : member;
    }
}

static const Object *instance_attribute(Frame *frame, const Node *where, const Object *owner,
                                        const Name *name) {
    if (str_is(name->text, "__class__") && !owner->receiver) {
        return class_object(frame->program, owner->made_by);
    }
    if (str_is(name->text, "__dict__")) {
        host_forget(frame, owner);
    }
    const Object *own = environment_own(owner->attributes, name);
    const Object *member = own ? own : class_member(owner->made_by, name);
    if (own || (owner->attributes->is_open && !object_is(member, OBJECT_CLOSURE))) {
        return own ? own : object_unknown();
    }
    if (!member) {
        return class_member(owner->made_by, program_name(frame->program, STR("__getattr__")))
                   ? object_unknown()
                   : NULL;
    }
    return bound_member(frame, where, owner->made_by, owner->receiver ? owner->receiver : owner,
                        name);
}

static const Object *unit_object(Program *program, Unit *unit) {
    return object_create(program, (Object){.kind = OBJECT_UNIT, .unit = unit});
}

static const Object *function_attribute(Program *program, const Function *function, Str name) {
    if (str_is(name, "module")) {
        return unit_object(program, function->unit);
    }
    if (str_is(name, "key") || str_is(name, "__name__")) {
        return object_string(program, name.length == 3 ? function->key
                                                       : function->node->definition->name->text);
    }
    return object_unknown();
}

// Each overload that is not generic, as a function of its own. Warp's keys are not followed.
static const Object *user_overloads(Program *program, const Overloads *overloads) {
    Objects items = {0};
    for (size_t i = 0; i < overloads->count; i++) {
        if (!overloads->functions[i]->is_generic) {
            Overloads *one = ARENA_NEW(program->arena, Overloads);
            *one = (Overloads){
                .key = overloads->key, .functions = &overloads->functions[i], .count = 1};
            objects_add(&items, program, object_number(program, number_int(i)));
            objects_add(&items, program,
                        object_create(program, (Object){.kind = OBJECT_FUNCTION, .function = one}));
        }
    }
    return object_dictionary(program, items);
}

static const Object *closure_attribute(Program *program, Closure *closure, Str name) {
    closure->is_altered |= str_is(name, "__annotations__"); // whoever holds them may change them
    if (closure->remembered && str_is(name, "cache_clear")) {
        for (size_t i = 0; i < closure->remembered->count; i += 2) {
            closure->remembered->items[i] = object_unknown();
        }
    }
    return closure->is_altered            ? object_unknown()
           : str_is(name, "__name__")     ? object_string(program, closure->name->text)
           : str_is(name, "__qualname__") ? object_string(program, closure->qualified_name)
           : str_is(name, "__module__")   ? object_string(program, closure->home->name)
                                          : object_unknown();
}

static const Object *type_attribute(Program *program, const Object *owner, const Name *name) {
    Type type = owner->type;
    if (type_is_composite(type) && str_is(name->text, "_length_")) {
        return object_number(program, number_int(type_component_count(type)));
    }
    if (type_is(type, TYPE_SCALAR) && owner->spelling == SPELLED_IN_WARP &&
        str_is(name->text, "_type_")) {
        return object_type(program, type, SPELLED_BY_FACTORY); // only its size is ever asked for
    }
    if (type_is_composite(type) && str_is(name->text, "_wp_scalar_type_")) {
        return object_type(program, type_scalar(type.scalar), SPELLED_IN_WARP);
    }
    if (type_is(type, TYPE_SCALAR) && type.scalar < SCALAR_COUNT &&
        owner->spelling == SPELLED_IN_WARP && str_is(name->text, "__name__")) {
        return object_string(program, scalar_name(type.scalar));
    }
    const Object *member = dotted_member(program, owner, name);
    return member ? member : object_unknown();
}

static const Object *call_bit_length(Frame *frame, const Invocation *call) {
    Number number = call->positional.items[0]->constant.number;
    return number.kind == NUMBER_FLOAT
               ? object_unknown()
               : object_number(
                     frame->program,
                     number_int(number.magnitude ? 64 - __builtin_clzll(number.magnitude) : 0));
}

static const Object BIT_LENGTH = {.kind = OBJECT_HELPER, .run = call_bit_length};

// A method that is not followed may change its receiver.
static const Object *method_of(Frame *frame, const Object *method, const Object *owner) {
    frame->program->host.surprises += !method;
    return host_bind_method(frame->program, method ? method : object_unknown(), owner);
}

// Python renames `__x` after the class in which it is written, which is not followed.
static const Object *private_member(Frame *frame, const Object *owner, const Name *name) {
    const Class *class = owner->kind == OBJECT_CLASS ? owner->definition : owner->made_by;
    host_forget(frame, owner);
    return object_create(frame->program,
                         (Object){.kind = OBJECT_UNKNOWN, .wrapped = class_member(class, name)});
}

const Object *host_attribute(Frame *frame, const Node *where, const Object *owner,
                             const Name *name) {
    Program *program = frame->program;
    Str text = name->text;
    bool is_private = str_starts_with(text, STR("__")) && !text_ends_with(text, STR("__"));
    if (is_private && (owner->kind == OBJECT_INSTANCE || owner->kind == OBJECT_CLASS)) {
        return private_member(frame, owner, name);
    }
    switch (owner->kind) {
    case OBJECT_LIBRARY:
        return dotted_member(program, owner, name);
    case OBJECT_MODULE:
        return import_attribute(frame, where, owner->module, name);
    case OBJECT_CLASS:
        return str_is(text, "__name__")
                   ? object_string(program, owner->definition->node->definition->name->text)
               : str_starts_with(text, STR("__")) && !class_member(owner->definition, name)
                   ? object_unknown()
                   : bound_member(frame, where, owner->definition, NULL, name);
    case OBJECT_INSTANCE:
        return instance_attribute(frame, where, owner, name);
    case OBJECT_ENUMERATOR:
        return str_is(text, "value") ? object_constant(program, owner->constant)
               : class_member(owner->enumeration, name)
                   ? bound_member(frame, where, owner->enumeration, owner, name)
                   : object_unknown();
    case OBJECT_CONSTANT:
        if (str_is(text, "value") && owner->constant.type.kind == TYPE_SCALAR &&
            !owner->constant.is_numpys) {
            return object_number(program, owner->constant.number);
        }
        if (owner->constant.is_plain && str_is(text, "bit_length")) {
            return method_of(frame, &BIT_LENGTH, owner);
        }
        break;
    case OBJECT_TYPE:
        return type_attribute(program, owner, name);
    case OBJECT_STRING:
        return method_of(frame, host_string_method(text), owner);
    case OBJECT_SEQUENCE:
    case OBJECT_DICTIONARY:
        return method_of(frame, host_collection_method(owner, text), owner);
    case OBJECT_CLOSURE:
        return closure_attribute(program, owner->closure, text);
    case OBJECT_KERNEL:
        return str_is(text, "add_overload") ? method_of(frame, NULL, owner)
                                            : function_attribute(program, owner->kernel, text);
    case OBJECT_FUNCTION:
        return str_is(text, "user_overloads")
                   ? user_overloads(program, owner->function)
                   : function_attribute(program, owner->function->functions[0], text);
    case OBJECT_UNIT:
        return str_is(text, "options") ? unit_options(program, owner->unit) : object_unknown();
    case OBJECT_HOST:
        return object_unknown();
    default:
        break;
    }
    const Object *member = dotted_member(program, owner, name);
    return member ? member : object_failure(program, owner);
}
