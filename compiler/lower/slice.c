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
               "the bounds of a slice of a vector or matrix must be constant integers");
    }
    if (!constant->is_plain) {
        UNSUPPORTED(lowering, node, "a typed constant as the bound of a slice");
    }
    return number_integer(constant->number);
}

static Integer clamped(Integer value, Integer low, Integer high) {
    return value < low ? low : value > high ? high : value;
}

static Integer position(Lowering *lowering, const Node *node, Integer otherwise, int length,
                        bool descends) {
    if (node->kind == NODE_ABSENT) {
        return otherwise;
    }
    Integer bound = constant_bound(lowering, node);
    int shift = descends && lowering->target->python_slices;
    return clamped(bound < 0 ? bound + length : bound, -shift, length - shift);
}

Value *slice_of_components(Lowering *lowering, const Node *node, int length) {
    Integer step = node_child(node, 2)->kind == NODE_ABSENT
                       ? 1
                       : constant_bound(lowering, node_child(node, 2));
    if (step == 0) {
        REJECT(lowering, node, "the step of a slice cannot be zero");
    }
    bool descends = step < 0;
    Integer start =
        position(lowering, node_child(node, 0), descends ? length - 1 : 0, length, descends);
    Integer stop =
        position(lowering, node_child(node, 1), descends ? -1 : length, length, descends);
    Integer distance = descends ? start - stop : stop - start;
    if (distance <= 0) {
        UNSUPPORTED(lowering, node, "an empty slice");
    }
    Value *slice =
        make_slice(lowering, node,
                   VALUES(lowering_loose_int(lowering, start), lowering_loose_int(lowering, stop),
                          lowering_loose_int(lowering, step)));
    slice->slice_length = 1 + (distance - 1) / (descends ? -step : step);
    return slice;
}
