// Turns what a compiler printed into one line about the first error.
#pragma once

#include "runner/grade.h"
#include "sandbox/sandbox.h"

typedef struct {
    SandboxOutcome outcome;
    Str messages;
    Str answer; // to quote the line at fault; empty for a record's own code
    Str demand; // what the code must define for the launch, in words
} Complaint;

// Leaves the grade alone if the compiler succeeded.
void complaint_grade(const Complaint *complaint, Grade *grade);
