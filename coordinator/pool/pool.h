// Runs jobs on worker processes, which it starts as they are needed.
//
// A worker that crashes, falls silent or talks nonsense is replaced and its job run again. SIGINT,
// SIGTERM and SIGHUP end the run early. No worker outlives pool_run. All callbacks come on the
// calling thread, and jobs finish in any order.
#pragma once

#include "common/error.h"
#include "proto/message.h"

enum { POOL_MAX_WORKERS = 1024, POOL_MAX_ATTEMPTS = 5, POOL_DEFAULT_TIMEOUT_SECONDS = 60 };

typedef struct {
    uint32_t workers;         // 0: the CPUs available to this process
    uint32_t timeout_seconds; // how long a worker may be silent; 0: the default
} PoolOptions;

typedef struct {
    const char *name; // of a JobType in worker/loop.c
    Buffer request;   // its fields
    char label[160];  // for messages, such as "records 1000 to 1999"
    void *data;       // the client's own
} PoolJob;

typedef enum {
    POOL_ACCEPT,
    POOL_REJECT, // the worker sent nonsense: replace it and run the job again
    POOL_ABORT,  // the run has failed
} PoolVerdict;

typedef struct Pool Pool;

// `next` and `done` are required. A verdict other than POOL_ACCEPT comes with an error.
typedef struct {
    void *context;
    // Fills in a job, or returns false if there is none for now. It is asked again whenever
    // something finishes. The run is over when it has none and nothing is under way.
    bool (*next)(void *context, PoolJob *job);
    PoolVerdict (*data)(void *context, PoolJob *job, uint32_t channel, Str bytes, Error *error);
    void (*pulse)(void *context, PoolJob *job, uint64_t units);
    // After POOL_ACCEPT or POOL_ABORT the pool has finished with the job.
    PoolVerdict (*done)(void *context, Pool *pool, PoolJob *job, MessageReader *result,
                        Error *error);
    // The job will start again from its beginning: forget the data that it sent.
    void (*restart)(void *context, PoolJob *job);
    // No worker could do the job, and the run goes on without it. If this is NULL, the run fails.
    void (*give_up)(void *context, PoolJob *job, const char *cause);
    // The run ended without this job: free its `data`.
    void (*abandon)(void *context, PoolJob *job);
    // Called several times a second, for showing progress.
    void (*tick)(void *context);
} PoolClient;

// Returns an exit status: 0; 1 with an error; or 128 plus the number of the signal that stopped it.
int pool_run(PoolOptions options, const PoolClient *client, Error *error);

// Runs `work` on another thread and then `after` on this one. If `work` fails, so does the run.
// `after` is always called, and is told whether `work` ran and succeeded. While much is deferred,
// no jobs are started.
void pool_defer(Pool *pool, bool (*work)(void *argument, Error *error),
                void (*after)(void *argument, bool succeeded), void *argument);

// The number of workers that `options` stands for.
uint32_t pool_worker_limit(PoolOptions options);
