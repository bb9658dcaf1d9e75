// Tiles: the arrays of a constant shape that the threads of a block hold together. This is what all
// operations on them share.
#pragma once

#include "compiler/lower/rule.h"

static inline Tile *tile_of(const Lowering *lowering, const Value *value) {
    return layouts_tile(&lowering->program->layouts, value->type);
}

// The layout of the argument in that position.
static inline Tile *tile_given(const RuleCall *call, size_t position) {
    return tile_of(call->lowering, call->given.items[position]);
}

// The same, for an operation that needs the tile in shared memory.
Tile *tile_given_shared(const RuleCall *call, size_t position);

// The types of new tiles: in registers, in shared memory, where `storage` says, and where another
// is.
Type tile_in_registers(const RuleCall *call, Type element, Dimensions shape);
Type tile_in_shared_memory(const RuleCall *call, Type element, Dimensions shape);
Type tile_in_storage(const RuleCall *call, Type element, Dimensions shape);
Type tile_alike(const RuleCall *call, const Tile *tile);

// The types of a tile in shared memory, and of a view, that have this layout with its strides.
Type tile_laid_out_like(const RuleCall *call, Tile layout);
Type tile_viewing(const RuleCall *call, Tile layout);

// The type of a copy of either tile: the very type of one of them, in registers if it can be, but
// never that of a view.
Type tile_either_type(Lowering *lowering, Type first, Type second);

// For an operation that the newer Warp does not have for structs.
void tile_refuse_structs(const RuleCall *call, Type element);

// Both refuse the call otherwise.
void tile_require_element(const RuleCall *call, const Tile *tile, Type type);
void tile_require_alike(const RuleCall *call, const Tile *a, const Tile *b);

// Puts the function that `op` names before the call's arguments, and gives the type that it returns
// for these values or their elements.
Type tile_pass_function(RuleCall *call, Values operands);
