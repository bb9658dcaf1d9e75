// Which of a kernel's sizes must agree, and whether the order of its threads shows.
//
// The ranges prove a kernel safe for one extent N that everything shares. For any one index, that
// proof uses only the sizes and integers from which the index gets its upper bound, and those that
// they are compared with. So just these share a symbol with the axis that is indexed.
#pragma once

#include "generator/program/program.h"

// The values of a variable, or one axis of an array. Each result of a helper counts as a variable.
typedef uint16_t Quantity;

enum {
    QUANTITIES_PER_VARIABLE = 1 + MAX_THREAD_AXES,
    MAX_HOLDERS = MAX_VARIABLES + MAX_FUNCTIONS * EXPR_MAX_OPERANDS,
    MAX_QUANTITIES = MAX_HOLDERS * QUANTITIES_PER_VARIABLE,
};

typedef struct {
    const Program *program;
    bool order_matters;
    size_t symbol_count;
    // A forest of the quantities that agree. The other two arrays describe its roots.
    Quantity parents[MAX_QUANTITIES];
    uint8_t symbols[MAX_QUANTITIES]; // from 1, or 0 if no size is among them
    bool ends_loop[MAX_QUANTITIES];
} ExtentMap;

// `scratch` takes the working memory.
void extents_find(ExtentMap *map, const Program *program, Arena *scratch);

// Symbols count from 1.
unsigned extents_of_launch(const ExtentMap *map, size_t axis);
unsigned extents_of_array(const ExtentMap *map, const Variable *array, size_t axis);

// The symbol that bounds an integer argument, or an array's elements; 0 if none has to.
unsigned extents_of_values(const ExtentMap *map, const Variable *argument);
bool extents_values_end_loop(const ExtentMap *map, const Variable *argument);
