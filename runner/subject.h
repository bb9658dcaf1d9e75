// A record's own kernel, built and ready to be launched on the host.
#pragma once

#include "runner/job.h"

typedef struct {
    Runner *runner;
    Arena *arena;
    Reference *reference;
    size_t number; // in the unit that was last built
} Subject;

Convention subject_convention(const Runner *runner, const Reference *reference, bool backward);

// Launches its forward or its backward kernel. The job needs only its runs, and any step limit.
bool subject_run(const Subject *subject, bool backward, Job *job, Error *error);

Str subject_say(const Subject *subject, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The text of the support code that its kernels need.
Str subject_support(Arena *arena, const Reference *reference);
