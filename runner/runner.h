// Compiles kernels' C++ with the system's compiler, runs it in the sandbox, and judges an answer by
// what it computes. docs/scoring.md has the rules.
#pragma once

#include "common/arena.h"
#include "common/error.h"
#include "compiler/compiler.h"
#include "launch/launch.h"
#include "runner/grade.h"
#include "runner/trial.h"

typedef struct Runner Runner;

typedef struct {
    const Target *target;
    const char *warp_headers; // the folder `native` of that release; plain CUDA needs none
    const char *scratch;      // an existing folder; runners that share it precompile headers once
    double seconds;           // for one compilation, or for all the launches of one kernel
    bool unconfined;
    bool gpu; // CUDA answers that the host finds no fault with run on the GPU too
} RunnerSettings;

typedef enum {
    RUNNER_FORWARD,
    RUNNER_BACKWARD,  // answers are backward kernels
    RUNNER_PLAIN,     // `forward` is plain CUDA with its launcher, and so are answers
    RUNNER_GRADIENTS, // as RUNNER_FORWARD, and the backward kernel is held to finite differences
} RunnerPurpose;

// A record's own code for one device, and what it computes.
typedef struct {
    const Launch *launch;
    uint64_t seed; // of the inputs
    RunnerPurpose purpose;
    Device device;
    Str support, forward, backward;

    // Set by runner_prepare. Each text is empty if there is nothing to say.
    Str fault;          // it does not compile, strays, hangs, races or is not finite
    Str ungradable;     // why no answer can be judged by it; any fault is such a reason
    Str gradient_fault; // where the backward kernel and finite differences disagree
    bool has_gradients; // some gradient could be compared
    Trial *trials;      // the launches on which its results are stable; NULL if it was not run
    size_t trial_count;
} Reference;

// Fails if there is no C++ compiler or no sandbox.
Runner *runner_open(const RunnerSettings *settings, Error *error);
void runner_close(Runner *runner);

// Builds the references as one unit, which is far quicker than one by one, and runs each.
// These two fail only if the machine does, never for what is in the code.
bool runner_prepare(Runner *runner, Arena *arena, Reference *references, size_t count,
                    Error *error);

// `code` holds a kernel for the reference's device and purpose, under any name, with or without
// the support code.
bool runner_grade(Runner *runner, const Reference *reference, Str code, Grade *grade, Error *error);
