#include "compiler/module/object.h"

#include "compiler/module/program.h"

const Object *object_unknown(void) {
    static const Object UNKNOWN = {.kind = OBJECT_UNKNOWN};
    return &UNKNOWN;
}

const Object *object_host(void) {
    static const Object HOST = {.kind = OBJECT_HOST};
    return &HOST;
}

const Object *object_none(void) {
    static const Object NONE = {.kind = OBJECT_NONE};
    return &NONE;
}

const Object *object_bool(bool value) {
#define TRUTH(which)                                                                               \
    {                                                                                              \
        .kind = OBJECT_CONSTANT, .constant = {                                                     \
            .type = {.kind = TYPE_SCALAR, .scalar = SCALAR_BOOL},                                  \
            .is_plain = true,                                                                      \
            .number = {.kind = NUMBER_BOOL, .magnitude = (which)}                                  \
        }                                                                                          \
    }
    static const Object TRUTHS[] = {TRUTH(0), TRUTH(1)};
    return &TRUTHS[value];
}

const Object *object_create(Program *program, Object object) {
    return memcpy(arena_take(program->arena, sizeof object), &object, sizeof object);
}

const Object *object_constant(Program *program, Constant constant) {
    return object_create(program, (Object){.kind = OBJECT_CONSTANT, .constant = constant});
}

const Object *object_number(Program *program, Number number) {
    return object_constant(program, constant_plain(number));
}

const Object *object_type(Program *program, Type type, TypeSpelling spelling) {
    return object_create(program,
                         (Object){.kind = OBJECT_TYPE, .type = type, .spelling = spelling});
}

const Object *object_string(Program *program, Str text) {
    program->host.steps += text.length / sizeof(Object);
    return object_create(program,
                         (Object){.kind = OBJECT_STRING, .text = arena_copy(program->arena, text)});
}

const Object *object_flawed(Program *program, const Flaw *flaw) {
    return object_create(program, (Object){.kind = OBJECT_FLAWED, .flaw = flaw});
}

static Objects *copy_objects(Program *program, Objects items) {
    Objects *copy = ARENA_NEW(program->arena, Objects);
    for (size_t i = 0; i < items.count; i++) {
        objects_add(copy, program, items.items[i]);
    }
    return copy;
}

const Object *object_sequence(Program *program, SequenceKind kind, Objects items) {
    return object_create(
        program,
        (Object){.kind = OBJECT_SEQUENCE, .items = copy_objects(program, items), .sequence = kind});
}

const Object *object_dictionary(Program *program, Objects items) {
    return object_create(
        program, (Object){.kind = OBJECT_DICTIONARY, .items = copy_objects(program, items)});
}

const Object *object_imitation(Program *program, Imitation imitates) {
    return object_create(program, (Object){.kind = OBJECT_SEQUENCE,
                                           .items = ARENA_NEW(program->arena, Objects),
                                           .sequence = SEQUENCE_TUPLE,
                                           .imitates = imitates});
}

const Object *object_failure(Program *program, const Object *part) {
    if (object_is(part, OBJECT_UNKNOWN) && part->cause.length > 0) {
        return object_create(program, (Object){.kind = OBJECT_UNKNOWN, .cause = part->cause});
    }
    return object_is(part, OBJECT_UNSUPPORTED) || object_is(part, OBJECT_FLAWED) ? part
                                                                                 : object_unknown();
}

void objects_add(Objects *objects, Program *program, const Object *object) {
    if (objects->count >= objects->capacity) {
        const Object **old = objects->items;
        objects->capacity = 2 * objects->count + 4;
        objects->items = arena_take(program->arena, objects->capacity * sizeof(Object *));
        for (size_t i = 0; i < objects->count; i++) {
            objects->items[i] = old[i];
        }
    }
    program->host.steps++;
    objects->items[objects->count++] = object;
}

bool object_is_int(const Object *object, int64_t low, int64_t high) {
    if (!object_is_plain_number(object) || object->constant.number.kind != NUMBER_INT) {
        return false;
    }
    Integer value = number_integer(object->constant.number);
    return value >= low && value <= high;
}

const Object *object_at_key(const Object *dictionary, const char *key) {
    const Objects *items = dictionary->items;
    for (size_t i = 0; i < items->count; i += 2) {
        if (items->items[i]->kind == OBJECT_STRING && str_is(items->items[i]->text, key)) {
            return items->items[i + 1];
        }
    }
    return NULL;
}

// With several bases, Python's order of search is not followed.
const Object *class_member(const Class *owner, const Name *name) {
    for (;;) {
        const Object *member = environment_own(owner->members, name);
        if (member || owner->members->is_open || owner->bases.count > 1) {
            return member ? member : object_unknown();
        }
        const Object *base = owner->bases.count > 0 ? owner->bases.items[0] : NULL;
        if (!object_is(base, OBJECT_CLASS)) {
            return base ? object_unknown() : NULL;
        }
        owner = base->definition;
    }
}

Constant constant_plain(Number number) {
    static const Type TYPES[] = {[NUMBER_BOOL] = {.kind = TYPE_SCALAR, .scalar = SCALAR_BOOL},
                                 [NUMBER_INT] = {.kind = TYPE_SCALAR, .scalar = SCALAR_INT32},
                                 [NUMBER_FLOAT] = {.kind = TYPE_SCALAR, .scalar = SCALAR_FLOAT32}};
    return (Constant){.type = TYPES[number.kind], .is_plain = true, .number = number};
}
