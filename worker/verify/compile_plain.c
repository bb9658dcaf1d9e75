// Has NVRTC compile the device code of records' plain CUDA. It cannot compile a launcher, which
// `--run` covers.

#include "compiler/plain/header.h"
#include "runner/cpp.h"
#include "runner/prelude.h"
#include "worker/verify/batch.h"

#include "common/text.h"

#include <inttypes.h>

static bool is_left_out(const CppItem *item) {
    return str_starts_with(item->text, STR("#include")) ||
           str_starts_with(item->text, STR("#pragma once")) ||
           (item->kind == CPP_FUNCTION && cpp_mentions(item->head, "cudaStream_t"));
}

// Returns how many kernels there are. Lines keep their numbers.
static size_t append_device_code(Arena *arena, Buffer *unit, Str code) {
    size_t kernels = 0;
    const char *copied = code.data;
    for (const CppItem *item = cpp_items(arena, code); item; item = item->next) {
        kernels += item->kind == CPP_FUNCTION && cpp_mentions(item->head, "__global__");
        if (is_left_out(item)) {
            buffer_append(unit, str_between(copied, item->text.data));
            buffer_append_repeated(unit, '\n', text_count_newlines(item->text));
            copied = item->text.data + item->text.length;
        }
    }
    buffer_append(unit, str_between(copied, code.data + code.length));
    return kernels;
}

static bool compile_together(Batch *batch, Subjects subjects, void *context) {
    (void)context;
    Buffer unit = {0};
    buffer_append(&unit, prelude_text("nvrtc.hpp"));
    append_device_code(batch->arena, &unit, prelude_text("half.hpp"));
    append_device_code(batch->arena, &unit, str_from(PLAIN_HEADER));
    size_t kernels = 0;
    for (size_t i = 0; i < subjects.count; i++) {
        buffer_printf(&unit, "\nnamespace record_%" PRIu64 " {\n#line 1 \"" RECORD_PLAIN_KEY "\"\n",
                      subjects.items[i]->number);
        kernels += append_device_code(batch->arena, &unit, subjects.items[i]->record.plain);
        BUFFER_LITERAL(&unit, "\n}");
    }
    python_request(batch->python, "compile");
    python_put(batch->python, buffer_text(&unit));
    python_put_number(batch->python, kernels);
    buffer_free(&unit);
    return python_ask(batch->python, batch_build_seconds(batch, subjects), NULL, 0);
}

void batch_compile_plain(Batch *batch) {
    Subjects plain = batch_choose_none(batch);
    for (Subject *subject = batch->subjects; subject < batch->subjects + batch->count; subject++) {
        if (subject->module.data && subject->record.plain.length > 0 &&
            !batch_has_failed(subject, VERIFY_COMPILE)) {
            plain.items[plain.count++] = subject;
            batch_judge(batch, subject, VERIFY_COMPILE, VERIFY_PASSED, STR(""));
        }
    }
    if (plain.count > 0) {
        batch_attempt_together(batch, plain, VERIFY_COMPILE, compile_together, NULL);
    }
}
