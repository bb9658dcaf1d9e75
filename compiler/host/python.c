// Python's built-in functions.
#include "compiler/host/host.h"
#include "compiler/host/standard.h"

#include <math.h>

static bool only_items(Program *program, const Invocation *call, Objects *items) {
    const Object *only = host_only_argument(call);
    *items = (Objects){0};
    return only ? host_items(program, only, items)
                : call->positional.count + call->keyword_count == 0;
}

static const Object *count_object(Program *program, size_t count) {
    return object_number(program, number_int(count));
}

static const Object *call_len(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    Objects items;
    return only && host_items(frame->program, only, &items)
               ? count_object(frame->program, items.count)
               : object_failure(frame->program, only);
}

static const Object *call_range(Frame *frame, const Invocation *call) {
    Integer bounds[3] = {0, 0, 1};
    size_t count = call->positional.count;
    for (size_t i = 0; i < count; i++) {
        const Object *bound = call->positional.items[i];
        if (i == 3 || !object_is_number(bound) || bound->constant.number.kind != NUMBER_INT) {
            return object_failure(frame->program, bound);
        }
        bounds[count == 1 ? 1 : i] = number_integer(bound->constant.number);
    }
    if (bounds[2] == 0 || (bounds[1] - bounds[0]) / bounds[2] > HOST_MAX_ITEMS ||
        !host_is_patient(frame->program)) {
        return object_unknown();
    }
    const Object *range = object_imitation(frame->program, IMITATES_RANGE);
    for (Integer i = bounds[0]; bounds[2] > 0 ? i < bounds[1] : i > bounds[1]; i += bounds[2]) {
        objects_add(range->items, frame->program, object_number(frame->program, number_int(i)));
    }
    return range;
}

static const Object *collect(Frame *frame, const Invocation *call, SequenceKind kind) {
    Objects items;
    const Object *only = host_only_argument(call);
    if (kind == SEQUENCE_SET && object_is(only, OBJECT_SEQUENCE)) {
        return object_sequence(frame->program, kind, *only->items);
    }
    return only_items(frame->program, call, &items) ? object_sequence(frame->program, kind, items)
                                                    : object_host();
}

static const Object *call_tuple(Frame *frame, const Invocation *call) {
    return collect(frame, call, SEQUENCE_TUPLE);
}

static const Object *call_list(Frame *frame, const Invocation *call) {
    return collect(frame, call, SEQUENCE_LIST);
}

static const Object *call_set(Frame *frame, const Invocation *call) {
    return collect(frame, call, SEQUENCE_SET);
}

static const Object *call_dict(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Object *dictionary = object_dictionary(program, (Objects){0});
    Invocation update = *call;
    update.callee =
        host_bind_method(program, host_collection_method(dictionary, STR("update")), dictionary);
    host_call(frame, &update);
    return dictionary;
}

static const Object *call_reversed(Frame *frame, const Invocation *call) {
    Objects items;
    if (!only_items(frame->program, call, &items)) {
        return object_unknown();
    }
    const Object *result = object_imitation(frame->program, IMITATES_ITERATOR);
    while (items.count > 0) {
        objects_add(result->items, frame->program, items.items[--items.count]);
    }
    return result;
}

// Tuples of an item from each iterable, after its number if `counts`.
static const Object *combine(Program *program, Objects iterables, bool counts) {
    Objects *columns = ARENA_ARRAY(program->arena, Objects, iterables.count);
    size_t length = iterables.count > 0 ? SIZE_MAX : 0;
    for (size_t i = 0; i < iterables.count; i++) {
        if (!host_items(program, iterables.items[i], &columns[i])) {
            return object_unknown();
        }
        length = columns[i].count < length ? columns[i].count : length;
    }
    const Object *rows = object_imitation(program, IMITATES_ITERATOR);
    for (size_t number = 0; number < length; number++) {
        const Object *row = object_sequence(program, SEQUENCE_TUPLE, (Objects){0});
        if (counts) {
            objects_add(row->items, program, count_object(program, number));
        }
        for (size_t i = 0; i < iterables.count; i++) {
            objects_add(row->items, program, columns[i].items[number]);
        }
        objects_add(rows->items, program, row);
    }
    return rows;
}

static const Object *call_zip(Frame *frame, const Invocation *call) {
    return combine(frame->program, call->positional, false);
}

static const Object *call_enumerate(Frame *frame, const Invocation *call) {
    return host_only_argument(call) ? combine(frame->program, call->positional, true)
                                    : object_unknown();
}

