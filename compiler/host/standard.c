#include "compiler/host/standard.h"

#include "compiler/host/import.h"
#include "compiler/host/warp_types.h"

static const Object *give_argument(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    return only ? only : host_call_unknown(frame, call);
}

// A copy of the one argument, for a decorator to alter. NULL unless it is a plain function.
static const Object *copy_closure(Program *program, const Invocation *call) {
    const Object *last =
        call->positional.count > 0 ? call->positional.items[call->positional.count - 1] : NULL;
    if (!object_is(last, OBJECT_CLOSURE)) {
        return NULL;
    }
    Closure *copy = ARENA_NEW(program->arena, Closure);
    *copy = *last->closure;
    return object_create(program, (Object){.kind = OBJECT_CLOSURE, .closure = copy});
}

static const Object *change_binding(Frame *frame, const Invocation *call, ClosureBinding binding) {
    const Object *copy = host_only_argument(call) ? copy_closure(frame->program, call) : NULL;
    if (!copy) {
        return binding == BINDS_NOTHING ? give_argument(frame, call) : object_unknown();
    }
    copy->closure->binding = binding;
    return copy;
}

const Object *standard_staticmethod(Frame *frame, const Invocation *call) {
    return change_binding(frame, call, BINDS_NOTHING);
}

const Object *standard_classmethod(Frame *frame, const Invocation *call) {
    return change_binding(frame, call, BINDS_CLASS);
}

const Object *standard_property(Frame *frame, const Invocation *call) {
    return change_binding(frame, call, BINDS_AS_PROPERTY);
}

// The size of the cache is taken to be enough.
static const Object *call_cache(Frame *frame, const Invocation *call) {
    const Object *copy = copy_closure(frame->program, call);
    if (copy) {
        copy->closure->remembered = ARENA_NEW(frame->program->arena, Objects);
        return copy;
    }
    const Object *size = host_argument(call, 0, "maxsize");
    bool takes_options = !size || size->kind == OBJECT_NONE || object_is_int(size, 16, INT64_MAX);
    return takes_options ? call->callee : object_unknown();
}

static const Object *call_wraps(Frame *frame, const Invocation *call) {
    if (call->positional.count == 1) {
        return host_partial(frame->program, call);
    }
    const Object *copy = copy_closure(frame->program, call);
    if (copy) {
        copy->closure->is_altered = true;
    }
    return copy ? copy : object_unknown();
}

static const Object *call_partial(Frame *frame, const Invocation *call) {
    if (call->positional.count == 0) {
        return object_unknown();
    }
    Invocation rest = *call;
    rest.callee = *rest.positional.items++;
    rest.positional.count--;
    return host_partial(frame->program, &rest);
}

static const Object *call_dataclass(Frame *frame, const Invocation *call) {
    const Object *class = host_argument(call, 0, "");
    if (object_is(class, OBJECT_CLASS)) {
        ((Class *)class->definition)->is_dataclass = true;
    }
    return class ? class : host_partial(frame->program, call);
}

static const Object *call_import_module(Frame *frame, const Invocation *call) {
    const Object *name = host_argument(call, 0, "name");
    const Object *package = host_argument(call, 1, "package");
    if (!object_is(name, OBJECT_STRING) || (package && package->kind != OBJECT_STRING)) {
        return object_unknown();
    }
    return import_module(frame->program, call->node, package ? package->text : STR(""), name->text);
}

// Each of the rows, followed by each of the items.
static Objects extend_rows(Program *program, Objects rows, Objects items) {
    Objects longer = {0};
    for (size_t i = 0; i < rows.count * items.count; i++) {
        const Object *row =
            object_sequence(program, SEQUENCE_TUPLE, *rows.items[i / items.count]->items);
        objects_add(row->items, program, items.items[i % items.count]);
        objects_add(&longer, program, row);
        program->host.steps += row->items->count;
    }
    return longer;
}

static const Object *call_product(Frame *frame, const Invocation *call) {
    enum { MOST_REPEATS = 16 };
    Program *program = frame->program;
    const Object *repeat = host_argument(call, SIZE_MAX, "repeat");
    if (call->is_vague || (repeat && !object_is_int(repeat, 0, MOST_REPEATS))) {
        return host_call_unknown(frame, call);
    }
    Objects iterables = call->positional;
    Objects rows = {0};
    objects_add(&rows, program, object_sequence(program, SEQUENCE_TUPLE, (Objects){0}));
    for (size_t i = 0; i < iterables.count * (repeat ? repeat->constant.number.magnitude : 1);
         i++) {
        Objects items;
        if (!host_items(program, iterables.items[i % iterables.count], &items) ||
            rows.count * items.count > HOST_MAX_ITEMS || !host_is_patient(program)) {
            return host_call_unknown(frame, call);
        }
        rows = extend_rows(program, rows, items);
    }
    const Object *product = object_imitation(program, IMITATES_ITERATOR);
    *product->items = rows;
    return product;
}

const Object *standard_member(Str name) {
    static const HostEntry MEMBERS[] = {
        HOST_FUNCTION("cache", call_cache),
        HOST_FUNCTION("lru_cache", call_cache),
        HOST_FUNCTION("wraps", call_wraps),
        HOST_FUNCTION("partial", call_partial),
        HOST_FUNCTION("dataclass", call_dataclass),
        HOST_FUNCTION("import_module", call_import_module),
        HOST_FUNCTION("product", call_product),
        HOST_FUNCTION("sizeof", warp_size_of),
        HOST_FUNCTION("abstractmethod", give_argument),
        HOST_FUNCTION("override", give_argument),
        HOST_FUNCTION("final", give_argument),
        HOST_FUNCTION("unique", give_argument),
        {"ABC", {.kind = OBJECT_HELPER, .helper = HELPER_EMPTY_BASE}},
        {"Generic", {.kind = OBJECT_HELPER, .helper = HELPER_EMPTY_BASE}},
        {"NamedTuple", {.kind = OBJECT_HELPER, .helper = HELPER_NAMED_TUPLE}},
        {0},
    };
    return host_find_entry(MEMBERS, name);
}
