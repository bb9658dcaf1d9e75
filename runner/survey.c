#include "runner/survey.h"

#include "common/memory.h"
#include "runner/adjoint.h"
#include "runner/cell.h"
#include "runner/tolerance.h"

// An argument such as a mode has one value in a launch, so more launches reach more branches. A
// kernel gets as many as are cheap at the size of its first.
static const struct {
    LaunchStyle style;
    size_t most_threads;
} PLAN[] = {
    {LAUNCH_SMALL, SIZE_MAX}, {LAUNCH_CORNERS, SIZE_MAX}, {LAUNCH_LARGE, SIZE_MAX},
    {LAUNCH_SMALL, 2048},     {LAUNCH_SMALL, 128},        {LAUNCH_CORNERS, 128},
    {LAUNCH_SMALL, 128},
};

enum { MOST_DRAWS = 6 };

// A launch past the record's stated sizes may be cubic. Steps, unlike seconds, do not depend on the
// machine's load.
static const uint64_t STRETCHED_STEPS = 20000000;

// How many times the tolerance a result may move before its inputs count as unstable.
static const double NUDGE_FACTOR = 100;
static const double ORDER_FACTOR = 10;

typedef enum { RUN_PLAIN, RUN_REVERSED, RUN_UP, RUN_DOWN, RUN_REDRAWN, RUN_COUNT } RunKind;

typedef enum { DRAW_STABLE, DRAW_UNSTABLE, DRAW_RACY, DRAW_TOO_LONG, DRAW_FAULTY } Outcome;

typedef struct {
    const Subject *subject;
    Arena scratch; // of one draw: all that its trial does not keep
    bool backward;
    bool follows_inputs;
    bool follows_order;
    Buffer remark; // why the last draw was not stable
} Survey;

static LaunchInputs draw(Survey *survey, LaunchStyle style, uint64_t seed, uint64_t variant) {
    const Subject *subject = survey->subject;
    Arena *arena = variant == 0 ? subject->arena : &survey->scratch;
    LaunchInputs inputs = launch_redraw(arena, subject->reference->launch, style, seed, variant);
    if (survey->backward) {
        inputs = adjoint_inputs(arena, &inputs);
        adjoint_fill(&inputs, random_seeded(seed, RUN_COUNT + variant));
    }
    return inputs;
}

// Whether two launches of one size leave different numbers where either has written.
static bool results_differ(const Run *a, const Run *b) {
    for (size_t i = 0; i < a->inputs->array_count; i++) {
        const LaunchArray *array = &a->inputs->arrays[i];
        const uint8_t *of_a = a->results + results_offset(a->inputs, i);
        const uint8_t *of_b = b->results + results_offset(a->inputs, i);
        FOR_EACH_CELL(cell, &array->element, array->length) {
            if (!cell_equal(&cell, of_a, of_b) &&
                (!cell_equal(&cell, of_a, array->bytes) ||
                 !cell_equal(&cell, of_b, b->inputs->arrays[i].bytes))) {
                return true;
            }
        }
    }
    return false;
}

// The contract promises nothing of a launch past its sizes, nor that gradients are finite.
static Outcome judge_failure(Survey *survey, const Job *job) {
    const Run *runs = job->runs;
    bool is_stretched = runs->inputs->is_stretched;
    if (!runs[RUN_REVERSED].results) {
        buffer_append_cstring(&survey->remark, job->grade.reason);
        return !is_stretched                             ? DRAW_FAULTY
               : job->grade.verdict == VERDICT_TIMED_OUT ? DRAW_TOO_LONG
                                                         : DRAW_UNSTABLE;
    }
    if (!results_are_finite(runs->inputs, runs[RUN_PLAIN].results, &survey->remark)) {
        return is_stretched || survey->backward ? DRAW_UNSTABLE : DRAW_FAULTY;
    }
    if (!runs[RUN_DOWN].results) {
        buffer_append_cstring(&survey->remark, job->grade.reason);
        return DRAW_UNSTABLE;
    }
    return DRAW_STABLE;
}

static Outcome judge_results(Survey *survey, const Run *runs, Trial *trial) {
    Buffer *remark = &survey->remark;
    Arena *arena = survey->subject->arena;
    size_t size = results_bytes(runs->inputs);
    *trial = tolerance_start(arena, runs->inputs,
                             memcpy(arena_take(arena, size), runs[RUN_PLAIN].results, size));
    if (!tolerance_cover(trial, runs[RUN_UP].results, NUDGE_FACTOR, remark) ||
        !tolerance_cover(trial, runs[RUN_DOWN].results, NUDGE_FACTOR, remark)) {
        BUFFER_LITERAL(remark, " when the inputs change by a millionth");
        return DRAW_UNSTABLE;
    }
    if (!tolerance_cover(trial, runs[RUN_REVERSED].results, ORDER_FACTOR, remark)) {
        BUFFER_LITERAL(remark, " when the threads run last to first");
        if (!launch_depends_on_order(survey->subject->reference->launch)) {
            return DRAW_RACY;
        }
        survey->follows_order = true;
    }
    survey->follows_inputs |= runs[RUN_REDRAWN].results && results_differ(runs, &runs[RUN_REDRAWN]);
    return DRAW_STABLE;
}

