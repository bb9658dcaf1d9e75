// Starts a program in a session of its own, under a ruleset and a filter.
#pragma once

#include "sandbox/sandbox.h"

typedef struct {
    int ruleset;
    Buffer filter;
} Confinement;

// `confinement` is NULL for none.
bool spawn(const SandboxPolicy *policy, const SandboxCommand *command,
           const Confinement *confinement, SandboxProcess *process, Error *error);
