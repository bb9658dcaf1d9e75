#include "runner/gradients.h"

#include "runner/adjoint.h"
#include "runner/cell.h"
#include "runner/slopes.h"

#include <math.h>

// A gradient is wrong if it is so for this many sets of inputs, and right for none.
enum { CONVINCING_SETS = 3, MOST_SETS = 6 };

typedef enum { FOUND_NOTHING, FOUND_RIGHT, FOUND_WRONG } Finding;

// The gradient of a weighted sum of the results, along one direction.
typedef struct {
    Slopes slopes;
    LaunchInputs backward;
    double expected;
    double signal; // the size that such a sum has
    double noise;
} Probe;

// The backward kernel starts from what the forward kernel left.
static void weigh(Arena *arena, Probe *probe, const Run *centre, Random *random) {
    const LaunchInputs *inputs = centre->inputs;
    probe->backward = adjoint_inputs(arena, inputs);
    for (size_t i = 0; i < inputs->array_count; i++) {
        LaunchArray *array = &probe->backward.arrays[i];
        array->bytes = centre->results + results_offset(inputs, i);
        const LaunchArray *gradient = adjoint_gradient_of(&probe->backward, array);
        FOR_EACH_CELL(cell, &array->element, gradient ? array->length : 0) {
            Slope slope = slopes_at(&probe->slopes, i, &cell);
            if (slope.is_known && gradient) {
                double size = random_between(random, 50, 150) / 100.0 / (1 + fabs(slope.value));
                cell_write(&cell, gradient->bytes, random_percent(random, 50) ? size : -size);
                double weight = cell_float(&cell, gradient->bytes);
                probe->expected += weight * slope.value;
                probe->signal = hypot(probe->signal, weight * slope.value);
                probe->noise = hypot(probe->noise, weight * slope.error);
            }
        }
    }
}

static Finding compare(const Probe *probe, const Run *run, double *actual) {
    const Slopes *slopes = &probe->slopes;
    const LaunchArray *array = &probe->backward.arrays[slopes->moved];
    size_t index = (size_t)(adjoint_gradient_of(&probe->backward, array) - probe->backward.arrays);
    const uint8_t *gradient = run->results + results_offset(&probe->backward, index);
    double terms = 0;
    *actual = 0;
    FOR_EACH_CELL(cell, &array->element, array->length) {
        if (cell_is_float(&cell)) {
            double term = cell_float(&cell, gradient) * slopes_direction(slopes, &cell);
            *actual += term;
            terms = hypot(terms, term);
        }
    }
    double allowed = 2 * slopes->tolerance * probe->signal + 4 * probe->noise +
                     slopes->tolerance / 100 * terms + 1e-5;
    if (!isfinite(*actual) || fabs(*actual - probe->expected) > allowed) {
        return FOUND_WRONG;
    }
    return allowed < probe->signal / 2 ? FOUND_RIGHT : FOUND_NOTHING;
}

typedef struct {
    const Subject *subject;
    Finding finding;
    Str remark;
} Set;

static void judge(Set *set, const Probe *probe, const Run *run, const Job *job) {
    double actual = 0;
    Finding finding = run->results ? compare(probe, run, &actual) : FOUND_WRONG;
    if (finding == FOUND_WRONG && set->finding != FOUND_WRONG) {
        Str name = probe->backward.arrays[probe->slopes.moved].name;
        set->remark =
            !run->results
                ? subject_say(set->subject, "the backward kernel fails: %s", job->grade.reason)
                : subject_say(set->subject,
                              "the gradient of %.*s gives a slope of %.4g, but finite "
                              "differences give %.4g",
                              STR_ARGS(name), actual, probe->expected);
    }
    set->finding = finding > set->finding ? finding : set->finding;
}

// Warp may leave the weights in the gradient of an array that is only written.
static bool is_mere_output(const Probe *probe, const Run *centre) {
    const LaunchArray *array = &centre->inputs->arrays[probe->slopes.moved];
    const uint8_t *after = centre->results + results_offset(centre->inputs, probe->slopes.moved);
    return probe->signal == 0 && memcmp(array->bytes, after, array_bytes(array)) != 0;
}

static bool check_set(Set *set, uint64_t seed, Error *error) {
    const Subject *subject = set->subject;
    Arena *arena = subject->arena;
    LaunchInputs inputs = launch_draw(arena, subject->reference->launch, LAUNCH_SMALL, seed);
    Random random = random_seeded(seed, 0);
    Run *forward_runs = ARENA_ARRAY(arena, Run, 1 + SLOPES_RUNS * inputs.array_count);
    Job forward = {.runs = forward_runs, .run_count = 1};
    forward_runs[0].inputs = &inputs;
    Probe *probes = ARENA_ARRAY(arena, Probe, inputs.array_count);
    size_t probe_count = 0;
    for (size_t i = 0; i < inputs.array_count; i++) {
        if (array_has_floats(&inputs.arrays[i])) {
            probes[probe_count++].slopes =
                slopes_plan(arena, forward_runs, i, forward_runs + forward.run_count, &random);
            forward.run_count += SLOPES_RUNS;
        }
    }
    if (probe_count == 0 || !subject_run(subject, false, &forward, error)) {
        return probe_count == 0;
    }

    Job backward = {.runs = ARENA_ARRAY(arena, Run, probe_count)};
    for (size_t i = 0; i < probe_count && forward.grade.verdict == VERDICT_CORRECT; i++) {
        Probe *probe = &probes[backward.run_count];
        *probe = (Probe){.slopes = probes[i].slopes};
        weigh(arena, probe, forward_runs, &random);
        backward.runs[backward.run_count].inputs = &probe->backward;
        backward.run_count += !is_mere_output(probe, forward_runs);
    }
    if (backward.run_count > 0 && !subject_run(subject, true, &backward, error)) {
        return false;
    }
    for (size_t i = 0; i < backward.run_count; i++) {
        judge(set, &probes[i], &backward.runs[i], &backward);
    }
    return true;
}

bool gradients_check(const Subject *subject, Error *error) {
    Reference *reference = subject->reference;
    Random seeds = random_seeded(~reference->seed, 0);
    int wrong_sets = 0;
    for (int i = 0; i < MOST_SETS && !reference->has_gradients; i++) {
        Set set = {.subject = subject};
        if (!check_set(&set, random_next(&seeds), error)) {
            return false;
        }
        wrong_sets += set.finding == FOUND_WRONG;
        reference->has_gradients = set.finding == FOUND_RIGHT || wrong_sets == CONVINCING_SETS;
        reference->gradient_fault = wrong_sets == CONVINCING_SETS ? set.remark : STR("");
        if (wrong_sets == 0 && i + 1 == CONVINCING_SETS) {
            break;
        }
    }
    return true;
}
