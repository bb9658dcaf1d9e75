// The threads of a block at work on tiles: the memory that they touch, and the barriers that are
// needed between one step and the next.
#pragma once

#include "compiler/plain/tiling.h"

// An index along one axis. It is declared when it is first needed.
typedef struct {
    Code code;
    Str definition; // empty unless `code` is a name for it
    bool is_used;
} Coordinate;

// One element of a tile.
typedef struct {
    Coordinate *axes[LAYOUT_MAX_RANK];
    Code flat;   // may be empty
    bool is_own; // `flat` is the sweep's own index
} Position;

// The name that indices into arrays take in turn.
typedef struct {
    Str name;
    Str definition; // empty unless it is in scope
    unsigned indentation;
} NamedIndex;

// A step, or several, in which each thread takes its own elements. See sweep.h.
typedef struct Sweep {
    Position position;
    TileShape shape;
    unsigned number;
    size_t start, end;      // in the body's text
    NamedIndex named_index; // at its end
} Sweep;

typedef struct BlockState {
    Memory *memories;
    Sweep sweep;    // the last
    int64_t widest; // the elements of the largest tile
    Str threads;    // the size of a tile that has an element for every thread; may be empty
    Str index;
    NamedIndex named_index;
    Str coordinate_names[LAYOUT_MAX_RANK]; // from the last axis on
    bool is_naming_chosen, has_long_names;
    Coordinate *place[LAYOUT_MAX_RANK]; // those that are declared at the top
    const Variable *target;             // of the statement, if this is its first value
    bool is_named;                      // the statement gives its value to a name
    Str term;                           // counts along a fold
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

// Before a closing brace.
void block_end_scope(Printer *printer);

// Around a branch or a loop, which may be passed over or repeated. Both do nothing without tiles.
const Memory *block_enter(Printer *printer);
void block_leave(Printer *printer, const Memory *before, bool repeats);

// After a `for` loop, with the places in the body at which it began and its head ended.
void block_note_loop(Printer *printer, size_t start, size_t head_end);
