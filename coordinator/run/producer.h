// Has batches made by the worker pool, and stores what comes back. A schedule says which.
#pragma once

#include "coordinator/dataset/staging.h"
#include "coordinator/pool/pool.h"
#include "coordinator/progress.h"
#include "proto/harvest.h"

typedef struct Producer Producer;

// One batch to make: `least` records, and more until its text has `enough_bytes` or it is full.
typedef struct {
    uint32_t batch;
    uint64_t least;
    uint64_t enough_bytes;
} Order;

// An order that is under way. Once it is made, the manifest describes what waits in staging.
typedef struct {
    Producer *producer;
    Order order;
    Staging staging;
    Manifest manifest;
    uint64_t last_record_bytes;
    uint64_t records_shown;
} Shard;

typedef struct {
    void *context;
    // False if there is nothing to order for now.
    bool (*next)(void *context, Order *order);
    // Takes over the shard, which must in the end be committed or discarded. Failing stops the run.
    bool (*made)(void *context, Pool *pool, Shard *shard, Error *error);
} Schedule;

// Set the first four members and zero the rest.
struct Producer {
    const char *directory;
    Plan *plan;
    PoolOptions pool;
    const HarvestedKernel *kernels; // by index; NULL where they are generated
    Schedule schedule;
    Progress progress;
    uint64_t records_done; // for the progress bar, as is the next
    uint64_t records_expected;
    double time_booked; // up to when the run's time has been written into manifests
    uint64_t records_made;
};

// Returns what pool_run does.
int producer_run(Producer *producer, Schedule schedule, Error *error);

void producer_commit(Shard *shard, Pool *pool);
void producer_discard(Shard *shard);
