// Turns a Launch into the bytes of one set of arguments.
#include "launch/plan.h"

_Static_assert((int)LAUNCH_BOOL == (int)SCALAR_BOOL && (int)LAUNCH_FLOAT64 == (int)SCALAR_FLOAT64,
               "a Scalar is a LaunchScalar");

typedef struct {
    Arena *arena;
    Extents extents;
    bool corners;
    Random random;
    LaunchInputs inputs;
} Draw;

static Str path_to(Arena *arena, Str parent, Str field) {
    char *path = arena_zeroed(arena, parent.length + field.length + 2);
    memcpy(path, parent.data, parent.length);
    path[parent.length] = '.';
    memcpy(path + parent.length + 1, field.data, field.length);
    return (Str){path, parent.length + 1 + field.length};
}

static size_t count_inputs(const Input *input) {
    size_t count = 1;
    for (size_t i = 0; i < input->field_count; i++) {
        count += count_inputs(&input->fields[i]);
    }
    return count;
}

// Returns the place of the next column.
static LaunchColumn *add_columns(Arena *arena, const Input *input, Str path, size_t offset,
                                 LaunchColumn *next) {
    if (input->type.kind != TYPE_STRUCT) {
        *next++ = (LaunchColumn){path, input->type.scalar, offset, input_scalar_count(input)};
    }
    for (size_t i = 0; i < input->field_count; i++) {
        const Input *field = &input->fields[i];
        if (!type_is_array(field->type)) {
            next = add_columns(arena, field, path_to(arena, path, field->name),
                               offset + field->offset, next);
        }
    }
    return next;
}

static LaunchLayout layout_of(Arena *arena, const Input *input) {
    LaunchColumn *columns = ARENA_ARRAY(arena, LaunchColumn, count_inputs(input));
    LaunchColumn *end = add_columns(arena, input, STR(""), 0, columns);
    return (LaunchLayout){input->size, columns, (size_t)(end - columns)};
}

static uint8_t *draw_values(Draw *draw, const Input *input, size_t count) {
    uint8_t *bytes = arena_zeroed(draw->arena, input->size * count);
    values_fill(input, &draw->extents, draw->corners, &draw->random, bytes, count);
    return bytes;
}

static LaunchArray plan_array(const Draw *draw, const Input *input, Str name) {
    LaunchArray array = {.name = name,
                         .rank = input->type.dimensions,
                         .element = layout_of(draw->arena, input),
                         .length = 1};
    for (int axis = 0; axis < array.rank; axis++) {
        array.shape[axis] = (int)amount_value(&input->shape[axis], &draw->extents);
        array.length *= (size_t)array.shape[axis];
    }
    return array;
}

static void draw_arrays(Draw *draw, const Input *input, Str name, size_t offset) {
    if (!type_is_array(input->type)) {
        for (size_t i = 0; i < input->field_count; i++) {
            const Input *field = &input->fields[i];
            draw_arrays(draw, field, path_to(draw->arena, name, field->name),
                        offset + field->offset);
        }
        return;
    }
    LaunchArray array = plan_array(draw, input, name);
    array.argument = draw->inputs.argument_count;
    array.handle_offset = offset;
    array.bytes = draw_values(draw, input, array.length);
    draw->inputs.arrays[draw->inputs.array_count++] = array;
}

static void draw_argument(Draw *draw, const Input *input) {
    LaunchArgument argument = {.name = input->name};
    if (type_is_array(input->type)) {
        argument.layout.size = LAUNCH_ARRAY_HANDLE_BYTES;
        argument.bytes = arena_zeroed(draw->arena, LAUNCH_ARRAY_HANDLE_BYTES);
    } else {
        argument.layout = layout_of(draw->arena, input);
        argument.bytes = draw_values(draw, input, 1);
    }
    draw_arrays(draw, input, input->name, 0);
    draw->inputs.arguments[draw->inputs.argument_count++] = argument;
}