static bool try_draw(Survey *survey, LaunchStyle style, uint64_t seed, Trial *trial,
                     Outcome *outcome, Error *error) {
    Subject passing = *survey->subject;
    Arena *arena = passing.arena = &survey->scratch;
    arena_reset(arena);
    LaunchInputs inputs = draw(survey, style, seed, 0);
    LaunchInputs up = tolerance_nudge(arena, &inputs, random_seeded(seed, RUN_UP), 1);
    LaunchInputs down = tolerance_nudge(arena, &inputs, random_seeded(seed, RUN_UP), -1);
    LaunchInputs redrawn = survey->follows_inputs ? inputs : draw(survey, style, seed, 1);
    Run runs[RUN_COUNT] = {[RUN_PLAIN] = {.inputs = &inputs},
                           [RUN_REVERSED] = {.inputs = &inputs, .last_to_first = true},
                           [RUN_UP] = {.inputs = &up, .ignores_races = true},
                           [RUN_DOWN] = {.inputs = &down, .ignores_races = true},
                           [RUN_REDRAWN] = {.inputs = &redrawn}};
    Job job = {.runs = runs,
               .run_count = survey->follows_inputs ? RUN_REDRAWN : RUN_COUNT,
               .step_limit = inputs.is_stretched ? STRETCHED_STEPS : 0};
    if (!subject_run(&passing, survey->backward, &job, error)) {
        return false;
    }
    buffer_clear(&survey->remark);
    *outcome = judge_failure(survey, &job);
    *outcome = *outcome == DRAW_STABLE ? judge_results(survey, runs, trial) : *outcome;
    BUFFER_LITERAL(&survey->remark, " (in ");
    inputs_append_launch(&survey->remark, &inputs);
    buffer_printf(&survey->remark, ", %s inputs)",
                  style == LAUNCH_CORNERS ? "with zeros and range ends among the" : "with uniform");
    return true;
}

// Draws until the inputs are stable. A race counts only if it shows every time, since rounding can
// tip a comparison of sums.
static bool settle(Survey *survey, size_t slot, Outcome *outcome, Error *error) {
    Reference *reference = survey->subject->reference;
    Random seeds = random_seeded(reference->seed, slot);
    bool always_races = true;
    for (int i = 0; i < MOST_DRAWS; i++) {
        Trial *trial = &reference->trials[reference->trial_count];
        if (!try_draw(survey, PLAN[slot].style, random_next(&seeds), trial, outcome, error)) {
            return false;
        }
        if (*outcome != DRAW_UNSTABLE && *outcome != DRAW_RACY) {
            reference->trial_count += *outcome == DRAW_STABLE;
            return true;
        }
        always_races &= *outcome == DRAW_RACY;
    }
    *outcome = always_races ? DRAW_RACY : DRAW_UNSTABLE;
    return true;
}

// An array that no trial changes is an input, and an answer must leave it exactly as it is.
static bool protect_inputs(const Reference *reference) {
    bool writes = false;
    for (size_t array = 0; array < reference->trials->inputs.array_count; array++) {
        bool is_touched = false;
        for (size_t i = 0; i < reference->trial_count; i++) {
            const Trial *trial = &reference->trials[i];
            const LaunchArray *before = &trial->inputs.arrays[array];
            is_touched |= memcmp(trial->expected + results_offset(&trial->inputs, array),
                                 before->bytes, array_bytes(before)) != 0;
            writes |= trial_changes(trial, array);
        }
        for (size_t i = 0; !is_touched && i < reference->trial_count; i++) {
            reference->trials[i].allowances[array] = NULL;
        }
    }
    return writes;
}

static Str why_ungradable(const Survey *survey) {
    const Reference *reference = survey->subject->reference;
    if (reference->trial_count > 0 && !protect_inputs(reference)) {
        return survey->backward ? STR("its backward kernel changes no gradient")
                                : STR("it writes nothing");
    }
    if (reference->ungradable.length > 0) {
        return reference->ungradable;
    }
    return survey->follows_order     ? STR("its results depend on the order of its threads")
           : !survey->follows_inputs ? STR("its results do not depend on its inputs")
                                     : STR("");
}

// Corners lie on thresholds, so some kernels have no stable ones. Those are graded without.
static void note_outcome(const Survey *survey, LaunchStyle style, Outcome outcome) {
    const Subject *subject = survey->subject;
    Reference *reference = subject->reference;
    Str remark = buffer_text(&survey->remark);
    if (outcome == DRAW_FAULTY || (outcome == DRAW_RACY && style == LAUNCH_SMALL)) {
        reference->fault = reference->ungradable = subject_say(
            subject, "%s%.*s", outcome == DRAW_RACY ? "it has a race: " : "", STR_ARGS(remark));
    } else if (outcome != DRAW_STABLE && style != LAUNCH_CORNERS) {
        reference->ungradable =
            subject_say(subject, "no %s launch of it is stable: %.*s",
                        style == LAUNCH_LARGE ? "large" : "small", STR_ARGS(remark));
    }
}

static bool is_affordable(const Reference *reference, size_t slot) {
    return reference->trial_count == 0 ||
           parameters_thread_count(&reference->trials->inputs, reference->device) <=
               PLAN[slot].most_threads;
}

bool survey_run(const Subject *subject, Error *error) {
    Reference *reference = subject->reference;
    reference->trials = ARENA_ARRAY(subject->arena, Trial, COUNT_OF(PLAN));
    Survey survey = {.subject = subject, .backward = reference->purpose == RUNNER_BACKWARD};
    bool ran = true;
    for (size_t slot = 0; ran && slot < COUNT_OF(PLAN) && reference->fault.length == 0; slot++) {
        Outcome outcome = DRAW_STABLE;
        ran = !is_affordable(reference, slot) || settle(&survey, slot, &outcome, error);
        note_outcome(&survey, PLAN[slot].style, outcome);
    }
    if (ran && reference->fault.length == 0) {
        reference->ungradable = why_ungradable(&survey);
    }
    buffer_free(&survey.remark);
    arena_free(&survey.scratch);
    return ran;
}
