#include "compiler/adjoint/check.h"

#include "compiler/adjoint/flow.h"

#include <stdarg.h>
#include <stdio.h>

// How many earlier steps at one place, and how many steps of a loop, are compared with a step.
enum { PLACE_SLOTS = 4096, MOST_AT_ONE_PLACE = 32, MOST_IN_LOOP = 4096 };

typedef struct Visit Visit;

// The loads, stores and changes so far, by their place, the latest first.
struct Visit {
    const Step *step;
    const Visit *earlier;
};

typedef struct {
    const Program *program;
    const Visit **visits;
    Diagnostic *warnings;
    size_t capacity;
    size_t count;
} Check;

__attribute__((format(printf, 3, 4))) static void warn(Check *check, const Step *step,
                                                       const char *format, ...) {
    const char *file_name = step->source->path ? step->source->path : step->source->name;
    for (size_t i = 0; i < check->count; i++) {
        if (check->warnings[i].line == step->line && check->warnings[i].file_name == file_name) {
            return;
        }
    }
    if (check->count == check->capacity) {
        return;
    }
    Diagnostic *warning = &check->warnings[check->count++];
    Str line = source_line(step->source, step->line);
    *warning = (Diagnostic){.kind = DIAGNOSTIC_WARNING,
                            .file_name = file_name,
                            .line = step->line,
                            .column = 1 + (uint32_t)strspn(line.data, " \t"),
                            .source_line = line};
    int length = snprintf(warning->message, sizeof warning->message, "Warp's gradient is wrong: ");
    va_list details;
    va_start(details, format);
    vsnprintf(warning->message + length, sizeof warning->message - (size_t)length, format, details);
    va_end(details);
}

// The outermost loop of the function that is around `inner` but not around `other`, or NULL.
static const Region *loop_apart(const Region *inner, const Region *other) {
    const Region *loop = NULL;
    for (; inner->kind != REGION_FUNCTION && !region_is_within(other, inner);
         inner = inner->parent) {
        loop = inner->kind == REGION_LOOP ? inner : loop;
    }
    return loop;
}

// A call's adjoint gets its arguments only when the replay is over.
static bool is_read_late(const Step *step, size_t input) {
    bool is_argument = step->flags == CALL_NO_NAMESPACE && str_is(step->name, "copy");
    return is_argument ? flow_needed_by(step) != NULL
                       : flow_is_differentiated(step) && flow_adjoint_reads(step, input);
}

static bool is_local_load(const Step *step) {
    const Variable *array = step->kind == STEP_LOAD ? step->inputs.items[0] : NULL;
    return array && array->origin && str_starts_with(array->origin->name, STR("fixedarray"));
}

// `user` is the step whose adjoint depends on the value that `step` reads.
static void check_value(Check *check, const Step *step, const Variable *variable, const Step *user,
                        bool is_late) {
    const Step *change = variable->last_change;
    const Region *home = loop_apart(variable->region, step->region);
    const Region *loop = change ? loop_apart(change->region, variable->region) : NULL;
    if (home || (loop && step->position >= loop->first_step && user->position >= loop->end_step)) {
        warn(check, user,
             "it needs a value from the loop on line %u, which the backward pass does not run "
             "first. Move the loop into a @wp.func, or give it a constant range that is unrolled",
             (home ? home : loop)->line);
    } else if (loop && step->position >= loop->first_step &&
               (is_late || loop->is_reversed ||
                region_around(change->region, REGION_LOOP) != loop)) {
        warn(check, user,
             "it needs a value that the loop on line %u changes, and the backward pass does not "
             "keep each round's. Give the loop a constant range that is unrolled",
             loop->line);
    } else if (is_late && change && change->position > step->position) {
        warn(check, user, "it needs a value that line %u changes in place. Change a copy instead",
             change->line);
    } else if (variable->origin && is_local_load(variable->origin)) {
        warn(check, user,
             "it needs an element of a local array, which the backward pass does not fill. Use a "
             "vector instead");
    } else if (variable->origin && variable->origin->kind == STEP_ACCUMULATE) {
        warn(check, user,
             "it needs the result of the atomic operation on line %u, which the backward pass "
             "leaves out",
             variable->origin->line);
    }
}

