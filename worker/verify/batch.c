#include "worker/verify/batch.h"

#include "common/memory.h"
#include "common/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Subjects batch_choose_none(const Batch *batch) {
    return (Subjects){ARENA_ARRAY(batch->arena, Subject *, batch->count), 0};
}

// Every line but the first is indented, so that a record cannot pass one off as farm's.
void batch_judge(Batch *batch, Subject *subject, VerifyCheck check, VerifyState state,
                 Str message) {
    if (batch_has_failed(subject, check)) {
        return;
    }
    Buffer text = {0};
    for (Str line; text_next_line(&message, &line);) {
        buffer_append(&text, text.length == 0 ? subject->label : STR("\n  "));
        text_append_printable(&text, line);
    }
    subject->outcomes[check] = (VerifyOutcome){subject->number, check, state,
                                               arena_copy(batch->arena, buffer_text(&text))};
    buffer_free(&text);
}

void batch_fail(Batch *batch, Subject *subject, VerifyCheck check, const char *format, ...) {
    char *message;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    memory_require(length < 0 ? NULL : message);
    batch_judge(batch, subject, check, VERIFY_FAILED, str_from(message));
    free(message);
}

void batch_attempt_together(Batch *batch, Subjects subjects, VerifyCheck check,
                            BatchAttempt *attempt, void *context) {
    if (subjects.count == 0 || !python_check(batch->python, &(Error){0})) {
        return;
    }
    python_end_conversation(batch->python);
    if (attempt(batch, subjects, context)) {
        return;
    }
    if (subjects.count == 1) {
        batch_judge(batch, subjects.items[0], check, VERIFY_FAILED, python_fault(batch->python));
        return;
    }
    size_t half = subjects.count / 2;
    batch_attempt_together(batch, (Subjects){subjects.items, half}, check, attempt, context);
    batch_attempt_together(batch, (Subjects){subjects.items + half, subjects.count - half}, check,
                           attempt, context);
}

double batch_build_seconds(const Batch *batch, Subjects subjects) {
    return PYTHON_SETUP_SECONDS + (double)batch->request->timeout_seconds * (double)subjects.count;
}
