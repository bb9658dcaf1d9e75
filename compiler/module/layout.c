#include "compiler/module/layout.h"

enum { MAX_FIXED_SIZES = ARRAY_KIND_END - ARRAY_FIXED };

int64_t dimensions_volume(const Dimensions *extents) {
    int64_t volume = 1;
    for (size_t i = 0; i < extents->rank && volume <= LAYOUT_MAX_ELEMENTS; i++) {
        volume *= extents->sizes[i];
    }
    return volume;
}

bool dimensions_equal(const Dimensions *a, const Dimensions *b) {
    return a->rank == b->rank && memcmp(a->sizes, b->sizes, a->rank * sizeof *a->sizes) == 0;
}

void tile_pack(Tile *tile) {
    int64_t stride = 1;
    for (size_t axis = tile->shape.rank; axis-- > 0;) {
        tile->strides[axis] = stride;
        stride *= tile->shape.sizes[axis];
    }
}

// The list has room up to the next power of two.
static void make_room(Layouts *layouts, Arena *arena) {
    size_t count = layouts->tile_count;
    if ((count & (count - 1)) == 0) {
        Tile **tiles = ARENA_ARRAY(arena, Tile *, count > 0 ? 2 * count : 1);
        for (size_t i = 0; i < count; i++) {
            tiles[i] = layouts->tiles[i];
        }
        layouts->tiles = tiles;
    }
}

Type layouts_add_tile(Layouts *layouts, Arena *arena, const Target *target, Tile tile) {
    if (layouts->tile_count == LAYOUT_MAX_TILES) {
        return (Type){0};
    }
    make_room(layouts, arena);
    layouts->tiles[layouts->tile_count] = memcpy(ARENA_NEW(arena, Tile), &tile, sizeof tile);
    // What the type keeps of its element is what type_fits compares.
    Type type = target->tile_elements_differ ? tile.element : (Type){0};
    if (type.kind == TYPE_STRUCT) {
        type.rows = (uint8_t)(type.detail >> 8);
        type.columns = (uint8_t)type.detail;
    }
    type.kind = TYPE_TILE;
    type.detail = layouts->tile_count++;
    return type;
}

Type layouts_fix_array(Layouts *layouts, Arena *arena, Type array, int64_t size) {
    size_t index = 0;
    while (index < layouts->fixed_size_count && layouts->fixed_sizes[index] != size) {
        index++;
    }
    if (index == MAX_FIXED_SIZES) {
        return (Type){0};
    }
    if (!layouts->fixed_sizes) {
        layouts->fixed_sizes = ARENA_ARRAY(arena, int64_t, MAX_FIXED_SIZES);
    }
    layouts->fixed_size_count += index == layouts->fixed_size_count;
    layouts->fixed_sizes[index] = size;
    array.array_kind = ARRAY_FIXED + index;
    return array;
}
