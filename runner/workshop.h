// What the parts of a runner share: its settings, its folders and the programs that it starts.
#pragma once

#include "common/path.h"
#include "runner/runner.h"
#include "sandbox/sandbox.h"

// A compiler, and the folders of its installation.
typedef struct {
    Path program;
    Path prefix;
} Tool;

struct Runner {
    RunnerSettings settings;
    Path folder; // its own
    Path build;  // emptied before each build, so that no answer finds a record's code there
    Path cache;  // $FARM_CACHE; empty if there is none
    Path host;
    Tool compiler;
    Tool nvcc; // only for the GPU
    Buffer loading_seal;
    Buffer running_seal;
    Buffer gpu_seal;
    Buffer output; // of the last program
};

// Runs a program in the sandbox, with what it prints in `runner->output`.
bool workshop_run(Runner *runner, SandboxPolicy policy, SandboxCommand command,
                  SandboxOutcome *outcome, Error *error);

bool workshop_write(const char *path, Str bytes, Error *error);

// Waits for the lock whose file is `stem` and ".lock". Closing the descriptor releases it.
// Negative on failure.
int workshop_lock(const char *stem, Error *error);

// "NAME=value" of one of farm's own environment variables, for a program that needs it.
Path workshop_variable(const char *name);
