// Any bytes as a line of answers, and as a completion.
#include "coordinator/score/answer.h"
#include "coordinator/score/completion.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void take_code(Str completion) {
    Buffer code = {0};
    completion_code(completion, (ExportTask)(completion.length % TASK_UNSET), &code);
    assert(code.length <= completion.length);
    buffer_free(&code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str text = {(const char *)data, size};
    Answer answer = {0};
    Error error = {""};
    if (answer_read(&answer, text, &error)) {
        assert(answer.id.length >= 1 && answer.id.length <= ANSWER_MAX_ID_BYTES);
        take_code(answer.completion);
    } else {
        assert(error.message[0]);
    }
    answer_free(&answer);
    take_code(text);
    return 0;
}
