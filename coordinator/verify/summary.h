// Counts the outcomes of `farm verify`, and words its report.
#pragma once

#include "proto/verify.h"

// The first outcomes of one kind, in the order of the input. They own their messages.
typedef struct {
    VerifyOutcome *items;
    size_t count;
    uint64_t total;
} Examples;

// Set the first three members and zero the rest.
typedef struct {
    const VerifyRequest *request;
    uint32_t shown;
    bool strict; // a wrong gradient is a fault
    Buffer gpu_name, gpu_trouble;
    uint64_t counts[VERIFY_CHECK_COUNT][VERIFY_STATE_COUNT];
    Examples faults, wrong_gradients;
} Summary;

void summary_add(Summary *summary, VerifyOutcome outcome);

void summary_list_faults(const Summary *summary, Buffer *out);

// Appends the report, and says whether every check that was asked for was made and passed.
bool summary_report(Summary *summary, Buffer *out);
void summary_free(Summary *summary);
