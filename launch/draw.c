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

static void draw_arrays(Draw *draw, const Input *input, Str name, size_t offset) {
    if (!type_is_array(input->type)) {
        for (size_t i = 0; i < input->field_count; i++) {
            const Input *field = &input->fields[i];
            draw_arrays(draw, field, path_to(draw->arena, name, field->name),
                        offset + field->offset);
        }
        return;
    }
    LaunchArray array = {.name = name,
                         .argument = draw->inputs.argument_count,
                         .handle_offset = offset,
                         .rank = input->type.dimensions,
                         .element = layout_of(draw->arena, input),
                         .length = 1};
    for (int axis = 0; axis < array.rank; axis++) {
        array.shape[axis] = (int)amount_value(&input->shape[axis], &draw->extents);
        array.length *= (size_t)array.shape[axis];
    }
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
        .axes = launch->axes,
        .block = launch->block,
        .arguments = ARENA_ARRAY(arena, LaunchArgument, launch->argument_count),
        .arrays = ARENA_ARRAY(arena, LaunchArray, plan_cost(launch, &draw.extents).arrays),
    };
    for (size_t i = 0; i < launch->extent_count; i++) {
        draw.inputs.is_stretched |= draw.extents.of[i] > launch->extents[i].most;
    }
    for (int axis = 0; axis < launch->axes; axis++) {
        draw.inputs.size[axis] = (int)amount_value(&launch->size[axis], &draw.extents);
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        draw_argument(&draw, &launch->arguments[i]);
    }
    return draw.inputs;
}
