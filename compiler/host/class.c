// Classes: enumerations, subclasses of vectors and matrices, and plain ones with their instances.
#include "common/memory.h"
#include "compiler/host/host.h"
#include "compiler/module/excerpt.h"

static const Object *special_member(Program *program, const Class *class, Str name) {
    return class_member(class, program_name(program, name));
}

static void read_bases(Frame *frame, Class *class) {
    FOR_EACH_CHILD(node, class->node->child) {
        const Object *base = evaluate(frame, node);
        if (object_is_helper(base, HELPER_INT_ENUM) || object_is_helper(base, HELPER_INT_FLAG)) {
            class->enumeration = base->helper;
        } else if (object_is_helper(base, HELPER_NAMED_TUPLE)) {
            class->is_dataclass = true; // only the names of its fields are followed
        } else if (!object_is_helper(base, HELPER_EMPTY_BASE)) {
            objects_add(&class->bases, frame->program, base);
            class->is_opaque |= base->kind == OBJECT_CLASS ? base->definition->is_opaque
                                                           : base->kind != OBJECT_TYPE;
            class->enumeration = base->kind == OBJECT_CLASS && base->definition->enumeration
                                     ? base->definition->enumeration
                                     : class->enumeration;
        }
    }
}

// `auto()` counts on from the largest value so far, or for flags takes the next bit.
const Object *host_next_enumerator(Frame *frame, const Invocation *call) {
    (void)call;
    Class *class = frame->class;
    if (!class || !class->enumeration) {
        return object_unknown();
    }
    Integer next = 1;
    const NameMap *members = &class->members->bindings;
    frame->program->host.steps += members->capacity / 16;
    for (size_t i = 0; i < members->capacity; i++) {
        const Object *member = members->slots[i].object;
        if (!member || member->kind == OBJECT_CLOSURE ||
            members->slots[i].name->text.data[0] == '_') {
            continue;
        }
        if (!object_is_int(member, 0, INT32_MAX)) {
            return object_unknown();
        }
        Integer value = number_integer(member->constant.number);
        while (next <= value) {
            next = class->enumeration == HELPER_INT_FLAG ? 2 * next : value + 1;
        }
    }
    return object_number(frame->program, number_int(next));
}

static bool is_definition(const Object *member) {
    return member->kind == OBJECT_CLOSURE || member->kind == OBJECT_FUNCTION ||
           member->kind == OBJECT_KERNEL;
}

static bool has_special_values(const Class *class) {
    const NameMap *members = &class->members->bindings;
    for (size_t i = 0; i < members->capacity; i++) {
        const NameEntry *entry = &members->slots[i];
        if (entry->object && entry->name->text.data[0] == '_' &&
            (entry->object->kind != OBJECT_CLOSURE || str_is(entry->name->text, "__new__") ||
             str_is(entry->name->text, "_generate_next_value_")) &&
            !str_is(entry->name->text, "__doc__")) {
            return true;
        }
    }
    return false;
}

// An unknown base, such as that of an Enum, may turn the values into anything.
static void convert_members(Program *program, Class *class) {
    NameMap *members = &class->members->bindings;
    bool is_known = !class->is_opaque && !has_special_values(class);
    for (size_t i = 0; i < members->capacity; i++) {
        const Object **member = &members->slots[i].object;
        if (!*member || is_definition(*member)) {
            continue;
        }
        if (is_known && object_is_number(*member) &&
            (*member)->constant.number.kind == NUMBER_INT) {
            *member = object_create(program, (Object){.kind = OBJECT_ENUMERATOR,
                                                      .constant = (*member)->constant,
                                                      .enumeration = class});
        } else {
            *member = object_failure(program, *member);
        }
    }
}

static const Object *subclass_of_type(Program *program, const Class *class) {
    const Object *base = class->bases.items[0];
    if (class->bases.count > 1 || !type_is_composite(base->type) || has_special_values(class)) {
        return object_unknown();
    }
    return object_create(program,
                         (Object){.kind = OBJECT_TYPE, .type = base->type, .definition = class});
}

