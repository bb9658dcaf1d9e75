#include "runner/grade.h"

#include "common/text.h"

#include <stdarg.h>
#include <stdio.h>

const char *const VERDICT_NAMES[VERDICT_COUNT] = {
    [VERDICT_CORRECT] = "correct",
    [VERDICT_WRONG] = "wrong",
    [VERDICT_DOES_NOT_COMPILE] = "does_not_compile",
    [VERDICT_CRASHED] = "crashed",
    [VERDICT_TIMED_OUT] = "timed_out",
    [VERDICT_NO_CODE] = "no_code",
    [VERDICT_UNSUPPORTED] = "unsupported",
    [VERDICT_UNGRADABLE] = "ungradable",
};

void grade_set(Grade *grade, Verdict verdict, const char *format, ...) {
    char raw[2 * sizeof(grade->reason)];
    va_list values;
    va_start(values, format);
    vsnprintf(raw, sizeof(raw), format, values);
    va_end(values);

    Buffer printable = {0};
    text_append_printable(&printable, str_from(raw));
    Str reason = text_prefix(buffer_text(&printable), sizeof(grade->reason) - 1);
    grade->verdict = verdict;
    snprintf(grade->reason, sizeof(grade->reason), "%.*s", STR_ARGS(reason));
    buffer_free(&printable);
}
