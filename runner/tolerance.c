#include "runner/tolerance.h"

#include "runner/cell.h"

#include <math.h>

static const double NUDGE = 1e-6;
static const double TOLERANCE = 1e-4;
static const double HALF_TOLERANCE = 1e-2;

// One run shows only part of what rounding can do.
static const double MARGIN = 4;

static uint8_t *nudged(Arena *arena, const LaunchLayout *layout, size_t length,
                       const uint8_t *bytes, Random *random, int sign) {
    uint8_t *copy = memcpy(arena_take(arena, layout->size * length), bytes, layout->size * length);
    FOR_EACH_CELL(cell, layout, length) {
        if (cell_is_float(&cell)) {
            double amount = random_between(random, 50, 150) / 100.0 * NUDGE;
            amount *= random_percent(random, 50) ? sign : -sign;
            cell_write(&cell, copy, cell_float(&cell, bytes) * (1 + amount));
        }
    }
    return copy;
}

LaunchInputs tolerance_nudge(Arena *arena, const LaunchInputs *inputs, Random random, int sign) {
    LaunchInputs copy = *inputs;
    copy.arguments = ARENA_ARRAY(arena, LaunchArgument, inputs->argument_count);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        LaunchArgument argument = inputs->arguments[i];
        argument.bytes = nudged(arena, &argument.layout, 1, argument.bytes, &random, sign);
        copy.arguments[i] = argument;
    }
    copy.arrays = ARENA_ARRAY(arena, LaunchArray, inputs->array_count);
    for (size_t i = 0; i < inputs->array_count; i++) {
        LaunchArray array = inputs->arrays[i];
        array.bytes = nudged(arena, &array.element, array.length, array.bytes, &random, sign);
        copy.arrays[i] = array;
    }
    return copy;
}

typedef struct {
    double exponents;
    size_t count;
} Magnitude;

// For each column, of the numbers that the kernel wrote. The mean of the exponents is not carried
// away by a few huge results, and the numbers that the array held before say nothing.
static const Magnitude *measure(Arena *arena, const LaunchArray *array, const uint8_t *expected) {
    Magnitude *magnitudes = ARENA_ARRAY(arena, Magnitude, array->element.column_count);
    FOR_EACH_CELL(cell, &array->element, array->length) {
        if (cell_is_float(&cell) && isnormal(cell_float(&cell, expected)) &&
            !cell_equal(&cell, expected, array->bytes)) {
            magnitudes[cell.column].exponents += ilogb(cell_float(&cell, expected)) + 0.5;
            magnitudes[cell.column].count++;
        }
    }
    return magnitudes;
}

static double *allow_by_size(Arena *arena, const LaunchArray *array, const uint8_t *expected) {
    const Magnitude *magnitudes = measure(arena, array, expected);
    double *allowances = ARENA_ARRAY(arena, double, array_cell_count(array));
    FOR_EACH_CELL(cell, &array->element, array->length) {
        if (cell_is_float(&cell)) {
            Magnitude of = magnitudes[cell.column];
            double typical = of.count > 0 ? exp2(of.exponents / (double)of.count) : 0;
            double tolerance = cell.scalar == LAUNCH_FLOAT16 ? HALF_TOLERANCE : TOLERANCE;
            allowances[cell.index] = tolerance * (fabs(cell_float(&cell, expected)) + typical);
        }
    }
    return allowances;
}

Trial tolerance_start(Arena *arena, const LaunchInputs *inputs, const uint8_t *expected) {
    Trial trial = {*inputs, expected, results_bytes(inputs),
                   (double **)arena_zeroed(arena, inputs->array_count * sizeof(double *))};
    for (size_t i = 0; i < inputs->array_count; i++) {
        if (array_has_floats(&inputs->arrays[i])) {
            trial.allowances[i] =
                allow_by_size(arena, &inputs->arrays[i], expected + results_offset(inputs, i));
        }
    }
    return trial;
}

static bool cover_cell(const Cell *cell, const uint8_t *expected, const uint8_t *actual,
                       double factor, double *allowances) {
    if (!cell_is_float(cell)) {
        return cell_equal(cell, expected, actual);
    }
    double change = fabs(cell_float(cell, actual) - cell_float(cell, expected));
    double allowance = allowances[cell->index];
    allowances[cell->index] = fmax(allowance, MARGIN * change);
    return change <= factor * allowance;
}

bool tolerance_cover(Trial *trial, const uint8_t *results, double factor, Buffer *difference) {
    for (size_t i = 0; i < trial->inputs.array_count; i++) {
        const LaunchArray *array = &trial->inputs.arrays[i];
        const uint8_t *expected = trial->expected + results_offset(&trial->inputs, i);
        const uint8_t *actual = results + results_offset(&trial->inputs, i);
        if (memcmp(expected, actual, array_bytes(array)) == 0) {
            continue;
        }
        FOR_EACH_CELL(cell, &array->element, array->length) {
            if (!cover_cell(&cell, expected, actual, factor, trial->allowances[i])) {
                cell_append_name(difference, array, &cell);
                BUFFER_LITERAL(difference, " is ");
                cell_append_value(difference, &cell, expected);
                BUFFER_LITERAL(difference, ", but ");
                cell_append_value(difference, &cell, actual);
                return false;
            }
        }
    }
    return true;
}
