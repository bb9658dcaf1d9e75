#include "launch/plan.h"

#include <math.h>

enum { HANDLE_ALIGNMENT = 8 };

Input *plan_add_inputs(Launch *launch, Arena *arena, size_t count, int depth, Error *error) {
    launch->input_count += count;
    if (launch->input_count > LAUNCH_MAX_VALUES) {
        error_set(error, "it has more than %d arguments and fields", LAUNCH_MAX_VALUES);
        return NULL;
    }
    if (depth > LAUNCH_MAX_DEPTH) {
        error_set(error, "its structs are nested more than %d deep", LAUNCH_MAX_DEPTH);
        return NULL;
    }
    return ARENA_ARRAY(arena, Input, count);
}

double amount_value(const Amount *amount, const Extents *extents) {
    double product = amount->factor_count > 0 ? fmax(amount->multiple, 1) : 0;
    for (size_t i = 0; i < amount->factor_count; i++) {
        product *= extents->of[amount->factors[i]];
    }
    return product + amount->number;
}

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Warp's vectors and structs are laid out by C's rules, with no alignment of their own.
static void lay_out(Input *input) {
    if (input->type.kind != TYPE_STRUCT) {
        input->alignment = scalar_size(input->type.scalar);
        input->size = input->alignment * input_scalar_count(input);
        return;
    }
    input->alignment = 1;
    for (size_t i = 0; i < input->field_count; i++) {
        Input *field = &input->fields[i];
        lay_out(field);
        bool is_array = type_is_array(field->type);
        size_t alignment = is_array ? HANDLE_ALIGNMENT : field->alignment;
        field->offset = round_up(input->size, alignment);
        input->size = field->offset + (is_array ? LAUNCH_ARRAY_HANDLE_BYTES : field->size);
        input->alignment = alignment > input->alignment ? alignment : input->alignment;
    }
    input->size = input->field_count > 0 ? round_up(input->size, input->alignment) : 1;
}

static bool is_count(const Amount *amount, const Extents *least) {
    return amount->number == floor(amount->number) && amount_value(amount, least) >= 1;
}

static bool has_square_end(const Input *input) {
    const Amount *last = &input->shape[input->type.dimensions - 1];
    return last[0].number == last[-1].number && last[0].multiple == last[-1].multiple &&
           last[0].factor_count == last[-1].factor_count &&
           memcmp(last[0].factors, last[-1].factors, sizeof last->factors) == 0;
}

static bool check_input(const Input *input, const Extents *least, bool in_array, Error *error) {
    if (in_array && type_is_array(input->type)) {
        return error_set(error, "`%.*s` is an array inside the elements of an array",
                         STR_ARGS(input->name));
    }
    for (int axis = 0; axis < input->type.dimensions; axis++) {
        if (!is_count(&input->shape[axis], least)) {
            return error_set(error, "the shape of `%.*s` must be whole numbers from 1",
                             STR_ARGS(input->name));
        }
    }
    bool is_matrix = input->form == STRUCTURE_SYMMETRIC || input->form == STRUCTURE_DEFINITE;
    if (is_matrix && input->type.kind == TYPE_SCALAR && !has_square_end(input)) {
        return error_set(error, "the last two extents of `%.*s` must be the same",
                         STR_ARGS(input->name));
    }
    if (amount_value(&input->low, least) > amount_value(&input->high, least)) {
        return error_set(error, "the range of `%.*s` is empty", STR_ARGS(input->name));
    }
    for (size_t i = 0; i < input->field_count; i++) {
        if (!check_input(&input->fields[i], least, in_array || type_is_array(input->type), error)) {
            return false;
        }
    }
    return true;
}

static double product_of(const Amount *amounts, int count, const Extents *extents) {
    double product = 1;
    for (int i = 0; i < count; i++) {
        product *= amount_value(&amounts[i], extents);
    }
    return product;
}

static void add_arrays(const Input *input, const Extents *extents, Cost *cost) {
    if (type_is_array(input->type)) {
        double length = product_of(input->shape, input->type.dimensions, extents);
        cost->longest_array = fmax(cost->longest_array, length);
        cost->bytes += length * (double)input->size;
        cost->arrays++;
    }
    for (size_t i = 0; i < input->field_count; i++) {
        add_arrays(&input->fields[i], extents, cost);
    }
}

Cost plan_cost(const Launch *launch, const Extents *extents) {
    Cost cost = {0};
    for (const PlannedStep *step = launch->steps; step < launch->steps + launch->step_count;
         step++) {
        double threads =
            product_of(step->size, step->axes, extents) * (step->is_tiled ? launch->block : 1);
        cost.threads = fmax(cost.threads, threads);
    }
    for (size_t i = 0; i < launch->temporary_count; i++) {
        add_arrays(&launch->temporaries[i], extents, &cost);
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        cost.bytes += (double)launch->arguments[i].size;
        add_arrays(&launch->arguments[i], extents, &cost);
    }
    return cost;
}

bool cost_is_allowed(Cost cost) {
    return cost.threads <= LAUNCH_MAX_THREADS && cost.bytes <= LAUNCH_MAX_BYTES;
}

Extents plan_least_extents(const Launch *launch) {
    Extents extents = {0};
    for (size_t i = 0; i < launch->extent_count; i++) {
        extents.of[i] = launch->extents[i].least;
    }
    return extents;
}

bool plan_finish(Launch *launch, Error *error) {
    Extents least = plan_least_extents(launch);
    for (const PlannedStep *step = launch->steps; step < launch->steps + launch->step_count;
         step++) {
        for (int axis = 0; axis < step->axes; axis++) {
            if (!is_count(&step->size[axis], &least)) {
                return error_set(error, "its size must be whole numbers from 1");
            }
        }
    }
    for (size_t i = 0; i < launch->argument_count + launch->temporary_count; i++) {
        Input *input = plan_input(launch, i);
        lay_out(input);
        if (!check_input(input, &least, false, error)) {
            return false;
        }
    }
    return cost_is_allowed(plan_cost(launch, &least)) ||
           error_set(error, "its smallest launch takes more than %d threads or %d MiB",
                     LAUNCH_MAX_THREADS, LAUNCH_MAX_BYTES >> 20);
}
