// Tuples, lists, sets and dictionaries: their items, and their methods.
#include "compiler/host/host.h"

static const Object *component(Program *program, const Constant *vector, size_t index) {
    Scalar scalar = vector->type.scalar;
    return scalar == SCALAR_FLOAT32 || scalar == SCALAR_INT32
               ? object_number(program, vector->elements[index])
               : object_unknown();
}

static bool is_vector(const Object *object) {
    return object->kind == OBJECT_CONSTANT && type_is_composite(object->constant.type) &&
           object->constant.type.kind != TYPE_MATRIX;
}

static bool is_ordered(const Object *object) {
    return object->kind == OBJECT_SEQUENCE && object->sequence != SEQUENCE_SET;
}

bool host_items(Program *program, const Object *iterable, Objects *items) {
    *items = (Objects){0};
    if (is_vector(iterable)) {
        for (size_t i = 0; i < iterable->constant.type.rows; i++) {
            objects_add(items, program, component(program, &iterable->constant, i));
        }
        return true;
    }
    if (iterable->kind == OBJECT_CLASS) {
        return host_enumerators(program, iterable->definition, items);
    }
    size_t stride = iterable->kind == OBJECT_DICTIONARY ? 2 : is_ordered(iterable);
    for (size_t i = 0; stride > 0 && i < iterable->items->count; i += stride) {
        objects_add(items, program, iterable->items->items[i]);
    }
    return stride > 0;
}

// Says whether the item is among those at every `stride`th place, and if so, at which.
static Answer find(Program *program, const Objects *items, size_t stride, const Object *item,
                   size_t *place) {
    Answer found = ANSWER_NO;
    program->host.steps += items->count / 64;
    for (*place = 0; *place < items->count; *place += stride) {
        Answer same = host_equal(program, items->items[*place], item);
        if (same == ANSWER_YES) {
            return same;
        }
        found = same == ANSWER_UNKNOWN ? same : found;
    }
    return found;
}

Answer host_contains(Program *program, const Object *owner, const Object *item) {
    size_t place;
    if (owner->kind == OBJECT_STRING && item->kind == OBJECT_STRING) {
        return item->text.length == 0 || str_contains(owner->text, item->text) ? ANSWER_YES
                                                                               : ANSWER_NO;
    }
    if (owner->kind != OBJECT_SEQUENCE && owner->kind != OBJECT_DICTIONARY) {
        return ANSWER_UNKNOWN;
    }
    return find(program, owner->items, owner->kind == OBJECT_DICTIONARY ? 2 : 1, item, &place);
}

static bool position_in(const Object *index, size_t count, size_t *position) {
    if (!object_is_number(index) || index->constant.number.kind == NUMBER_FLOAT) {
        return false;
    }
    Integer value = number_integer(index->constant.number);
    value += value < 0 ? (Integer)count : 0;
    *position = (size_t)value;
    return value >= 0 && value < (Integer)count;
}

const Object *host_index(Program *program, const Object *owner, const Object *index) {
    size_t place;
    if (owner->kind == OBJECT_DICTIONARY &&
        find(program, owner->items, 2, index, &place) == ANSWER_YES) {
        return owner->items->items[place + 1];
    }
    if (is_ordered(owner) && position_in(index, owner->items->count, &place)) {
        return owner->items->items[place];
    }
    if (is_vector(owner) && position_in(index, owner->constant.type.rows, &place)) {
        return component(program, &owner->constant, place);
    }
    if (owner->kind == OBJECT_SEQUENCE || owner->kind == OBJECT_DICTIONARY) {
        host_hide_all(program, *owner->items);
        // Whatever is called through the result is one of the items.
        return object_create(
            program, (Object){.kind = OBJECT_UNKNOWN,
                              .cause = index->kind == OBJECT_UNKNOWN ? index->cause : (Str){0},
                              .wrapped = object_sequence(program, SEQUENCE_TUPLE, *owner->items)});
    }
    return object_failure(program, owner);
}

