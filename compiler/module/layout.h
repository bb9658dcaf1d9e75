// The shapes of tiles and the sizes of fixed arrays, which are too large for a Type.
//
// A tile's layout can change after the tile is made: Warp moves it to shared memory when a later
// call needs it there, and with it every tile that has the very same Type.
#pragma once

#include "common/arena.h"
#include "language/target.h"
#include "language/type.h"

enum { LAYOUT_MAX_RANK = 4, LAYOUT_MAX_TILES = UINT16_MAX, LAYOUT_MAX_ELEMENTS = INT32_MAX };

typedef struct {
    size_t rank;
    int64_t sizes[LAYOUT_MAX_RANK];
} Dimensions;

// A stack has one too, whose only extent is its capacity.
typedef struct {
    Type element;
    Dimensions shape; // of no dimensions if an annotation leaves it open
    int64_t strides[LAYOUT_MAX_RANK];
    bool is_shared;
    bool is_view; // of another tile's memory
} Tile;

// Zeroed, it holds none.
typedef struct {
    Tile **tiles;
    size_t tile_count;
    int64_t *fixed_sizes;
    size_t fixed_size_count;
} Layouts;

// The product of the sizes, or more than LAYOUT_MAX_ELEMENTS if it is too large.
int64_t dimensions_volume(const Dimensions *extents);
bool dimensions_equal(const Dimensions *a, const Dimensions *b);

// Sets the strides so that the elements lie side by side, row after row.
void tile_pack(Tile *tile);

// Both give a void type once there are too many.
Type layouts_add_tile(Layouts *layouts, Arena *arena, const Target *target, Tile tile);
Type layouts_fix_array(Layouts *layouts, Arena *arena, Type array, int64_t size);

static inline Tile *layouts_tile(const Layouts *layouts, Type type) {
    return layouts->tiles[type.detail];
}

static inline int64_t layouts_fixed_size(const Layouts *layouts, Type array) {
    return layouts->fixed_sizes[array.array_kind - ARRAY_FIXED];
}
