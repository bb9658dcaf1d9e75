#include "worker/verify/real_launch.h"

#include "runner/cell.h"

static bool load_and_visit(Batch *batch, Subjects subjects, void *context) {
    const RealDevice *device = context;
    python_request(batch->python, "load");
    python_put(batch->python, str_from(device->name));
    python_put_number(batch->python, (uint64_t)device->block);
    for (size_t i = 0; i < subjects.count; i++) {
        python_put(batch->python, subjects.items[i]->module);
    }
    if (!python_ask(batch->python, batch_build_seconds(batch, subjects), NULL, 0)) {
        return false;
    }
    size_t done = 0;
    for (; done < subjects.count && python_is_conversing(batch->python); done++) {
        device->visit(batch, subjects.items[done], done);
    }
    real_launch_each(batch, (Subjects){subjects.items + done, subjects.count - done}, *device);
    return true;
}

void real_launch_each(Batch *batch, Subjects subjects, RealDevice device) {
    batch_attempt_together(batch, subjects, VERIFY_RUN, load_and_visit, &device);
}

static void append_numbers(Buffer *json, const char *key, const int *numbers, int count) {
    buffer_printf(json, "\"%s\": [", key);
    for (int i = 0; i < count; i++) {
        buffer_printf(json, "%s%d", i ? ", " : "", numbers[i]);
    }
    buffer_append_char(json, ']');
}

// The names are identifiers, which need no escaping.
static void describe(Buffer *json, size_t kernel, const LaunchInputs *inputs) {
    buffer_printf(json, "{\"kernel\": %zu, \"arguments\": [", kernel);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        buffer_printf(json, "%s\"%.*s\"", i ? ", " : "", STR_ARGS(inputs->arguments[i].name));
    }
    BUFFER_LITERAL(json, "], \"arrays\": [");
    for (size_t i = 0; i < inputs->array_count; i++) {
        const LaunchArray *array = &inputs->arrays[i];
        buffer_printf(json, "%s{\"name\": \"%.*s\", \"offset\": %zu, ", i ? ", " : "",
                      STR_ARGS(array->name), array->handle_offset);
        append_numbers(json, "shape", array->shape, array->rank);
        buffer_append_char(json, '}');
    }
    BUFFER_LITERAL(json, "], ");
    append_numbers(json, "size", inputs->size, inputs->axes);
    buffer_printf(json, ", \"tiled\": %d}", inputs->is_tiled);
}

static void request_launch(Python *python, size_t kernel, const LaunchInputs *inputs) {
    Buffer description = {0};
    describe(&description, kernel, inputs);
    python_request(python, "launch");
    python_put(python, buffer_text(&description));
    buffer_free(&description);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        const LaunchArgument *argument = &inputs->arguments[i];
        python_put(python, (Str){(const char *)argument->bytes, argument->layout.size});
    }
    for (size_t i = 0; i < inputs->array_count; i++) {
        const LaunchArray *array = &inputs->arrays[i];
        python_put(python, (Str){(const char *)array->bytes, array_bytes(array)});
    }
}

const uint8_t *real_launch(Batch *batch, Subject *subject, size_t kernel,
                           const LaunchInputs *inputs) {
    Str arrays;
    request_launch(batch->python, kernel, inputs);
    if (!python_ask(batch->python, batch->request->timeout_seconds, &arrays, 1)) {
        batch_fail(batch, subject, VERIFY_RUN, "Warp's launch failed: %.*s",
                   STR_ARGS(python_fault(batch->python)));
    } else if (arrays.length != results_bytes(inputs)) {
        batch_fail(batch, subject, VERIFY_RUN, "Warp's launch gave arrays of the wrong size");
    } else {
        return (const uint8_t *)arrays.data;
    }
    return NULL;
}