static bool read_bound(const Object *bound, Integer count, Integer *value) {
    if (!object_is_int(bound, INT32_MIN, INT32_MAX)) {
        return bound->kind == OBJECT_NONE;
    }
    *value = number_integer(bound->constant.number);
    *value += *value < 0 ? count : 0;
    *value = *value < 0 ? 0 : *value > count ? count : *value;
    return true;
}

// Only slices that go forward are followed.
const Object *host_slice(Program *program, const Object *owner, const Object *const bounds[3]) {
    Integer count = is_ordered(owner) ? (Integer)owner->items->count : 0;
    Integer start = 0;
    Integer stop = count;
    bool has_step = object_is_int(bounds[2], 1, INT32_MAX);
    if (!is_ordered(owner) || !read_bound(bounds[0], count, &start) ||
        !read_bound(bounds[1], count, &stop) || (!has_step && bounds[2]->kind != OBJECT_NONE)) {
        return object_failure(program, owner);
    }
    const Object *slice = owner->imitates ? object_imitation(program, owner->imitates)
                                          : object_sequence(program, owner->sequence, (Objects){0});
    for (; start < stop; start += has_step ? bounds[2]->constant.number.magnitude : 1) {
        objects_add(slice->items, program, owner->items->items[start]);
    }
    return slice;
}

void host_set_item(Frame *frame, const Object *owner, const Object *index, const Object *value) {
    Program *program = frame->program;
    size_t place;
    Answer found = ANSWER_UNKNOWN;
    if (owner->kind == OBJECT_DICTIONARY && owner->items->count < 2 * (size_t)HOST_MAX_KEYS) {
        found = find(program, owner->items, 2, index, &place);
        place++;
    } else if (is_ordered(owner) && position_in(index, owner->items->count, &place)) {
        found = ANSWER_YES;
    }
    host_hide(program, found == ANSWER_UNKNOWN || program->host.doubt ? value : NULL);
    if (owner->kind == OBJECT_UNKNOWN && owner->globals_of) {
        host_set_global(frame, owner->globals_of, index, value);
    } else if (found == ANSWER_YES) {
        host_hide(program, program->host.doubt ? owner->items->items[place] : NULL);
        owner->items->items[place] = program->host.doubt ? object_unknown() : value;
    } else if (found == ANSWER_NO && !program->host.doubt) {
        objects_add(owner->items, program, index);
        objects_add(owner->items, program, value);
    } else {
        host_forget(frame, owner);
    }
}

void host_update(Frame *frame, const Object *dictionary, const Object *other) {
    if (other->kind != OBJECT_DICTIONARY) {
        host_forget(frame, dictionary);
        return;
    }
    Objects items = *other->items;
    for (size_t i = 0; i < items.count; i += 2) {
        host_set_item(frame, dictionary, items.items[i], items.items[i + 1]);
    }
}

static const Object *receiver(const Invocation *call, ObjectKind kind) {
    return call->positional.items[0]->kind == kind ? call->positional.items[0] : NULL;
}

static const Object *call_append(Frame *frame, const Invocation *call) {
    const Object *list = receiver(call, OBJECT_SEQUENCE);
    if (!list || call->positional.count != 2 || frame->program->host.doubt ||
        list->items->count >= HOST_MAX_ITEMS) {
        host_hide_all(frame->program, call->positional);
        host_forget(frame, call->positional.items[0]);
    } else {
        objects_add(list->items, frame->program, call->positional.items[1]);
    }
    return object_none();
}

static const Object *call_extend(Frame *frame, const Invocation *call) {
    const Object *list = receiver(call, OBJECT_SEQUENCE);
    Objects items;
    if (!list || call->positional.count != 2 || frame->program->host.doubt ||
        !host_items(frame->program, call->positional.items[1], &items) ||
        list->items->count + items.count > HOST_MAX_ITEMS) {
        host_hide_all(frame->program, call->positional);
        host_forget(frame, call->positional.items[0]);
        return object_none();
    }
    for (size_t i = 0; i < items.count; i++) {
        objects_add(list->items, frame->program, items.items[i]);
    }
    return object_none();
}

