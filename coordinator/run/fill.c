#include "coordinator/run/fill.h"

#include "coordinator/cli/command.h"

typedef struct {
    const Plan *plan;
    const Survey *survey;
    uint32_t next_batch;
} Fill;

static bool next_order(void *context, Order *order) {
    Fill *fill = context;
    while (fill->next_batch < fill->survey->batch_count) {
        uint32_t batch = fill->next_batch++;
        if (survey_lacks(fill->survey, batch)) {
            *order = (Order){.batch = batch, .least = plan_batch_records(fill->plan, batch)};
            return true;
        }
    }
    return false;
}

static bool on_made(void *context, Pool *pool, Shard *shard, Error *error) {
    (void)context;
    (void)error;
    shard_commit(shard, pool);
    return true;
}

int fill_gaps(Producer *producer, const Survey *survey, Error *error) {
    if (survey_lack_count(survey) == 0) {
        return STATUS_DONE;
    }
    producer->records_done = tally_total(&survey->intact.tally).records;
    producer->records_expected = producer->records_done;
    for (uint32_t batch = 0; batch < survey->batch_count; batch++) {
        if (survey_lacks(survey, batch)) {
            producer->records_expected += plan_batch_records(producer->plan, batch);
        }
    }
    Fill fill = {.plan = producer->plan, .survey = survey};
    return producer_run(producer, (Schedule){&fill, next_order, on_made}, error);
}
