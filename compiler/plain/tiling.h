// Tiles. A block works on a tile together, each thread on its own elements (sweep.h), and all other
// code of such a kernel is the same in each thread.
//
// A tile expression becomes a tree of TileValues, which gives the code for any one element. Only
// tiles with names, and operands that need it, are kept (storage.h). One element is a plain number.
#pragma once

#include "compiler/plain/code.h"

typedef struct {
    int64_t size;
    Code code; // as the source has it
} TileExtent;

typedef struct {
    size_t rank;
    TileExtent axes[LAYOUT_MAX_RANK];
} TileShape;

// Where a tile is kept, or an array that the kernel stores to. block.h tracks who has touched it.
typedef struct Memory {
    Str name;
    Type element;
    Code volume;
    size_t bytes;
    size_t number;
    const Variable *array; // if it is one
    bool is_written;       // since the last barrier
    bool is_seen;          // the same, by threads that do not own the elements
    unsigned sweep;        // the first that touched it
    unsigned writes;
    unsigned sightings; // counts the steps that have seen it so
    bool is_ahead;      // it is needed outside the braces in which it is first written
    bool is_shared;     // a local will not do
    Str total;          // the local in which its first value is folded, if it is declared apart
    struct Memory *next;
} Memory;

typedef enum {
    TILE_UNIFORM, // `code` in every element
    TILE_STORED,  // in `memory`
    TILE_LOADED,  // from `view` at `offsets`; with an operand, that has the indices along `axis`
    TILE_COUNTING,
    TILE_MAPPED, // by `node`'s operator or function
    TILE_CONVERTED,
    TILE_TRANSPOSED,
    TILE_BROADCAST,
    TILE_WINDOW, // at `offsets`
    TILE_RESHAPED,
    TILE_SHIFTED, // by one element, with `code` first
    TILE_DIAGONAL_SUM,
    TILE_FOLDED, // along `axis`, by `name`
    TILE_PRODUCT,
} TileKind;

enum { TILE_MAX_OPERANDS = 8 };

typedef struct TileValue {
    TileKind kind;
    const Node *node;
    Type element;
    TileShape shape;
    const struct TileValue *operands[TILE_MAX_OPERANDS];
    size_t count;
    Code code;
    Str name;
    const Instance *function;
    Memory *memory;
    View view;
    Code offsets[LAYOUT_MAX_RANK];
    size_t axis;
    bool is_checked; // against the array's bounds
    bool is_movable; // its offsets may have other values later
} TileValue;

static inline bool tiling_is(const Printer *printer, const Node *node) {
    return type_is(fact_of(printer, node)->type, TYPE_TILE);
}

// Whether it is a call whose tile nothing else can see.
static inline bool tiling_is_fresh(const Printer *printer, const Node *node) {
    return calls_builtin(printer, node, "tile_map") || calls_builtin(printer, node, "tile_arange");
}

static inline int64_t tiling_volume(const TileShape *shape) {
    int64_t volume = 1;
    for (size_t i = 0; i < shape->rank; i++) {
        volume *= shape->axes[i].size;
    }
    return volume;
}

// tiling_value.c. Whatever must be computed first is printed on the way.
const TileValue *tiling_value(Printer *printer, const Node *node);

// The same, copied to shared memory unless its elements are cheap to read again and again.
const TileValue *tiling_light(Printer *printer, const Node *node);

TileValue *tiling_new(Printer *printer, TileValue value);

// The layout that the compiler has found. Extents take their spelling from `like`, where they can.
TileValue tiling_typed(Printer *printer, const Node *node, Type type, const TileShape *like);

// A call's argument by its parameter's name, or NULL.
const Node *tiling_argument(const Printer *printer, const Node *call, const char *name);

// An access to the call's array `a`, of this shape.
TileValue *tiling_access(Printer *printer, const Node *call, TileValue typed);

// A number that is the same in every thread, and may be used inside a sweep.
Code tiling_uniform(Printer *printer, const Node *node);

// tiling_collective.c: what needs the threads to cooperate. NULL for any other call.
const TileValue *tiling_collective(Printer *printer, const Node *call, Str name);

// A copy in new shared memory.
const TileValue *tiling_copy(Printer *printer, const TileValue *value, Str name);
const TileValue *tiling_product(Printer *printer, const Node *call);
void tiling_sort(Printer *printer, const Node *call);

// tiling_statement.c
void tiling_declare(Printer *printer, const Node *where, Variable *variable);

// False if the statement assigns, updates or stores no tile.
bool tiling_print_statement(Printer *printer, const Node *statement);

// `t[i]`
Code tiling_read(Printer *printer, const Node *subscript);
