// Has the host program make some launches of the kernel that was last built.
#pragma once

#include "runner/parameters.h"
#include "runner/workshop.h"

typedef struct {
    const LaunchInputs *inputs;
    bool last_to_first; // and with a spare block, which must find nothing to do
    bool ignores_races; // quicker, where another run looks for them
    uint8_t *results;   // set if the launch finished
} Run;

typedef struct {
    const char *entry; // of a lone kernel, or a launcher
    size_t number;     // in its unit, which names the entries of a program's kernels
    Convention convention;
    bool on_gpu;
    bool allows_lost_updates;
    uint64_t step_limit; // of each launch; 0: none
    Run *runs;
    size_t run_count;

    // Set by job_run. The verdict is `correct` if all the launches finished.
    Grade grade;
    size_t shared_bytes;
} Job;

bool job_run(Runner *runner, Arena *arena, Job *job, Error *error);
