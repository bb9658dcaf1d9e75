// Tiles that show another tile's memory in a different shape, and the copying of one into another.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

static void keep_axis(Tile *view, int64_t size, int64_t stride) {
    view->strides[view->shape.rank] = stride;
    view->shape.sizes[view->shape.rank++] = size;
}

// For the C++ functions that are told the type of their result.
static Value *finish_view(RuleCall *call, Tile view) {
    if (view.shape.rank == 0) {
        rule_reject(call, "would leave a tile of no dimensions");
    }
    Type type = tile_viewing(call, view);
    rule_instantiate_type(call, type);
    return rule_finish(call, type);
}

static Values offset_in(const RuleCall *call, const Tile *tile) {
    const Value *given = rule_argument(call, "offset");
    Values offset = rule_ints(call, "offset");
    if ((given && type_is(given->type, TYPE_SCALAR)) || offset.count > tile->shape.rank) {
        rule_reject(call, "needs a tuple of up to %zu ints for `offset`", tile->shape.rank);
    }
    for (size_t i = 0; i < offset.count; i++) {
        Integer at = offset.items[i]->constant ? rule_integer(call, offset.items[i], "offset") : 0;
        if (at < 0 || at >= tile->shape.sizes[i]) {
            UNSUPPORTED(call->lowering, call->where, "an `offset` outside the tile");
        }
    }
    return offset;
}

Value *tile_view(RuleCall *call) {
    const Tile *tile = tile_given_shared(call, 0);
    Values offset = offset_in(call, tile);
    Tile view = {.element = tile->element};
    if (rule_argument(call, "shape")) {
        view = *tile;
        view.shape = rule_shape(call);
        if (view.shape.rank != tile->shape.rank) {
            rule_reject(call, "needs a `shape` with the tile's %zu dimensions", tile->shape.rank);
        }
    } else {
        for (size_t i = offset.count; i < tile->shape.rank; i++) {
            keep_axis(&view, tile->shape.sizes[i], tile->strides[i]);
        }
    }
    rule_pass(call, call->given.items[0]);
    rule_pass_all(call, offset);
    rule_pass_zeros(call, tile->shape.rank - offset.count);
    return finish_view(call, view);
}

Value *tile_squeeze(RuleCall *call) {
    const Tile *tile = tile_given_shared(call, 0);
    int64_t rank = (int64_t)tile->shape.rank;
    Dimensions axes = rule_dimensions(call, "axis");
    bool is_named[LAYOUT_MAX_RANK] = {false};
    for (size_t i = 0; i < axes.rank; i++) {
        int64_t axis = axes.sizes[i] < 0 ? axes.sizes[i] + rank : axes.sizes[i];
        if (axis < 0 || axis >= rank || tile->shape.sizes[axis] != 1) {
            rule_reject(call, "can drop only axes whose extent is 1");
        }
        is_named[axis] = true;
    }
    Tile view = {.element = tile->element};
    for (int64_t i = 0; i < rank; i++) {
        if (axes.rank > 0 ? !is_named[i] : tile->shape.sizes[i] != 1) {
            keep_axis(&view, tile->shape.sizes[i], tile->strides[i]);
        }
    }
    rule_pass(call, call->given.items[0]);
    return finish_view(call, view);
}

// One extent may be -1, and is then whatever keeps the number of elements.
static Dimensions infer_shape(const RuleCall *call, int64_t volume) {
    Dimensions shape = rule_dimensions(call, "shape");
    int64_t *inferred = NULL;
    for (int64_t *size = shape.sizes; size < shape.sizes + shape.rank; size++) {
        if (*size == -1 && !inferred) {
            inferred = size;
            *size = 1;
        } else if (*size < 1) {
            UNSUPPORTED(call->lowering, call->where, "an extent below 1, other than a single -1");
        }
    }
    if (inferred) {
        *inferred = volume / dimensions_volume(&shape);
    }
    if (dimensions_volume(&shape) != volume) {
        rule_reject(call, "cannot change the number of elements, %lld", (long long)volume);
    }
    return shape;
}

// Whether the elements fill their memory, row after row or column after column.
static bool is_dense(const Tile *tile) {
    int64_t by_rows = 1;
    int64_t by_columns = 1;
    for (size_t i = 0; i < tile->shape.rank; i++) {
        size_t last = tile->shape.rank - 1 - i;
        const int64_t *sizes = tile->shape.sizes;
        by_rows *= sizes[last] == 1 || tile->strides[last] == by_rows ? sizes[last] : 0;
        by_columns *= sizes[i] == 1 || tile->strides[i] == by_columns ? sizes[i] : 0;
    }
    return by_rows > 0 || by_columns > 0;
}

Value *tile_reshape(RuleCall *call) {
    Tile view = *tile_given_shared(call, 0);
    if (call->lowering->target->tile_slices && !is_dense(&view)) {
        rule_reject(call, "needs a tile without gaps: copy the view with wp.tile_assign first");
    }
    view.shape = infer_shape(call, dimensions_volume(&view.shape));
    tile_pack(&view);
    rule_pass(call, call->given.items[0]);
    return finish_view(call, view);
}

Value *tile_transpose(RuleCall *call) {
    const Tile *tile = tile_given_shared(call, 0);
    if (tile->shape.rank != 2) {
        UNSUPPORTED(call->lowering, call->where, "transposing a tile of other than two dimensions");
    }
    Tile view = {.element = tile->element};
    keep_axis(&view, tile->shape.sizes[1], tile->strides[1]);
    keep_axis(&view, tile->shape.sizes[0], tile->strides[0]);
    rule_pass_all(call, call->given);
    return rule_finish(call, tile_viewing(call, view));
}

// The shapes are aligned at their last axes. An axis that is repeated has a stride of 0.
Value *tile_broadcast(RuleCall *call) {
    const Tile *tile = tile_given_shared(call, 0);
    Tile view = {.element = tile->element, .shape = rule_shape(call)};
    if (view.shape.rank < tile->shape.rank) {
        UNSUPPORTED(call->lowering, call->where, "broadcasting to fewer dimensions");
    }
    size_t added = view.shape.rank - tile->shape.rank;
    for (size_t i = 0; i < tile->shape.rank; i++) {
        int64_t size = tile->shape.sizes[i];
        if (size != 1 && size != view.shape.sizes[added + i]) {
            rule_reject(call, "can repeat only axes whose extent is 1");
        }
        view.strides[added + i] = size == 1 ? 0 : tile->strides[i];
    }
    rule_instantiate_sizes(call, view.shape.sizes, view.shape.rank);
    rule_instantiate_sizes(call, view.strides, view.shape.rank);
    rule_pass(call, call->given.items[0]);
    return rule_finish(call, tile_viewing(call, view));
}

Value *tile_assign(RuleCall *call) {
    const Tile *target = tile_given_shared(call, 0);
    const Tile *source = tile_given(call, 1);
    bool fits = source->shape.rank == target->shape.rank;
    for (size_t i = 0; fits && i < source->shape.rank; i++) {
        fits = source->shape.sizes[i] <= target->shape.sizes[i];
    }
    if (!fits) {
        UNSUPPORTED(call->lowering, call->where, "assigning a tile to one that cannot hold it");
    }
    Values offset = rule_ints(call, "offset");
    rule_pass_all(call, (Values){call->given.items, 2});
    rule_pass_all(call, offset);
    rule_pass_zeros(call, offset.count > 0 ? 0 : target->shape.rank);
    return rule_finish(call, (Type){0});
}
