// Tiles that are loaded from arrays, and stored in them or added to them.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

static void pass_indices(RuleCall *call, const Dimensions *shape) {
    const Tile *indices = tile_given_shared(call, 1);
    Value *axis = rule_argument(call, "axis");
    Integer position = rule_integer(call, axis, "axis");
    if (position < 0 || position >= (Integer)shape->rank) {
        UNSUPPORTED(call->lowering, call->where, "an `axis` that is negative or too large");
    }
    tile_require_element(call, indices, type_scalar(SCALAR_INT32));
    if (!dimensions_equal(&indices->shape, &(Dimensions){1, {shape->sizes[position]}})) {
        rule_reject(call, "needs one index for each element along the `axis`");
    }
    rule_pass_all(call, VALUES(call->given.items[1], axis));
}

// Passes the array and the place in it, which the indices of one axis may scatter.
static void pass_place(RuleCall *call, const Tile *tile) {
    const Dimensions *shape = &tile->shape;
    Value *array = rule_argument(call, "a");
    Values offset = rule_ints(call, "offset");
    if (shape->rank != array->type.dimensions || (offset.count && offset.count != shape->rank)) {
        rule_reject(call, "needs a tile and an `offset` with the array's %d dimensions",
                    array->type.dimensions);
    }
    rule_pass(call, array);
    if (rule_argument(call, "indices")) {
        pass_indices(call, shape);
    } else {
        if (array->type.is_reference && rule_argument(call, "t")) {
            UNSUPPORTED(call->lowering, call->where,
                        "storing a tile in a field: name the array first");
        }
        rule_instantiate_type(call, type_element(array->type));
        rule_instantiate_flag(call, rule_flag(call, "bounds_check"));
    }
    if (rule_argument(call, "aligned")) {
        rule_instantiate_flag(call, rule_flag(call, "aligned") && tile->is_shared);
    }
    rule_pass_all(call, offset);
    rule_pass_zeros(call, shape->rank - offset.count);
}

static bool is_lone(const Value *ints) {
    return type_is(ints->type, TYPE_SCALAR);
}

Value *tile_load(RuleCall *call) {
    Dimensions shape = rule_shape(call);
    const Value *offset = rule_argument(call, "offset");
    if (offset && is_lone(offset) != is_lone(rule_argument(call, "shape"))) {
        rule_reject(call, "needs a `shape` and an `offset` that are both ints or both tuples");
    }
    bool is_by_tuple = !is_lone(rule_argument(call, "shape"));
    if (is_by_tuple ? call->given.items[0]->type.is_reference
                    : rule_argument(call, "indices") != NULL) {
        UNSUPPORTED(
            call->lowering, call->where,
            "a tuple as the `shape` of a field's tile, or an int as that of an indexed one");
    }
    Type type = tile_in_storage(call, type_element(call->given.items[0]->type), shape);
    pass_place(call, layouts_tile(&call->lowering->program->layouts, type));
    rule_instantiate_sizes(call, shape.sizes, shape.rank);
    return rule_finish(call, type);
}

static bool can_be_added_atomically(Type element) {
    return type_is(element, TYPE_STRUCT) || scalar_is_float(element.scalar) ||
           scalar_size(element.scalar) >= sizeof(int32_t);
}

Value *tile_store(RuleCall *call) {
    Value *stored = rule_argument(call, "t");
    const Tile *tile = tile_of(call->lowering, stored);
    tile_require_element(call, tile, type_element(call->given.items[0]->type));
    bool adds = call->signature->result_count > 0;
    if (adds && call->lowering->target->more_tiles && !can_be_added_atomically(tile->element)) {
        rule_reject(call, "cannot add %s atomically", TYPE_NAME(call->lowering, tile->element));
    }
    pass_place(call, tile);
    rule_pass(call, stored);
    return rule_finish(call, adds ? tile_alike(call, tile) : (Type){0});
}
