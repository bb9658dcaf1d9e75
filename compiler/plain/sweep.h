// How the threads of a block share out the elements of a tile.
//
// If the kernel's tiles are small enough, each thread takes one element: a step is then plain
// code, or stands under an `if` where the tile is smaller than the block. Otherwise it is a loop.
#pragma once

#include "compiler/plain/block.h"

// No more warps than the largest tile keeps at work.
unsigned sweep_threads(const BlockState *state);

// The same in the source's constants, if a tile has just that size.
Str sweep_spell_threads(Printer *printer);

bool sweep_takes_one_each(const BlockState *state);

// Whether every thread has exactly one of so many elements.
static inline bool sweep_is_bare(const BlockState *state, int64_t volume) {
    return sweep_takes_one_each(state) && volume == sweep_threads(state);
}

// Opens a sweep, or goes on with the last if nothing stands in between. `ahead` may be empty, and
// is a line that goes before it.
Position sweep_open(Printer *printer, const TileShape *shape, Str ahead);
void sweep_close(Printer *printer);

Code sweep_coordinate(Printer *printer, Coordinate *coordinate);

Code sweep_is_first_thread(Printer *printer);

// A name for an index whose operands never change, unless another index has that name.
Code sweep_name_index(Printer *printer, Code index);

// Declares the thread's place in its tiles, as far as `code` may need it.
void sweep_declare_place(Printer *printer, Str code);