static void check_values(Check *check, const Step *step) {
    bool is_differentiated = flow_is_differentiated(step);
    const Step *user = flow_needed_by(step);
    for (size_t i = step->kind == STEP_RESULT || step->kind == STEP_CHANGE; i < step->inputs.count;
         i++) {
        const Variable *input = step->inputs.items[i];
        bool is_late = is_read_late(step, i);
        bool is_lost = is_differentiated && input->is_active && input->origin &&
                       (input->origin->kind == STEP_ACCUMULATE ||
                        (loop_apart(input->region, step->region) && step->kind != STEP_RESULT));
        if (is_late || is_lost || user) {
            check_value(check, step, input, (is_late && is_differentiated) || is_lost ? step : user,
                        is_late);
        }
    }
    user = is_differentiated ? step : user;
    for (const Region *region = step->region; user && region; region = region->parent) {
        const Step *change = region->control ? region->control->last_change : NULL;
        // The backward pass tests a condition before it goes into the loops of the branch.
        bool is_branch = region->kind == REGION_BRANCH;
        if (region->control && !(is_branch && change && region_is_within(change->region, region))) {
            Step test = {.region = region, .position = region->first_step};
            check_value(check, &test, region->control, user, is_branch);
        }
    }
}

static void check_function(Check *check, const Step *step) {
    Str name = step->name;
    Variable **inputs = step->inputs.items;
    if (str_is(name, "store")) {
        warn(check, step, "it is lost in this assignment to a part. Assign the whole value");
    } else if (str_is(name, "tuple")) {
        warn(check, step, "it is lost in a tuple. Give each value a name of its own");
    } else if (step->flags & CALL_NO_ADJOINT &&
               !str_is_listed(name, " load extract indexref tile_view ")) {
        warn(check, step, "wp.%.*s has no adjoint here", STR_ARGS(name));
    } else if (str_is(name, "mod") && inputs[1]->is_active) {
        warn(check, step, "it does not reach the divisor of '%%'");
    } else if (str_is(name, "eig3")) {
        warn(check, step,
             "that of wp.eig3 holds only if the matrix is symmetric and its eigenvalues differ");
    }
}

// Whether a thread that takes the later step is sure to have taken the earlier, or the other way.
static bool go_together(const Step *earlier, const Step *later) {
    const Region *first = region_around(earlier->region, REGION_BRANCH);
    const Region *second = region_around(later->region, REGION_BRANCH);
    bool may_leave = false;
    for (const Region *region = earlier->region; region && !region_is_within(later->region, region);
         region = region->parent) {
        may_leave |= region->is_left && region->kind == REGION_BRANCH;
    }
    return !may_leave && (region_is_within(first, second) || region_is_within(second, first));
}

static const Variable *written_value(const Step *step) {
    return step->inputs.items[step->inputs.count - 1];
}

static void check_pair(Check *check, const Step *earlier, const Step *step) {
    const Step *user = earlier->kind == STEP_LOAD ? earlier->outputs.items[0]->wanted_by : NULL;
    if (step->kind == STEP_CHANGE) {
        if (written_value(earlier)->is_active && step->inputs.items[0]->is_useful) {
            warn(check, step, "it still reaches what line %u put in this component", earlier->line);
        }
    } else if (user) {
        warn(check, step,
             "this overwrites what line %u read, and the backward pass reads it again. Write to "
             "another array",
             earlier->line);
    } else if (step->kind == STEP_STORE && !check->program->target->stores_clear_adjoints &&
               flow_is_differentiated(earlier)) {
        warn(check, step,
             "this overwrites what line %u used, and Warp %s keeps its gradient. Write to another "
             "array",
             earlier->line, check->program->target->version);
    }
}

// Whether the component was active when its vector was made.
static bool was_active(const Step *assignment) {
    const Variable *owner = assignment->inputs.items[0];
    const Step *origin = owner->origin;
    if (!origin) {
        return false;
    }
    Variables parts = origin->inputs;
    const Constant *index = assignment->inputs.items[1]->constant;
    bool is_by_parts =
        str_is_listed(origin->name, " vec_t quat_t mat_t transform_t ") && parts.count > 1;
    if (is_by_parts && index && assignment->inputs.count == 3 && parts.count == owner->type.rows) {
        uint64_t position = (uint64_t)number_integer(index->number);
        return position < parts.count && parts.items[position]->is_active;
    }
    if (is_by_parts && parts.count == 2 && owner->type.kind == TYPE_TRANSFORM &&
        assignment->inputs.count == 2) {
        return parts.items[str_is(assignment->name, "transform_set_rotation")]->is_active;
    }
    bool is_active = true;
    for (size_t i = 0; i < parts.count && is_by_parts; i++) {
        is_active &= parts.items[i]->is_active;
    }
    return is_active && flow_is_differentiated(origin);
}

