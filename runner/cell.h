// Walks the numbers of an array or an argument, whatever its elements are made of.
#pragma once

#include "common/buffer.h"
#include "launch/number.h"

typedef struct {
    const LaunchLayout *layout;
    size_t length; // in elements
    size_t element;
    size_t column;
    size_t component;
    size_t index;  // counts the cells
    size_t offset; // in bytes
    LaunchScalar scalar;
} Cell;

#define FOR_EACH_CELL(cell, layout, length)                                                        \
    for (Cell cell = cell_first(layout, length); cell_exists(&(cell)); cell_advance(&(cell)))

Cell cell_first(const LaunchLayout *layout, size_t length);
void cell_advance(Cell *cell);

static inline bool cell_exists(const Cell *cell) {
    return cell->element < cell->length;
}

static inline bool cell_is_float(const Cell *cell) {
    return number_is_float(cell->scalar);
}

// These take the bytes of the whole array.
static inline double cell_float(const Cell *cell, const uint8_t *bytes) {
    return number_read_float(bytes + cell->offset, cell->scalar);
}

static inline void cell_write(const Cell *cell, uint8_t *bytes, double value) {
    number_write(bytes + cell->offset, cell->scalar, value);
}

bool cell_equal(const Cell *cell, const uint8_t *a, const uint8_t *b);
void cell_append_value(Buffer *out, const Cell *cell, const uint8_t *bytes);

// As in "bodies[3, 1].velocity[2]".
void cell_append_name(Buffer *out, const LaunchArray *array, const Cell *cell);

// As in "bodies[3, 1]". The element may lie outside the array.
void array_append_element(Buffer *out, const LaunchArray *array, int64_t element);

// As in "17 x 23".
void array_append_shape(Buffer *out, const int *shape, int rank);

// As in "a launch of 16 x 21".
void inputs_append_launch(Buffer *out, const LaunchInputs *inputs);

static inline size_t array_bytes(const LaunchArray *array) {
    return array->length * array->element.size;
}

size_t array_cell_count(const LaunchArray *array);
bool array_has_floats(const LaunchArray *array);

// Where an array starts in the results of a launch, which hold all its arrays in a row.
size_t results_offset(const LaunchInputs *inputs, size_t array);

static inline size_t results_bytes(const LaunchInputs *inputs) {
    return results_offset(inputs, inputs->array_count);
}

// If not, appends the first number that is not finite to `remark`.
bool results_are_finite(const LaunchInputs *inputs, const uint8_t *results, Buffer *remark);
