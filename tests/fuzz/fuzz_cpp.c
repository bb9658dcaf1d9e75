// What the runner does to a stranger's C++ outside the sandbox. The input's first half also serves
// as support code, and its second as a compiler's messages.
#include "runner/answer.h"
#include "runner/chevrons.h"
#include "runner/complaint.h"
#include "runner/entry.h"
#include "runner/features.h"
#include "runner/spaces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str code = arena_copy(&arena, (Str){(const char *)data, size});
    Str first_half = {code.data, size / 2};
    Str second_half = str_between(code.data + size / 2, code.data + size);
    Buffer whole = {0};
    answer_append_whole(&arena, &whole, chevrons_rewrite(&arena, code), first_half, size % 2);
    entry_find_kernel(cpp_items(&arena, buffer_text(&whole)),
                      (Convention){.device = size % 3 == 0});
    features_find_misleading(code, false);
    features_find_missing(code);
    Grade grade;
    spaces_check(&arena, code, &grade);
    complaint_grade(&(Complaint){{SANDBOX_EXITED, 1}, second_half, code, STR("")}, &grade);
    buffer_free(&whole);
    arena_free(&arena);
    return 0;
}
