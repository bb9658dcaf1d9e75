// Any bytes as `metadata.launch`: they are refused with a message, or give arguments within limits.
#include "launch/plan.h"

#include <assert.h>

// Larger launches only take longer to fill.
enum { MOST_BYTES_DRAWN = 16 << 10 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_layout(LaunchLayout layout) {
    for (size_t i = 0; i < layout.column_count; i++) {
        LaunchColumn column = layout.columns[i];
        assert(column.offset + column.count * scalar_size((Scalar)column.scalar) <= layout.size);
    }
}

static void check_inputs(LaunchInputs inputs) {
    double threads = 1;
    for (int axis = 0; axis < inputs.axes; axis++) {
        threads *= inputs.size[axis];
    }
    assert((inputs.axes >= 1) != (inputs.step_count >= 1));
    assert(threads >= 1 && threads <= LAUNCH_MAX_THREADS);
    for (size_t i = 0; i < inputs.argument_count; i++) {
        check_layout(inputs.arguments[i].layout);
    }
    for (size_t i = 0; i < inputs.array_count; i++) {
        LaunchArray array = inputs.arrays[i];
        check_layout(array.element);
        assert(array.length >= 1 && array.length * array.element.size <= LAUNCH_MAX_BYTES);
        assert(array.handle_offset + LAUNCH_ARRAY_HANDLE_BYTES <=
               inputs.arguments[array.argument].layout.size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Arena arena = {0};
    Error error = {""};
    const Launch *launch =
        launch_of_record(&arena, NULL, STR(""), (Str){(const char *)data, size}, &error);
    assert(launch || str_starts_with(str_from(error.message), STR("metadata.launch")));
    if (launch) {
        Extents least = plan_least_extents(launch);
        if (plan_cost(launch, &least).bytes <= MOST_BYTES_DRAWN) {
            check_inputs(launch_draw(&arena, launch, (LaunchStyle)(size % 3), size));
        }
    }
    arena_free(&arena);
    return 0;
}
