// What a worker can be asked to do. A kind of job is one JobType, and one row in worker/loop.c.
//
// A job may be run again after a crash, so it must give the same output each time. It writes only
// temporary files: whatever it makes goes to the coordinator, as data or in its result.
#pragma once

#include "common/error.h"
#include "proto/message.h"

typedef struct {
    // The job type's own, for what is costly to set up. NULL at first, then kept between jobs.
    void *state;
    // The fields of the result, which is sent if the job succeeds.
    Buffer result;
    struct Link *link;
} Job;

typedef struct {
    const char *name;
    // Failing stops the whole run with that message, without another attempt.
    bool (*run)(Job *job, MessageReader *request, Error *error);
    // Frees a state other than NULL when the worker ends. Optional.
    void (*release)(void *state);
} JobType;

// Sends bytes at once. They arrive in order, in pieces of up to FRAME_MAX_DATA_BYTES.
void job_send(Job *job, uint32_t channel, Str bytes);

// Shows that the job is not stuck, and how many units of work it has done. Call it for every
// record: it is cheap, and only sends something a few times a second.
void job_pulse(Job *job, uint64_t units);
