// The problems found in data. Each is printed as it is found, and the first ones are kept for the
// report. A zeroed Findings is empty and ready.
#pragma once

#include "common/arena.h"
#include "proto/scan.h"

enum { FINDINGS_MAX_KEPT = 10000, FINDINGS_MAX_ON_TERMINAL = 50 };

typedef struct {
    Problem problem;
    const char *file;
    uint64_t line;           // 0 for the file as a whole
    const char *kernel_name; // NULL if there is none
    const char *message;
} Finding;

typedef struct {
    uint64_t total;
    uint64_t by_problem[PROBLEM_COUNT];
    Finding *kept; // printable copies
    size_t kept_count;
    Arena texts;
} Findings;

void findings_add(Findings *findings, Finding finding);

// Adds a problem of a whole file or folder.
void findings_add_file(Findings *findings, Problem problem, const char *file, const char *format,
                       ...) __attribute__((format(printf, 4, 5)));
void findings_free(Findings *findings);