static const Object *extreme(Frame *frame, const Invocation *call, TokenKind better) {
    Objects items = call->positional;
    if (call->keyword_count > 0 ||
        (items.count == 1 && !only_items(frame->program, call, &items)) || items.count == 0) {
        return host_call_unknown(frame, call);
    }
    const Object *best = items.items[0];
    for (size_t i = 1; i < items.count; i++) {
        const Object *wins = host_binary(frame->program, better, items.items[i], best);
        if (!object_is_known(wins)) {
            return wins;
        }
        best = host_truth(wins) == ANSWER_YES ? items.items[i] : best;
    }
    return best;
}

static const Object *call_min(Frame *frame, const Invocation *call) {
    return extreme(frame, call, TOKEN_LESS);
}

static const Object *call_max(Frame *frame, const Invocation *call) {
    return extreme(frame, call, TOKEN_GREATER);
}

// Newer Pythons add floats with more care, so only integers are followed.
static const Object *call_sum(Frame *frame, const Invocation *call) {
    Objects items;
    const Object *total = only_items(frame->program, call, &items) ? count_object(frame->program, 0)
                                                                   : object_unknown();
    for (size_t i = 0; i < items.count; i++) {
        total = host_binary(frame->program, TOKEN_PLUS, total, items.items[i]);
    }
    return object_is_int(total, INT64_MIN, INT64_MAX) ? total
                                                      : object_failure(frame->program, total);
}

static const Object *search(Frame *frame, const Invocation *call, Answer sought) {
    Objects items;
    if (!only_items(frame->program, call, &items)) {
        return object_unknown();
    }
    for (size_t i = 0; i < items.count; i++) {
        Answer holds = host_truth(items.items[i]);
        if (holds == sought || holds == ANSWER_UNKNOWN) {
            return holds == sought ? object_bool(sought == ANSWER_YES) : object_unknown();
        }
    }
    return object_bool(sought == ANSWER_NO);
}

static const Object *call_any(Frame *frame, const Invocation *call) {
    return search(frame, call, ANSWER_YES);
}

static const Object *call_all(Frame *frame, const Invocation *call) {
    return search(frame, call, ANSWER_NO);
}

static const Object *call_abs(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    if (!object_is_number(only)) {
        return object_failure(frame->program, only);
    }
    return host_unary(frame->program,
                      signbit(number_real(only->constant.number)) ? TOKEN_MINUS : TOKEN_PLUS, only);
}

static const Object *call_round(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    return object_is_number(only) && fabs(number_real(only->constant.number)) < 0x1p53
               ? object_number(frame->program,
                               number_int((int64_t)nearbyint(number_real(only->constant.number))))
               : object_failure(frame->program, only);
}

static const Object *call_str(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    Buffer *text = program_begin_text(frame->program);
    return only && host_append_str(text, only) ? object_string(frame->program, buffer_text(text))
                                               : object_host();
}

static const Name *name_argument(Program *program, const Invocation *call) {
    const Object *name = host_argument(call, 1, "");
    return object_is(name, OBJECT_STRING) && name->text.length > 0
               ? program_name(program, name->text)
               : NULL;
}

static const Object *call_getattr(Frame *frame, const Invocation *call) {
    const Name *name = name_argument(frame->program, call);
    if (!name) {
        return object_unknown();
    }
    const Object *found = host_attribute(frame, call->node, call->positional.items[0], name);
    found = found ? found : host_argument(call, 2, "");
    return found ? found : object_unknown();
}

static const Object *call_hasattr(Frame *frame, const Invocation *call) {
    const Name *name = name_argument(frame->program, call);
    if (!name) {
        return object_unknown();
    }
    const Object *owner = call->positional.items[0];
    const Object *found = host_attribute(frame, call->node, owner, name);
    bool is_sure = owner->kind == OBJECT_MODULE || owner->kind == OBJECT_CLASS ||
                   owner->kind == OBJECT_INSTANCE || (owner->kind == OBJECT_LIBRARY && found);
    return is_sure && !object_is(found, OBJECT_UNKNOWN) ? object_bool(found) : object_unknown();
}

static const Object *call_setattr(Frame *frame, const Invocation *call) {
    const Name *name = name_argument(frame->program, call);
    const Object *owner = call->positional.count == 3 ? call->positional.items[0] : NULL;
    if (owner && name) {
        host_set_attribute(frame, owner, name, call->positional.items[2]);
    } else if (object_is(owner, OBJECT_MODULE)) {
        host_set_global(frame, owner->module, object_unknown(), object_unknown());
    } else if (object_is(owner, OBJECT_CLASS)) {
        host_forget_names(owner->definition->members);
    } else if (owner) {
        host_forget(frame, owner);
    }
    return object_none();
}

static const Object *call_globals(Frame *frame, const Invocation *call) {
    (void)call;
    return object_create(frame->program,
                         (Object){.kind = OBJECT_UNKNOWN, .globals_of = frame->module});
}

// `locals()` and `vars()`.
static const Object *call_locals(Frame *frame, const Invocation *call) {
    return call->positional.count == 0 && frame->names == &frame->module->globals
               ? call_globals(frame, call)
               : host_call_unknown(frame, call);
}

