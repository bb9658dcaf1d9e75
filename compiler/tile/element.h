// Single elements of tiles, which lie in shared memory so that any thread can reach them.
#pragma once

#include "compiler/tile/tile.h"

// Passes the tile and the indices, and gives the type that they reach: an element, or a part of
// one.
Type tile_pass_element(RuleCall *call, Value *tile, Values indices);
