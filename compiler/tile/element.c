#include "compiler/tile/element.h"

#include "compiler/tile/rules.h"

Type tile_pass_element(RuleCall *call, Value *tile, Values indices) {
    Tile *layout = tile_of(call->lowering, tile);
    Type element = layout->element;
    size_t rank = layout->shape.rank;
    size_t inner = element.kind == TYPE_MATRIX ? 2 : element.kind == TYPE_VECTOR;
    bool is_row = indices.count > rank && indices.count < rank + inner;
    if (indices.count < rank || indices.count > rank + inner ||
        (is_row && !call->lowering->target->tile_slices)) {
        UNSUPPORTED(call->lowering, call->where, "%zu indices into a tile of %zu dimensions",
                    indices.count, rank);
    }
    for (size_t i = 0; i < indices.count; i++) {
        if (!type_fits(indices.items[i]->type, type_scalar(SCALAR_INT32))) {
            REJECT(call->lowering, call->where, "the index of a tile must be an int32, not %s",
                   TYPE_NAME(call->lowering, indices.items[i]->type));
        }
    }
    layout->is_shared = true;
    rule_pass(call, tile);
    rule_pass_all(call, indices);
    return indices.count == rank           ? element
           : indices.count == rank + inner ? type_scalar(element.scalar)
                                           : type_vector(element.scalar, element.columns);
}

Value *tile_extract(RuleCall *call) {
    Values indices = {call->given.items + 1, call->given.count - 1};
    indices.count -= !indices.items[indices.count - 1];
    return rule_finish(call, tile_pass_element(call, call->given.items[0], indices));
}

Value *tile_scatter(RuleCall *call) {
    Value *value = rule_argument(call, "value");
    bool may_race = rule_argument(call, "atomic");
    Values indices = {call->given.items + 1, call->given.count - 3 - may_race};
    if (indices.count != tile_given(call, 0)->shape.rank) {
        rule_reject(call, "needs an index for each dimension of the tile");
    }
    tile_require_element(call, tile_given(call, 0), value->type);
    tile_pass_element(call, call->given.items[0], indices);
    rule_pass_all(call, VALUES(value, rule_argument(call, "has_value")));
    if (may_race && !rule_flag(call, "atomic")) {
        rule_instantiate_flag(call, false);
    }
    return rule_finish(call, (Type){0});
}

Value *tile_length(RuleCall *call) {
    return lowering_int(call->lowering, tile_given(call, 0)->shape.sizes[0]);
}

Value *tile_stack(RuleCall *call) {
    Dimensions capacity = rule_dimensions(call, "capacity");
    if (capacity.sizes[0] < 1) {
        rule_reject(call, "needs a `capacity` above zero");
    }
    Type element = rule_dtype(call, (Type){0});
    Type type = tile_in_shared_memory(call, element, capacity);
    type.kind = TYPE_STACK;
    rule_instantiate_dtype(call);
    rule_instantiate_sizes(call, capacity.sizes, 1);
    return rule_finish(call, type);
}

Value *tile_stack_top(RuleCall *call) {
    const Tile *stack = tile_given(call, 0);
    const Value *pushed = rule_argument(call, "value");
    Type results[] = {stack->element, type_scalar(SCALAR_INT32)};
    rule_pass_all(call, call->given);
    if (!pushed) {
        return rule_finish_several(call, results, COUNT_OF(results));
    }
    tile_require_element(call, stack, pushed->type);
    return rule_finish(call, results[1]);
}