static const Object *call_exec(Frame *frame, const Invocation *call) {
    const Object *names = host_argument(call, 1, "globals");
    Module *changed = !names                          ? frame->module
                      : names->kind == OBJECT_UNKNOWN ? names->globals_of
                                                      : NULL;
    if (changed) {
        host_forget_names(&changed->globals);
    }
    return host_call_unknown(frame, call);
}

static const Object *call_eval(Frame *frame, const Invocation *call) {
    const Object *text = host_only_argument(call);
    return object_is(text, OBJECT_STRING) ? evaluate_text(frame, text->text)
                                          : host_call_unknown(frame, call);
}

static const Object *call_type(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    return object_is(only, OBJECT_INSTANCE) && !only->receiver
               ? object_create(frame->program,
                               (Object){.kind = OBJECT_CLASS, .definition = only->made_by})
               : object_unknown();
}

// For those that only look at their arguments.
static const Object *give_unknown(Frame *frame, const Invocation *call) {
    (void)frame, (void)call;
    return object_unknown();
}

#define PYTHON_TYPE(name, which)                                                                   \
    {                                                                                              \
        name, {                                                                                    \
            .kind = OBJECT_TYPE, .type = {.kind = TYPE_SCALAR, .scalar = SCALAR_##which},          \
            .spelling = SPELLED_IN_PYTHON                                                          \
        }                                                                                          \
    }

static const HostEntry BUILTINS[] = {
    PYTHON_TYPE("float", FLOAT32),
    PYTHON_TYPE("int", INT32),
    PYTHON_TYPE("bool", BOOL),
    {"tuple", {.kind = OBJECT_HELPER, .helper = HELPER_TUPLE_TYPE, .run = call_tuple}},
    {"type", {.kind = OBJECT_HELPER, .helper = HELPER_TYPE_OF, .run = call_type}},
    {"object", {.kind = OBJECT_HELPER, .helper = HELPER_EMPTY_BASE}},
    HOST_FUNCTION("abs", call_abs),
    HOST_FUNCTION("all", call_all),
    HOST_FUNCTION("any", call_any),
    HOST_FUNCTION("callable", give_unknown),
    HOST_FUNCTION("classmethod", standard_classmethod),
    HOST_FUNCTION("dict", call_dict),
    HOST_FUNCTION("enumerate", call_enumerate),
    HOST_FUNCTION("eval", call_eval),
    HOST_FUNCTION("exec", call_exec),
    HOST_FUNCTION("frozenset", call_set),
    HOST_FUNCTION("getattr", call_getattr),
    HOST_FUNCTION("globals", call_globals),
    HOST_FUNCTION("hasattr", call_hasattr),
    HOST_FUNCTION("hash", give_unknown),
    HOST_FUNCTION("id", give_unknown),
    HOST_FUNCTION("isinstance", give_unknown),
    HOST_FUNCTION("issubclass", give_unknown),
    HOST_FUNCTION("len", call_len),
    HOST_FUNCTION("list", call_list),
    HOST_FUNCTION("locals", call_locals),
    HOST_FUNCTION("max", call_max),
    HOST_FUNCTION("min", call_min),
    HOST_FUNCTION("print", give_unknown),
    HOST_FUNCTION("property", standard_property),
    HOST_FUNCTION("range", call_range),
    HOST_FUNCTION("repr", give_unknown),
    HOST_FUNCTION("reversed", call_reversed),
    HOST_FUNCTION("round", call_round),
    HOST_FUNCTION("set", call_set),
    HOST_FUNCTION("setattr", call_setattr),
    HOST_FUNCTION("staticmethod", standard_staticmethod),
    HOST_FUNCTION("str", call_str),
    HOST_FUNCTION("sum", call_sum),
    HOST_FUNCTION("super", host_super),
    HOST_FUNCTION("vars", call_locals),
    HOST_FUNCTION("zip", call_zip),
    {0},
};

const Object *host_python_builtin(Str name) {
    static const Object UNFOLLOWED = {.kind = OBJECT_HELPER};
    static const char OTHERS[] =
        " aiter anext ascii bin breakpoint bytearray bytes chr compile complex copyright credits "
        "delattr dir divmod exit filter format help hex input iter license map "
        "memoryview next oct open ord pow quit slice sorted Ellipsis NotImplemented Exception "
        "BaseException KeyboardInterrupt SystemExit StopIteration GeneratorExit ";
    const Object *found = host_find_entry(BUILTINS, name);
    bool is_other = !found && (str_is_listed(name, OTHERS) || text_ends_with(name, STR("Error")) ||
                               text_ends_with(name, STR("Warning")));
    return is_other ? &UNFOLLOWED : found;
}
