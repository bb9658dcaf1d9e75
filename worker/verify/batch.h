// The records of one verify job, and the checks that they go through.
#pragma once

#include "runner/runner.h"
#include "worker/records/record.h"
#include "worker/verify/python.h"

// A record under test.
typedef struct {
    uint64_t number;
    Str label;
    Record record;
    VerifyOutcome outcomes[VERIFY_CHECK_COUNT];

    // Known once Warp has accepted the source.
    Str module;
    Str cuda_header; // empty unless the record holds CUDA code

    // Known once its own code has run.
    const Launch *launch;
    Reference *references;
    size_t reference_count;
} Subject;

typedef struct {
    const VerifyRequest *request;
    Arena *arena;
    Python *python;
    Subject *subjects;
    size_t count;
} Batch;

// Some of a batch's subjects.
typedef struct {
    Subject **items;
    size_t count;
} Subjects;

// Empty, with room for all.
Subjects batch_choose_none(const Batch *batch);

// A later verdict replaces an earlier one, unless that is a failure.
void batch_judge(Batch *batch, Subject *subject, VerifyCheck check, VerifyState state, Str message);
void batch_fail(Batch *batch, Subject *subject, VerifyCheck check, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

static inline bool batch_has_failed(const Subject *subject, VerifyCheck check) {
    return subject->outcomes[check].state == VERIFY_FAILED;
}

// Warp's headers take longer than a kernel does, so kernels are built together. `attempt` returns
// false after a fault of `python`. The subjects are then halved until one is to blame.
typedef bool BatchAttempt(Batch *batch, Subjects subjects, void *context);
void batch_attempt_together(Batch *batch, Subjects subjects, VerifyCheck check,
                            BatchAttempt *attempt, void *context);

double batch_build_seconds(const Batch *batch, Subjects subjects);

// The checks, in their order.
void batch_compare(Batch *batch, Subject *subject, Str json);
void batch_compile(Batch *batch);
void batch_compile_plain(Batch *batch);

// Fails only if the machine does.
bool batch_run(Batch *batch, Runner *runner, Compiler *compiler, Error *error);