static void tell_bases(Frame *frame, const Object *object) {
    const Class *class = object->definition;
    for (size_t i = 0; i < class->bases.count; i++) {
        const Object *base = class->bases.items[i];
        const Object *hook =
            base->kind == OBJECT_CLASS
                ? special_member(frame->program, base->definition, STR("__init_subclass__"))
                : NULL;
        if (object_is(hook, OBJECT_CLOSURE)) {
            host_hide(frame->program, object);
            host_call_in_doubt(frame, class->node, hook);
        }
    }
}

const Object *host_define_class(Frame *frame, const Node *node) {
    Program *program = frame->program;
    const Node *body = node_child(node, 1);
    Class *class = ARENA_NEW(program->arena, Class);
    class->node = node;
    class->doubt = program->host.doubt;
    class->qualified_name = program_format(program, "%.*s%.*s", STR_ARGS(frame->qualifier),
                                           STR_ARGS(node->definition->name->text));
    class->members = environment_create(program->arena, frame->enclosing);
    class->field_room = node_child_count(body);
    class->fields = ARENA_ARRAY(program->arena, Field, class->field_room);
    read_bases(frame, class);
    const Object *object =
        object_create(program, (Object){.kind = OBJECT_CLASS, .definition = class});
    // Methods do not see the names of the body, but they know their class.
    Environment *enclosing = environment_create(program->arena, frame->enclosing);
    environment_bind(enclosing, program->arena, program_name(program, STR("__class__")), object);
    Frame inner = {program,
                   frame->module,
                   class->members,
                   enclosing,
                   .class = class,
                   .qualifier = program_format(program, "%.*s.", STR_ARGS(class->qualified_name))};
    class->members->is_open |= execute_block(&inner, body->child) != FLOW_NEXT;
    tell_bases(frame, object);
    if (class->bases.count > 0 && class->bases.items[0]->kind == OBJECT_TYPE) {
        return subclass_of_type(program, class);
    }
    if (class->enumeration || class->is_opaque) {
        convert_members(program, class);
    }
    return object;
}

bool host_enumerators(Program *program, const Class *class, Objects *items) {
    bool is_known = class->enumeration == HELPER_INT_ENUM && !class->members->is_open;
    const Object *found = object_sequence(program, SEQUENCE_TUPLE, (Objects){0});
    for (const Node *statement = is_known ? node_child(class->node, 1)->child : NULL;
         statement && is_known; statement = statement->next) {
        if (statement->kind == NODE_FUNCTION || node_is_docstring(statement)) {
            continue;
        }
        bool assigns = statement->kind == NODE_ASSIGN && statement->child->kind == NODE_NAME;
        const Object *member =
            assigns ? environment_own(class->members, statement->child->name) : NULL;
        is_known = object_is(member, OBJECT_ENUMERATOR);
        if (is_known && host_contains(program, found, member) == ANSWER_NO) {
            objects_add(found->items, program, member);
        }
    }
    *items = *found->items;
    return is_known;
}

static const Object *enumerator_of_value(Program *program, const Invocation *call) {
    const Object *value = host_only_argument(call);
    if (!object_is_number(value) || value->constant.number.kind != NUMBER_INT) {
        return object_failure(program, value);
    }
    return object_create(program, (Object){.kind = OBJECT_ENUMERATOR,
                                           .constant = value->constant,
                                           .enumeration = call->callee->definition});
}

// What @dataclass would have written, for a class without bases.
static void fill_fields(Frame *frame, const Invocation *call, const Object *instance) {
    const Class *class = instance->made_by;
    for (size_t i = 0; i < class->field_count; i++) {
        const Name *name = class->fields[i].statement->child->name;
        const Object *value = host_argument(call, i, name->text.data);
        if (value) {
            environment_bind(instance->attributes, frame->program->arena, name, value);
        }
    }
}

