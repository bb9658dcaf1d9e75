// What farm makes of one answer.
#pragma once

typedef enum {
    VERDICT_CORRECT,
    VERDICT_WRONG,
    VERDICT_DOES_NOT_COMPILE,
    VERDICT_CRASHED,
    VERDICT_TIMED_OUT,
    VERDICT_NO_CODE,
    VERDICT_UNSUPPORTED,
    VERDICT_UNGRADABLE,
    VERDICT_COUNT,
} Verdict;

extern const char *const VERDICT_NAMES[VERDICT_COUNT];

typedef struct {
    Verdict verdict;
    char reason[512]; // one line of UTF-8, which a model could act on; empty if it is correct
} Grade;

void grade_set(Grade *grade, Verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
