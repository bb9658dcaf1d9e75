#include "runner/steps.h"

#include "runner/cell.h"

static void add_array(StepView *view, LaunchArray array, size_t number) {
    array.argument = view->inputs.argument_count;
    view->array_numbers[view->inputs.array_count] = number;
    view->inputs.arrays[view->inputs.array_count++] = array;
}

static void add_argument(StepView *view, const LaunchInputs *program, size_t number) {
    for (size_t i = 0; i < program->array_count; i++) {
        if (program->arrays[i].argument == number) {
            add_array(view, program->arrays[i], i);
        }
    }
    view->inputs.arguments[view->inputs.argument_count++] = program->arguments[number];
}

static void add_temporary(Arena *arena, StepView *view, const LaunchInputs *program, size_t number,
                          bool is_gradient) {
    const LaunchArray *array = &program->temporaries[number];
    if (!is_gradient || array_has_floats(array)) {
        add_array(view, *array,
                  program->array_count + is_gradient * program->temporary_count + number);
    }
    view->inputs.arguments[view->inputs.argument_count++] =
        (LaunchArgument){.name = array->name,
                         .layout.size = LAUNCH_ARRAY_HANDLE_BYTES,
                         .bytes = arena_zeroed(arena, LAUNCH_ARRAY_HANDLE_BYTES)};
}

static size_t count_arrays(const LaunchInputs *program, const LaunchStep *step) {
    size_t count = step->argument_count;
    for (size_t k = 0; k < step->argument_count; k++) {
        for (size_t i = 0; i < program->array_count; i++) {
            count += program->arrays[i].argument == step->arguments[k];
        }
    }
    return count;
}

StepView steps_view(Arena *arena, const LaunchInputs *program, bool has_adjoints,
                    const LaunchStep *step, bool backward) {
    size_t most_arrays = 2 * count_arrays(program, step);
    StepView view = {
        .inputs = {.axes = step->axes,
                   .block = program->block,
                   .is_tiled = step->is_tiled,
                   .arguments = ARENA_ARRAY(arena, LaunchArgument, 2 * step->argument_count),
                   .arrays = ARENA_ARRAY(arena, LaunchArray, most_arrays)},
        .array_numbers = ARENA_ARRAY(arena, size_t, most_arrays)};
    memcpy(view.inputs.size, step->size, sizeof step->size);
    size_t own_count = program->argument_count / (1 + has_adjoints);
    for (size_t half = 0; half <= backward; half++) {
        for (size_t i = 0; i < step->argument_count; i++) {
            size_t number = step->arguments[i];
            if (number < own_count) {
                add_argument(&view, program, half * own_count + number);
            } else {
                add_temporary(arena, &view, program, number - own_count, half == 1);
            }
        }
    }
    return view;
}