// Whether a dataclass's arguments are its fields, in their order.
static bool has_plain_fields(Program *program, const Class *class, const Invocation *call) {
    static const char *const MARKS[] = {"init=", "kw_only", "KW_ONLY", "ClassVar", "InitVar"};
    Str text = excerpt_of(program, class->node);
    program->host.steps += text.length / 256;
    for (size_t i = 0; i < COUNT_OF(MARKS) && call->positional.count > 0; i++) {
        if (str_contains(text, str_from(MARKS[i]))) {
            return false;
        }
    }
    return class->bases.count == 0 && !special_member(program, class, STR("__init__"));
}

static bool is_plain(Program *program, const Class *class, const Invocation *call) {
    return !class->is_opaque && !special_member(program, class, STR("__new__")) &&
           !special_member(program, class, STR("__setattr__")) &&
           !special_member(program, class, STR("__getattribute__")) &&
           (!class->is_dataclass || has_plain_fields(program, class, call));
}

const Object *host_instantiate(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Class *class = call->callee->definition;
    if (class->enumeration) {
        return enumerator_of_value(program, call);
    }
    const Object *instance =
        object_create(program, (Object){.kind = OBJECT_INSTANCE,
                                        .attributes = environment_create(program->arena, NULL),
                                        .made_by = class});
    Invocation start = *call;
    const Object *method = special_member(
        program, class, class->is_dataclass ? STR("__post_init__") : STR("__init__"));
    if (!is_plain(program, class, call) || call->is_vague) {
        start.callee = object_create(program, (Object){.kind = OBJECT_UNKNOWN, .wrapped = method});
        return host_call_unknown(frame, &start);
    }
    if (class->is_dataclass) {
        fill_fields(frame, call, instance);
        start = (Invocation){.node = call->node};
    }
    if (method) {
        start.callee = host_bind_method(program, method, instance);
        host_call(frame, &start);
    } else if (start.positional.count + start.keyword_count > 0) {
        host_forget(frame, instance); // a base that is a dataclass takes them
    }
    return instance;
}

static bool is_called_by_syntax(Str name) {
    return str_starts_with(name, STR("__")) &&
           !str_is_listed(name, " __init__ __post_init__ __init_subclass__ __call__ __del__ ");
}

void host_doubt_special_methods(Frame *frame, const Node *where, const Object *object) {
    const Class *class = object->kind == OBJECT_INSTANCE ? object->made_by : NULL;
    while (class) {
        NameMap members = class->members->bindings;
        frame->program->host.steps += members.capacity / 16;
        for (size_t i = 0; i < members.capacity; i++) {
            if (object_is(members.slots[i].object, OBJECT_CLOSURE) &&
                is_called_by_syntax(members.slots[i].name->text)) {
                host_forget(frame, object);
                host_call_in_doubt(frame, where, members.slots[i].object);
            }
        }
        const Object *base = class->bases.count > 0 ? class->bases.items[0] : NULL;
        class = object_is(base, OBJECT_CLASS) ? base->definition : NULL;
    }
}

bool host_is_descriptor(Program *program, const Object *member) {
    return object_is(member, OBJECT_INSTANCE)
               ? special_member(program, member->made_by, STR("__get__")) != NULL
               : object_is(member, OBJECT_UNKNOWN) && member->is_decorated;
}

// The same instance, as an object of a class that has only the bases.
const Object *host_super(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Object *owner = environment_find(frame->names, program_name(program, STR("__class__")));
    if (!object_is(frame->self, OBJECT_INSTANCE) || !object_is(owner, OBJECT_CLASS) ||
        call->positional.count > 0) {
        host_forget(frame, frame->self ? frame->self : object_unknown());
        return object_unknown();
    }
    Class *bases = ARENA_NEW(program->arena, Class);
    bases->members = environment_create(program->arena, NULL);
    bases->bases = owner->definition->bases;
    return object_create(program, (Object){.kind = OBJECT_INSTANCE,
                                           .attributes = bases->members,
                                           .made_by = bases,
                                           .receiver = frame->self});
}