static void check_place(Check *check, const Step *step) {
    bool replaces_part =
        str_is(step->name, "assign_inplace") || str_starts_with(step->name, STR("transform_set_"));
    if (replaces_part && was_active(step)) {
        warn(check, step, "it still reaches the component that this replaces. Build a new value");
    }
    const Visit **latest = &check->visits[step->place % PLACE_SLOTS];
    bool overwrites = step->kind == STEP_CHANGE ? replaces_part : step->kind != STEP_LOAD;
    const Visit *visit = overwrites ? *latest : NULL;
    for (size_t i = 0; visit && i < MOST_AT_ONE_PLACE; i++, visit = visit->earlier) {
        if (visit->step->place == step->place && go_together(visit->step, step)) {
            check_pair(check, visit->step, step);
        }
    }
    Visit *added = ARENA_NEW(check->program->arena, Visit);
    *added = (Visit){step, *latest};
    *latest = added;
}

static bool commits_gradient(const Step *step) {
    return (step->kind == STEP_STORE || step->kind == STEP_ACCUMULATE ||
            step->kind == STEP_CHANGE) &&
           flow_is_differentiated(step);
}

// The backward pass jumps before it has gone back through the round. In a loop that it reverses,
// it also starts with rounds that never ran.
static void check_jump(Check *check, const Step *jump) {
    const Region *loop = region_around(jump->region, REGION_LOOP);
    if (!loop || !region_is_within(loop, region_around(jump->region, REGION_FUNCTION))) {
        return;
    }
    bool is_wrong = false;
    const Step *step = jump;
    for (size_t i = 0; step && step->position >= loop->first_step && i < MOST_IN_LOOP; i++) {
        is_wrong |= commits_gradient(step) && go_together(step, jump) &&
                    !(jump->kind == STEP_RETURN && step->region == jump->region);
        step = step->previous;
    }
    step = loop->is_reversed && jump->kind != STEP_CONTINUE ? jump : NULL;
    for (size_t i = 0; step && step->position < loop->end_step && i < MOST_IN_LOOP; i++) {
        is_wrong |= commits_gradient(step);
        step = step->next;
    }
    if (is_wrong) {
        warn(check, jump,
             "the backward pass cannot follow this jump in the loop on line %u. Use an `if` "
             "around the work instead",
             loop->line);
    }
}

// The loop in whose rounds the value builds up, if the backward pass takes those in forward order.
static const Region *building_loop(const Variable *variable, const Step *step, size_t depth) {
    const Step *change = variable->last_change;
    const Region *loop = change ? loop_apart(change->region, variable->region) : NULL;
    if (loop) {
        return variable->is_active && !loop->is_reversed && region_is_within(step->region, loop)
                   ? loop
                   : NULL;
    }
    const Step *origin = variable->origin;
    bool is_sum = origin && depth > 0 && str_is_listed(origin->name, " add sub copy ");
    for (size_t i = 0; is_sum && !loop && i < origin->inputs.count; i++) {
        loop = building_loop(origin->inputs.items[i], step, depth - 1);
    }
    return loop;
}

// The order of the rounds does not matter to a plain sum, but it does to anything else.
static void check_order(Check *check, const Step *step) {
    enum { DEPTH_OF_SUMS = 4 };
    bool is_sum = step->kind == STEP_CHANGE || step->kind == STEP_RESULT ||
                  str_is_listed(step->name, " add sub copy where ");
    for (size_t i = 0; !is_sum && i < step->inputs.count; i++) {
        const Region *loop = building_loop(step->inputs.items[i], step, DEPTH_OF_SUMS);
        if (loop) {
            warn(check, step,
                 "it depends on the order of the rounds of the loop on line %u, which the backward "
                 "pass does not reverse. Use `for` with `range`",
                 loop->line);
        }
    }
}

static void check_step(Check *check, const Step *step) {
    if (step->kind >= STEP_BREAK) {
        check_jump(check, step);
        return;
    }
    if (flow_is_differentiated(step)) {
        check_function(check, step);
    }
    check_values(check, step);
    if (flow_is_differentiated(step)) {
        check_order(check, step);
    }
    if (step->place) {
        check_place(check, step);
    }
}

size_t adjoint_check(const Program *program, Diagnostic *warnings, size_t capacity) {
    Check check = {program, ARENA_ARRAY(program->arena, const Visit *, PLACE_SLOTS), warnings,
                   capacity, 0};
    // The kernels share an allowance, since each would otherwise go through the same functions.
    enum { ALLOWANCE = 1 << 21 };
    size_t effort = 0;
    for (size_t i = 0; i < program->kernels.count; i++) {
        const Instance *kernel = program->kernels.items[i];
        if (kernel->has_adjoint) {
            Trace trace =
                trace_kernel(program, kernel, effort < ALLOWANCE ? (ALLOWANCE - effort) / 2 : 0);
            effort += trace.effort;
            flow_analyse(&trace);
            for (const Step *step = trace.first; step; step = step->next) {
                check_step(&check, step);
            }
        }
    }
    return check.count;
}
