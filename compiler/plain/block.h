// The threads of a block at work on tiles: their loops over the elements, their shared memory, and
// the barriers that are needed between one step and the next.
#pragma once

#include "compiler/plain/tiling.h"

// An index along one axis. It is declared when it is first needed.
typedef struct {
    Code code;
    Str definition;
} Coordinate;

// One element of a tile.
typedef struct {
    Coordinate *axes[LAYOUT_MAX_RANK];
    Code flat;   // may be empty
    bool is_own; // `flat` is the sweep's own index
} Position;

// A name for an index into an array. Each sweep may give it another value.
typedef struct NamedIndex {
    Str wanted;
    Str name;
    Str definition;
    unsigned sweep; // the last that has declared it
    struct NamedIndex *next;
} NamedIndex;

// A loop in which each thread takes its own elements.
typedef struct Sweep {
    Position position;
    TileShape shape;
    unsigned number;
    size_t start, end; // in the body's text
} Sweep;

typedef struct BlockState {
    Memory *memories;
    Sweep sweep;    // the last
    int64_t widest; // the elements of the longest sweep
    Str index;
    NamedIndex *named_indices;
    const Variable *target; // of the statement, if this is its first value
    bool is_named;          // the statement gives a number to a name
    Str term;               // counts along a fold
    Str coordinates[LAYOUT_MAX_RANK];
    size_t loop_start, loop_end; // in the body, of the last loop whose rounds end in a barrier
    unsigned sightings;          // counts the reads of other threads' elements
} BlockState;

Code block_volume(Printer *printer, const TileShape *shape);
Memory *block_allocate(Printer *printer, const TileValue *like, Str name);

// NULL if the kernel never stores to it.
Memory *block_array(Printer *printer, const Node *array);

typedef enum { TOUCH_OWN, TOUCH_OTHERS } Touch;

// Prints a barrier if one is needed before a step that reads `value` and writes `written`, either
// of which may be NULL. False, with nothing done, if the step would race with itself.
bool block_prepare(Printer *printer, const TileValue *value, Touch touch, Memory *written);

void block_barrier(Printer *printer);

// Says that a barrier has been printed, or a call that ends in one.
void block_settle(Printer *printer);

// Opens a sweep, or goes on with the last if nothing stands in between. `ahead` may be empty, and
// is a line that goes before the loop.
Position block_open(Printer *printer, const TileShape *shape, Str ahead);
void block_close(Printer *printer);

// The element that the thread owns in the open sweep.
Code block_own(Printer *printer, Memory *memory, bool is_written);

// The local in which a tile's first value is folded: the tile itself, or `name` if that is shared.
Str block_total(Printer *printer, Memory *memory, Str name);

Code block_coordinate(Printer *printer, Coordinate *coordinate);

// A name in the open sweep for an index along this axis of an array: `gi`, or else `array_i`.
Code block_name_index(Printer *printer, Code index, const View *array, size_t axis);

// Around a branch or a loop, which may be passed over or repeated. Both do nothing without tiles.
const Memory *block_enter(Printer *printer);
void block_leave(Printer *printer, const Memory *before, bool repeats);

// After a `for` loop, with the places in the body at which it began and its head ended.
void block_note_loop(Printer *printer, size_t start, size_t head_end);

// Declares the shared memory at `place` in the body, and makes a local of each tile that needs
// none.
void block_finish(Printer *printer, size_t place);
