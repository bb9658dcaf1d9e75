// Says in words why the host did not finish a job.
#pragma once

#include "launch/inputs.h"
#include "runner/grade.h"
#include "runner/host/protocol.h"
#include "sandbox/sandbox.h"

typedef struct {
    SandboxOutcome outcome;
    HostReport report;
    const LaunchInputs *inputs; // of the first launch that did not finish; NULL if all did
    double seconds;             // that it was allowed
} Mishap;

// The verdict is `correct` if nothing went wrong.
void mishap_grade(const Mishap *mishap, Grade *grade);