// `get`, and `setdefault`, which also keeps the default.
static const Object *look_up(Frame *frame, const Invocation *call, bool keeps) {
    const Object *dictionary = receiver(call, OBJECT_DICTIONARY);
    const Object *key = host_argument(call, 1, "");
    const Object *otherwise =
        call->positional.count > 2 ? call->positional.items[2] : object_none();
    if (!dictionary || !key) {
        return object_unknown();
    }
    Answer found = host_contains(frame->program, dictionary, key);
    const Object *value =
        found == ANSWER_NO ? otherwise : host_index(frame->program, dictionary, key);
    if (keeps && found != ANSWER_YES) {
        host_set_item(frame, dictionary, key, otherwise);
    }
    return value;
}

static const Object *call_get(Frame *frame, const Invocation *call) {
    return look_up(frame, call, false);
}

static const Object *call_setdefault(Frame *frame, const Invocation *call) {
    return look_up(frame, call, true);
}

static const Object *call_update(Frame *frame, const Invocation *call) {
    const Object *dictionary = call->positional.items[0];
    if (call->positional.count > 1) {
        host_update(frame, dictionary, call->positional.items[1]);
    }
    for (size_t i = 0; i < call->keyword_count; i++) {
        host_set_item(frame, dictionary,
                      object_string(frame->program, call->keywords[i].name->text),
                      call->keywords[i].value);
    }
    return object_none();
}

// The `count` objects from `first` on of each pair, as tuples if they are two.
static const Object *view(Program *program, const Invocation *call, size_t first, size_t count) {
    const Object *dictionary = receiver(call, OBJECT_DICTIONARY);
    if (!dictionary) {
        return object_unknown();
    }
    const Object *result = object_imitation(program, IMITATES_ITERATOR);
    for (size_t i = 0; i < dictionary->items->count; i += 2) {
        const Object **pair = &dictionary->items->items[i];
        objects_add(result->items, program,
                    count == 1 ? pair[first]
                               : object_sequence(program, SEQUENCE_TUPLE, (Objects){pair, 2, 2}));
    }
    return result;
}

static const Object *call_keys(Frame *frame, const Invocation *call) {
    return view(frame->program, call, 0, 1);
}

static const Object *call_values(Frame *frame, const Invocation *call) {
    return view(frame->program, call, 1, 1);
}

static const Object *call_items(Frame *frame, const Invocation *call) {
    return view(frame->program, call, 0, 2);
}

static const Object *call_copy(Frame *frame, const Invocation *call) {
    const Object *owner = call->positional.items[0];
    return owner->kind == OBJECT_DICTIONARY ? object_dictionary(frame->program, *owner->items)
           : owner->kind == OBJECT_SEQUENCE
               ? object_sequence(frame->program, owner->sequence, *owner->items)
               : object_unknown();
}

bool host_changes_collection(Str method) {
    return str_is_listed(
        method,
        " append extend insert pop remove clear sort reverse update setdefault popitem add discard __setitem__ __delitem__ ");
}

const Object *host_collection_method(const Object *owner, Str name) {
    static const HostEntry OF_LISTS[] = {HOST_FUNCTION("append", call_append),
                                         HOST_FUNCTION("extend", call_extend),
                                         HOST_FUNCTION("copy", call_copy),
                                         {0}};
    static const HostEntry OF_DICTIONARIES[] = {
        HOST_FUNCTION("get", call_get),       HOST_FUNCTION("setdefault", call_setdefault),
        HOST_FUNCTION("update", call_update), HOST_FUNCTION("keys", call_keys),
        HOST_FUNCTION("values", call_values), HOST_FUNCTION("items", call_items),
        HOST_FUNCTION("copy", call_copy),     {0}};
    return owner->kind == OBJECT_DICTIONARY   ? host_find_entry(OF_DICTIONARIES, name)
           : owner->sequence == SEQUENCE_LIST ? host_find_entry(OF_LISTS, name)
                                              : NULL;
}
