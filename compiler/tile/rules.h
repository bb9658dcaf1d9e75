// The rules for the built-ins that take or give tiles. language/builtin_tiles.c has their rows.
#pragma once

#include "compiler/lower/rule.h"

// create.c
Value *tile_filled(RuleCall *call);
Value *tile_random(RuleCall *call);
Value *tile_of_threads(RuleCall *call);
Value *tile_to_threads(RuleCall *call);
Value *tile_of_hits(RuleCall *call);

// range.c
Value *tile_range(RuleCall *call);

// transfer.c
Value *tile_load(RuleCall *call);
Value *tile_store(RuleCall *call);

// view.c
Value *tile_view(RuleCall *call);
Value *tile_squeeze(RuleCall *call);
Value *tile_reshape(RuleCall *call);
Value *tile_transpose(RuleCall *call);
Value *tile_broadcast(RuleCall *call);
Value *tile_assign(RuleCall *call);

// element.c
Value *tile_extract(RuleCall *call);
Value *tile_scatter(RuleCall *call);
Value *tile_length(RuleCall *call);
Value *tile_stack(RuleCall *call);
Value *tile_stack_top(RuleCall *call);

// map.c
Value *tile_operator(RuleCall *call);
Value *tile_scaled(RuleCall *call);
Value *tile_convert(RuleCall *call);
Value *tile_map(RuleCall *call);
Value *tile_axpy(RuleCall *call);

// reduce.c
Value *tile_reduce(RuleCall *call);
Value *tile_extreme(RuleCall *call);
Value *tile_dot(RuleCall *call);
Value *tile_scan(RuleCall *call);
Value *tile_sort(RuleCall *call);

// algebra.c
Value *tile_diagonal(RuleCall *call);
Value *tile_product(RuleCall *call);
Value *tile_factor(RuleCall *call);
Value *tile_solve(RuleCall *call);
Value *tile_fourier(RuleCall *call);
