// Has NVRTC compile records' CUDA text, under the header that Warp generates for it.

#include "worker/verify/batch.h"

#include <inttypes.h>

// Records may use one name for different functions. Errors cite the field and its line.
static void append_in_namespace(Buffer *unit, const Subject *subject) {
    buffer_printf(unit, "\nnamespace record_%" PRIu64 " {\n", subject->number);
    for (int part = 0; part < RECORD_PARTS; part++) {
        buffer_printf(unit, "#line 1 \"%s\"\n", RECORD_CODE_KEYS[DEVICE_CUDA][part]);
        buffer_append(unit, subject->record.code[DEVICE_CUDA][part]);
        buffer_append_char(unit, '\n');
    }
    buffer_append_char(unit, '}');
}

static bool compile_together(Batch *batch, Subjects subjects, void *context) {
    (void)context;
    Buffer unit = {0};
    size_t kernels = 0;
    buffer_append(&unit, subjects.items[0]->cuda_header);
    for (size_t i = 0; i < subjects.count; i++) {
        append_in_namespace(&unit, subjects.items[i]);
        kernels += record_has(&subjects.items[i]->record, DEVICE_CUDA, CODE_BACKWARD) ? 2 : 1;
    }
    python_request(batch->python, "compile");
    python_put(batch->python, buffer_text(&unit));
    python_put_number(batch->python, kernels);
    buffer_free(&unit);
    return python_ask(batch->python, batch_build_seconds(batch, subjects), NULL, 0);
}

static bool awaits_compiling(const Subject *subject) {
    return subject->module.data && subject->cuda_header.data &&
           subject->outcomes[VERIFY_COMPILE].state == VERIFY_UNCHECKED;
}

void batch_compile(Batch *batch) {
    Subject *end = batch->subjects + batch->count;
    Subjects alike = batch_choose_none(batch);
    for (Subject *first = batch->subjects; first < end; first++) {
        if (!awaits_compiling(first)) {
            continue;
        }
        alike.count = 0;
        for (Subject *subject = first; subject < end; subject++) {
            if (awaits_compiling(subject) && str_equal(subject->cuda_header, first->cuda_header)) {
                alike.items[alike.count++] = subject;
                batch_judge(batch, subject, VERIFY_COMPILE, VERIFY_PASSED, STR(""));
            }
        }
        batch_attempt_together(batch, alike, VERIFY_COMPILE, compile_together, NULL);
    }
}
