#include "runner/slopes.h"

#include <float.h>
#include <math.h>

enum { LONG_AHEAD, LONG_BEHIND, SHORT_AHEAD, SHORT_BEHIND };
enum { STEP_RATIO = 4, ROTATION_LENGTH = 4, TRANSFORM_LENGTH = 7 };

static bool has_halves(const LaunchInputs *inputs) {
    bool found = false;
    for (const LaunchArray *array = inputs->arrays; array < inputs->arrays + inputs->array_count;
         array++) {
        for (size_t i = 0; i < array->element.column_count; i++) {
            found |= array->element.columns[i].scalar == LAUNCH_FLOAT16;
        }
    }
    return found;
}

// Warp's adjoints take a quaternion to be of unit length, so one moves along the unit sphere.
// `last` is its last component, and `direction` points at that component's.
static void keep_unit_length(Cell last, const uint8_t *bytes, double *direction) {
    double parts[ROTATION_LENGTH];
    double squares = 0;
    double outward = 0;
    for (int i = 0; i < ROTATION_LENGTH; i++, last.offset -= number_size(last.scalar)) {
        parts[i] = cell_float(&last, bytes);
        squares += parts[i] * parts[i];
        outward += parts[i] * direction[-i];
    }
    for (int i = 0; i < ROTATION_LENGTH && fabs(squares - 1) < 1e-2; i++) {
        direction[-i] -= outward * parts[i];
    }
}

static const double *draw_direction(Arena *arena, const LaunchArray *array, Random *random) {
    double *direction = ARENA_ARRAY(arena, double, array_cell_count(array));
    FOR_EACH_CELL(cell, &array->element, array->length) {
        direction[cell.index] = random_between(random, 2, 8) / 8.0;
        direction[cell.index] *= random_percent(random, 50) ? 1 : -1;
        size_t count = array->element.columns[cell.column].count;
        if (cell_is_float(&cell) && cell.component + 1 == count &&
            (count == ROTATION_LENGTH || count == TRANSFORM_LENGTH)) {
            keep_unit_length(cell, array->bytes, &direction[cell.index]);
        }
    }
    return direction;
}

static const LaunchInputs *step_along(Arena *arena, const LaunchInputs *inputs, size_t moved,
                                      const double *direction, double step) {
    LaunchInputs *stepped = ARENA_NEW(arena, LaunchInputs);
    *stepped = *inputs;
    size_t size = inputs->array_count * sizeof(LaunchArray);
    stepped->arrays = memcpy(arena_take(arena, size), inputs->arrays, size);
    LaunchArray *array = &stepped->arrays[moved];
    array->bytes = memcpy(arena_take(arena, array_bytes(array)), array->bytes, array_bytes(array));
    FOR_EACH_CELL(cell, &array->element, array->length) {
        if (cell_is_float(&cell)) {
            double start = cell_float(&cell, array->bytes);
            cell_write(&cell, array->bytes, start + step * direction[cell.index]);
        }
    }
    return stepped;
}

Slopes slopes_plan(Arena *arena, const Run *centre, size_t moved, Run *runs, Random *random) {
    bool is_coarse = has_halves(centre->inputs);
    Slopes slopes = {centre, runs, moved, is_coarse ? 0x1p-3 : 0x1p-8, is_coarse ? 0.04 : 0.01};
    const double *direction = draw_direction(arena, &centre->inputs->arrays[moved], random);
    for (int i = 0; i < SLOPES_RUNS; i++) {
        double step = slopes.long_step / (i < SHORT_AHEAD ? 1 : STEP_RATIO) * (i % 2 ? -1 : 1);
        runs[i].ignores_races = true;
        runs[i].inputs = step_along(arena, centre->inputs, moved, direction, step);
    }
    return slopes;
}

double slopes_direction(const Slopes *slopes, const Cell *cell) {
    const uint8_t *ahead = slopes->runs[SHORT_AHEAD].inputs->arrays[slopes->moved].bytes;
    const uint8_t *behind = slopes->runs[SHORT_BEHIND].inputs->arrays[slopes->moved].bytes;
    return (cell_float(cell, ahead) - cell_float(cell, behind)) * STEP_RATIO /
           (2 * slopes->long_step);
}

static bool is_written(const Run *run, size_t array, const Cell *cell) {
    return !cell_equal(cell, run->results + results_offset(run->inputs, array),
                       run->inputs->arrays[array].bytes);
}

Slope slopes_at(const Slopes *slopes, size_t array, const Cell *cell) {
    if (!cell_is_float(cell) || !is_written(slopes->centre, array, cell)) {
        return (Slope){0};
    }
    size_t offset = results_offset(slopes->centre->inputs, array);
    double centre = cell_float(cell, slopes->centre->results + offset);
    double rises[SLOPES_RUNS];
    for (int i = 0; i < SLOPES_RUNS; i++) {
        rises[i] = cell_float(cell, slopes->runs[i].results + offset) - centre;
    }
    double long_span = 2 * slopes->long_step;
    double short_span = long_span / STEP_RATIO;
    double value = (rises[SHORT_AHEAD] - rises[SHORT_BEHIND]) / short_span;
    double disagreement = fabs((rises[LONG_AHEAD] - rises[LONG_BEHIND]) / long_span - value);

    // A curve bends less over a shorter step. A kink bends as much.
    double kink = fabs((rises[SHORT_AHEAD] + rises[SHORT_BEHIND]) / short_span -
                       (rises[LONG_AHEAD] + rises[LONG_BEHIND]) / long_span / STEP_RATIO);
    double rounding = fabs(centre) * (cell->scalar == LAUNCH_FLOAT16 ? 0x1p-11 : FLT_EPSILON / 2);
    return (Slope){.is_known = disagreement + kink <= slopes->tolerance * fabs(value),
                   .value = value,
                   .error = disagreement + kink + rounding / short_span};
}
