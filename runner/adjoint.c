#include "runner/adjoint.h"

#include "runner/cell.h"

static Str adjoint_name(Arena *arena, Str name) {
    Str prefix = STR("adj_");
    char *text = arena_take(arena, prefix.length + name.length);
    memcpy(text, prefix.data, prefix.length);
    memcpy(text + prefix.length, name.data, name.length);
    return (Str){text, prefix.length + name.length};
}

LaunchInputs adjoint_inputs(Arena *arena, const LaunchInputs *forward) {
    LaunchInputs backward = *forward;
    backward.arguments = ARENA_ARRAY(arena, LaunchArgument, 2 * forward->argument_count);
    for (size_t i = 0; i < forward->argument_count; i++) {
        LaunchArgument argument = backward.arguments[i] = forward->arguments[i];
        argument.name = adjoint_name(arena, argument.name);
        argument.bytes = arena_zeroed(arena, argument.layout.size);
        backward.arguments[backward.argument_count++] = argument;
    }
    backward.arrays = ARENA_ARRAY(arena, LaunchArray, 2 * forward->array_count);
    for (size_t i = 0; i < forward->array_count; i++) {
        LaunchArray array = backward.arrays[i] = forward->arrays[i];
        if (array_has_floats(&array)) {
            array.name = adjoint_name(arena, array.name);
            array.argument += forward->argument_count;
            array.bytes = arena_zeroed(arena, array_bytes(&array));
            backward.arrays[backward.array_count++] = array;
        }
    }
    return backward;
}

void adjoint_fill(const LaunchInputs *backward, Random random) {
    enum { STEPS = 1 << 20 };
    for (size_t i = 0; i < backward->array_count; i++) {
        const LaunchArray *array = &backward->arrays[i];
        bool is_gradient = array->argument >= backward->argument_count / 2;
        FOR_EACH_CELL(cell, &array->element, is_gradient ? array->length : 0) {
            if (cell_is_float(&cell)) {
                cell_write(&cell, array->bytes,
                           random_between(&random, -STEPS, STEPS) / (double)STEPS);
            }
        }
    }
}

LaunchArray *adjoint_gradient_of(const LaunchInputs *backward, const LaunchArray *array) {
    for (size_t i = 0; i < backward->array_count; i++) {
        LaunchArray *other = &backward->arrays[i];
        if (other->argument == array->argument + backward->argument_count / 2 &&
            other->handle_offset == array->handle_offset) {
            return other;
        }
    }
    return NULL;
}
