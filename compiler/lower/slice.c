#include "compiler/lower/slice.h"

#include "compiler/lower/expression.h"

static Value *make_slice(Lowering *lowering, const Node *where, Values bounds) {
    for (size_t i = 0; i < bounds.count; i++) {
        if (!type_fits(bounds.items[i]->type, type_scalar(SCALAR_INT32))) {
            REJECT(lowering, where, "the index of a view or slice must be an int32, not %s",
                   TYPE_NAME(lowering, bounds.items[i]->type));
        }
    }
    return lowering_call(lowering, (Callee){.name = STR("slice_t"), .flags = CALL_NO_ADJOINT},
                         bounds, &(Type){.kind = TYPE_SLICE}, 1);
}

Value *slice_of_one(Lowering *lowering, const Node *where, Value *index) {
    return make_slice(lowering, where, VALUES(index, index, lowering_loose_int(lowering, 0)));
}

static Value *bound_or(Lowering *lowering, const Node *node, Integer otherwise) {
    return node->kind == NODE_ABSENT ? lowering_loose_int(lowering, otherwise)
                                     : expression_variable(lowering, node);
}

// The largest and the least int stand for the two ends.
Value *slice_of_array(Lowering *lowering, const Node *node) {
    Value *start = bound_or(lowering, node_child(node, 0), INT32_MAX);
    Value *stop = bound_or(lowering, node_child(node, 1), INT32_MIN);
    Value *step = bound_or(lowering, node_child(node, 2), 1);
    if (step->constant && !number_is_true(step->constant->number)) {
        UNSUPPORTED(lowering, node, "a slice whose step is zero");
    }
    return make_slice(lowering, node, VALUES(start, stop, step));
}

static Integer constant_bound(Lowering *lowering, const Node *node) {
    const Constant *constant = expression_variable(lowering, node)->constant;
    if (!constant || !type_is_integer(constant->type)) {
        REJECT(lowering, node,
               "the bounds of a slice of a vector, matrix or tile must be constant integers");
    }
    if (!constant->is_plain) {
        UNSUPPORTED(lowering, node, "a typed constant as the bound of a slice");
    }
    return number_integer(constant->number);
}

static Integer clamped(Integer value, Integer low, Integer high) {
    return value < low ? low : value > high ? high : value;
}

// A slice of constants: its bounds as they are written, and as they apply to an axis.
typedef struct {
    Integer written[2];
    Integer start, stop, step, length;
} Bounds;

static Integer position(Lowering *lowering, const Node *node, Integer otherwise, Integer length,
                        bool descends, Integer *written) {
    if (node->kind == NODE_ABSENT) {
        return otherwise;
    }
    Integer bound = *written = constant_bound(lowering, node);
    int shift = descends && lowering->target->python_slices;
    return clamped(bound < 0 ? bound + length : bound, -shift, length - shift);
}

static Bounds constant_bounds(Lowering *lowering, const Node *node, Integer length) {
    Integer written[] = {INT32_MAX, INT32_MIN};
    Integer step = node_child(node, 2)->kind == NODE_ABSENT
                       ? 1
                       : constant_bound(lowering, node_child(node, 2));
    if (step == 0) {
        REJECT(lowering, node, "the step of a slice cannot be zero");
    }
    bool descends = step < 0;
    Integer start = position(lowering, node_child(node, 0), descends ? length - 1 : 0, length,
                             descends, &written[0]);
    Integer stop = position(lowering, node_child(node, 1), descends ? -1 : length, length, descends,
                            &written[1]);
    Integer distance = descends ? start - stop : stop - start;
    if (distance <= 0) {
        UNSUPPORTED(lowering, node, "an empty slice");
    }
    return (Bounds){{written[0], written[1]},
                    start,
                    stop,
                    step,
                    1 + (distance - 1) / (descends ? -step : step)};
}

static Value *constant_slice(Lowering *lowering, const Node *node, Integer start, Integer stop,
                             Integer step) {
    return make_slice(lowering, node,
                      VALUES(lowering_loose_int(lowering, start),
                             lowering_loose_int(lowering, stop),
                             lowering_loose_int(lowering, step)));
}

Value *slice_of_components(Lowering *lowering, const Node *node, int length) {
    Bounds bounds = constant_bounds(lowering, node, length);
    Value *slice = constant_slice(lowering, node, bounds.start, bounds.stop, bounds.step);
    slice->slice_length = bounds.length;
    return slice;
}

Value *slice_of_tile(Lowering *lowering, const Node *node, int64_t length) {
    Bounds bounds = constant_bounds(lowering, node, length);
    if (bounds.step > INT32_MAX || bounds.step < -INT32_MAX) {
        UNSUPPORTED(lowering, node, "a step beyond the range of int32");
    }
    Value *slice =
        constant_slice(lowering, node, bounds.written[0], bounds.written[1], bounds.step);
    Span *span = ARENA_NEW(lowering->program->arena, Span);
    *span = (Span){(int64_t)bounds.start, (int64_t)bounds.step, (int64_t)bounds.length};
    slice->span = span;
    return slice;
}

Span slice_unpacked(Lowering *lowering, const Node *node, int length) {
    Bounds bounds = constant_bounds(lowering, node, length > 0 ? length : INT32_MAX);
    bool needs_length = bounds.written[0] < 0 || bounds.written[1] < 0 || bounds.step < 0;
    if ((length == 0 && needs_length) || bounds.length > PROGRAM_MAX_LENGTH) {
        UNSUPPORTED(
            lowering, node,
            "a star before a slice that depends on an array's length, or has more than %d elements",
            PROGRAM_MAX_LENGTH);
    }
    return (Span){(int64_t)bounds.start, bounds.length > 1 ? (int64_t)bounds.step : 1,
                  (int64_t)bounds.length};
}
