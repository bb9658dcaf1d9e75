#include "coordinator/run/foresee.h"

#include "common/human.h"
#include "coordinator/status.h"
#include "proto/shard.h"

#include <stdio.h>

enum { LEAST_RECORD_BYTES = 200, SAMPLE_RECORDS = 1000 };

// The mean size of a sample is off by a few percent.
#define MARGIN 1.1

typedef struct {
    const Plan *plan;
    bool is_ordered;
    ShardResult result;
} Sample;

static bool on_next(void *context, PoolJob *job) {
    Sample *sample = context;
    if (sample->is_ordered) {
        return false;
    }
    sample->is_ordered = true;
    ShardRequest request = {.settings = sample->plan->settings,
                            .level = 1,
                            .least = SAMPLE_RECORDS,
                            .most = SAMPLE_RECORDS};
    shard_request_encode(&request, &job->request);
    job->name = SHARD_JOB;
    snprintf(job->label, sizeof job->label, "a sample of the records");
    return true;
}

static PoolVerdict on_data(void *context, PoolJob *job, uint32_t channel, Str bytes, Error *error) {
    (void)context, (void)job, (void)channel, (void)bytes, (void)error;
    return POOL_ACCEPT;
}

static PoolVerdict on_done(void *context, Pool *pool, PoolJob *job, MessageReader *fields,
                           Error *error) {
    (void)pool, (void)job;
    Sample *sample = context;
    if (shard_result_decode(fields, &sample->result) &&
        tally_total(&sample->result.tally).text_bytes > 0) {
        return POOL_ACCEPT;
    }
    error_set(error, "a result that does not fit the shard");
    return POOL_REJECT;
}

static bool check_reach(const Plan *plan, double record_bytes, Error *error) {
    uint64_t records = (uint64_t)((double)plan->target_bytes / record_bytes * MARGIN);
    if (records > PLAN_MAX_COUNT) {
        return error_set(error, "%s of text is more than a dataset's %s pairs can hold",
                         human_bytes(plan->target_bytes).text, human_count(PLAN_MAX_COUNT).text);
    }
    return plan_check_limits(&(Plan){.count = records, .batch_size = plan->batch_size}, error) ||
           error_set(error, "%s of text is too much: %s\nNothing was changed.",
                     human_bytes(plan->target_bytes).text, error->message);
}

int foresee_target_size(const Plan *plan, PoolOptions pool, Error *error) {
    if (check_reach(plan, LEAST_RECORD_BYTES, error)) {
        return STATUS_DONE;
    }
    Sample sample = {.plan = plan};
    PoolClient client = {.context = &sample, .next = on_next, .data = on_data, .done = on_done};
    int status = pool_run(pool, &client, error);
    if (status != STATUS_DONE) {
        return status;
    }
    double record_bytes = (double)tally_total(&sample.result.tally).text_bytes / SAMPLE_RECORDS;
    return check_reach(plan, record_bytes, error) ? STATUS_DONE : STATUS_FAILED;
}