static LaunchStep size_step(const PlannedStep *planned, const Extents *extents) {
    LaunchStep step = {.kernel = planned->kernel,
                       .kernel_number = planned->kernel_number,
                       .axes = planned->axes,
                       .is_tiled = planned->is_tiled,
                       .arguments = planned->arguments,
                       .argument_count = planned->argument_count};
    for (int axis = 0; axis < step.axes; axis++) {
        step.size[axis] = (int)amount_value(&planned->size[axis], extents);
    }
    return step;
}

static void set_size(LaunchInputs *inputs, LaunchStep step) {
    inputs->axes = step.axes;
    inputs->is_tiled = step.is_tiled;
    memcpy(inputs->size, step.size, sizeof step.size);
}

static void draw_program(Draw *draw, const Launch *launch) {
    LaunchStep *steps = ARENA_ARRAY(draw->arena, LaunchStep, launch->step_count);
    for (size_t i = 0; i < launch->step_count; i++) {
        steps[i] = size_step(&launch->steps[i], &draw->extents);
        draw->inputs.is_tiled |= steps[i].is_tiled;
    }
    LaunchArray *temporaries = ARENA_ARRAY(draw->arena, LaunchArray, launch->temporary_count);
    for (size_t i = 0; i < launch->temporary_count; i++) {
        const Input *input = &launch->temporaries[i];
        temporaries[i] = plan_array(draw, input, input->name);
        temporaries[i].bytes = arena_zeroed(draw->arena, input->size * temporaries[i].length);
    }
    draw->inputs.steps = steps;
    draw->inputs.step_count = launch->step_count;
    draw->inputs.temporaries = temporaries;
    draw->inputs.temporary_count = launch->temporary_count;
}

LaunchInputs launch_draw(Arena *arena, const Launch *launch, LaunchStyle style, uint64_t seed) {
    return launch_redraw(arena, launch, style, seed, 0);
}

LaunchInputs launch_redraw(Arena *arena, const Launch *launch, LaunchStyle style, uint64_t seed,
                           uint64_t variant) {
    Draw draw = {
        .arena = arena, .corners = style == LAUNCH_CORNERS, .random = random_seeded(seed, style)};
    draw.extents = extents_choose(launch, style, &draw.random);
    draw.random.state += random_mix(variant);
    draw.inputs = (LaunchInputs){
        .block = launch->block,
        .extents = memcpy(ARENA_NEW(arena, Extents), &draw.extents, sizeof draw.extents),
        .arguments = ARENA_ARRAY(arena, LaunchArgument, launch->argument_count),
        .arrays = ARENA_ARRAY(arena, LaunchArray, plan_cost(launch, &draw.extents).arrays),
    };
    for (size_t i = 0; i < launch->extent_count; i++) {
        draw.inputs.is_stretched |= draw.extents.of[i] > launch->extents[i].most;
    }
    if (launch->is_program) {
        draw_program(&draw, launch);
    } else {
        set_size(&draw.inputs, size_step(launch->steps, &draw.extents));
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        draw_argument(&draw, &launch->arguments[i]);
    }
    return draw.inputs;
}

static bool has_same_shape(const Input *input, const Input *other, const Extents *extents) {
    bool is_same = str_equal(input->name, other->name) && input->size == other->size &&
                   input->type.dimensions == other->type.dimensions;
    for (int axis = 0; is_same && axis < input->type.dimensions; axis++) {
        is_same = amount_value(&input->shape[axis], extents) ==
                  amount_value(&other->shape[axis], extents);
    }
    return is_same;
}

bool launch_resize(const Launch *launch, const Launch *other, LaunchInputs *inputs) {
    Extents extents;
    memcpy(&extents, inputs->extents, sizeof extents);
    bool is_same = !launch->is_program && !other->is_program &&
                   launch->extent_count == other->extent_count &&
                   launch->argument_count == other->argument_count;
    for (size_t i = 0; is_same && i < launch->extent_count; i++) {
        is_same = str_equal(launch->extents[i].name, other->extents[i].name);
    }
    for (size_t i = 0; is_same && i < launch->argument_count; i++) {
        is_same = has_same_shape(&launch->arguments[i], &other->arguments[i], &extents);
    }
    if (!is_same || !cost_is_allowed(plan_cost(launch, &extents))) {
        return false;
    }
    set_size(inputs, size_step(launch->steps, &extents));
    return true;
}
