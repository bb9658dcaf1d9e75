#include "runner/trial.h"

#include "runner/cell.h"

#include <math.h>

// Leaves `found` at the first cell that differs.
static bool array_differs(const Trial *trial, size_t index, const uint8_t *actual, Cell *found) {
    const LaunchArray *array = &trial->inputs.arrays[index];
    const uint8_t *expected = trial->expected + results_offset(&trial->inputs, index);
    const double *allowances = trial->allowances[index];
    if (memcmp(actual, expected, array_bytes(array)) == 0) {
        return false;
    }
    FOR_EACH_CELL(cell, &array->element, array->length) {
        bool is_close =
            allowances && cell_is_float(&cell) &&
            fabs(cell_float(&cell, actual) - cell_float(&cell, expected)) <= allowances[cell.index];
        if (!is_close && !cell_equal(&cell, actual, expected)) {
            *found = cell;
            return true;
        }
    }
    return false;
}

static void describe(Buffer *out, const LaunchArray *array, const Cell *cell, const uint8_t *actual,
                     const uint8_t *expected) {
    cell_append_name(out, array, cell);
    buffer_append_cstring(out, cell_equal(cell, actual, array->bytes) ? " is left at " : " is ");
    cell_append_value(out, cell, actual);
    bool stays = cell_equal(cell, expected, array->bytes);
    buffer_append_cstring(out, stays ? ", but should stay " : ", but should be ");
    cell_append_value(out, cell, expected);
}

bool trial_matches(const Trial *trial, const uint8_t *actual, Buffer *difference) {
    for (size_t i = 0; i < trial->inputs.array_count; i++) {
        size_t offset = results_offset(&trial->inputs, i);
        Cell cell;
        if (array_differs(trial, i, actual + offset, &cell)) {
            describe(difference, &trial->inputs.arrays[i], &cell, actual + offset,
                     trial->expected + offset);
            return false;
        }
    }
    return true;
}

bool trial_changes(const Trial *trial, size_t array) {
    Cell cell;
    return array_differs(trial, array, trial->inputs.arrays[array].bytes, &cell);
}
