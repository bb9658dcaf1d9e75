#include "coordinator/run/producer.h"

#include "common/memory.h"
#include "coordinator/run/session.h"
#include "proto/shard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static ShardRequest request_for(const Plan *plan, Order order) {
    return (ShardRequest){.settings = plan->settings,
                          .level = plan->level,
                          .first = (uint64_t)order.batch * plan->batch_size,
                          .least = order.least,
                          .most = order.enough_bytes ? plan->batch_size : order.least,
                          .enough_bytes = order.enough_bytes};
}

static void show_records(Shard *shard, uint64_t records) {
    shard->producer->records_done += records - shard->records_shown;
    shard->records_shown = records;
}

static bool on_next(void *context, PoolJob *job) {
    Producer *producer = context;
    Order order;
    if (!producer->schedule.next(producer->schedule.context, &order)) {
        return false;
    }
    Shard *shard = memory_allocate(1, sizeof *shard);
    *shard = (Shard){.producer = producer,
                     .order = order,
                     .staging = {.directory = producer->directory, .batch = order.batch}};
    ShardRequest request = request_for(producer->plan, order);
    shard_request_encode(&request, &job->request);
    for (uint64_t i = 0; producer->kernels && i < request.most; i++) {
        harvested_kernel_encode(&producer->kernels[request.first + i], &job->request);
    }
    snprintf(job->label, sizeof job->label, "records %" PRIu64 " to %" PRIu64, request.first,
             request.first + request.most - 1);
    job->name = SHARD_JOB;
    job->data = shard;
    return true;
}

static PoolVerdict on_data(void *context, PoolJob *job, uint32_t channel, Str bytes, Error *error) {
    (void)context;
    Shard *shard = job->data;
    if (channel >= SPLIT_COUNT) {
        error_set(error, "data of no split");
        return POOL_REJECT;
    }
    return staging_append(&shard->staging, channel, bytes, error) ? POOL_ACCEPT : POOL_ABORT;
}

static void on_pulse(void *context, PoolJob *job, uint64_t records) {
    const Producer *producer = context;
    if (records <= producer->plan->batch_size) {
        show_records(job->data, records);
    }
}

static bool answers(const ShardResult *result, const ShardRequest *request) {
    SplitTally total = tally_total(&result->tally);
    for (size_t i = request->settings.categories.count; i < SETTINGS_MAX_CATEGORIES; i++) {
        if (result->tally.categories[i] > 0) {
            return false;
        }
    }
    return tally_is_of(&result->tally, total.records) && total.records >= request->least &&
           total.records <= request->most && result->last_record_bytes <= total.text_bytes &&
           (total.records == request->most || total.text_bytes >= request->enough_bytes);
}

static bool take_result(Shard *shard, MessageReader *fields, Error *error) {
    ShardRequest request = request_for(shard->producer->plan, shard->order);
    ShardResult result;
    if (!shard_result_decode(fields, &result) || !answers(&result, &request)) {
        return error_set(error, "a result that does not fit the shard");
    }
    shard->manifest = (Manifest){
        .first = request.first, .count = tally_total(&result.tally).records, .tally = result.tally};
    memcpy(shard->manifest.stored_hashes, result.stored_hashes, sizeof result.stored_hashes);
    shard->last_record_bytes = result.last_record_bytes;
    return staging_matches(&shard->staging, &shard->manifest, error);
}

static PoolVerdict on_done(void *context, Pool *pool, PoolJob *job, MessageReader *fields,
                           Error *error) {
    const Schedule *schedule = &((Producer *)context)->schedule;
    Shard *shard = job->data;
    if (!take_result(shard, fields, error)) {
        return POOL_REJECT;
    }
    show_records(shard, shard->manifest.count);
    return schedule->made(schedule->context, pool, shard, error) ? POOL_ACCEPT : POOL_ABORT;
}

static void on_restart(void *context, PoolJob *job) {
    (void)context;
    Shard *shard = job->data;
    show_records(shard, 0);
    staging_clear(&shard->staging);
}

static void on_abandon(void *context, PoolJob *job) {
    (void)context;
    producer_discard(job->data);
}

static void on_tick(void *context) {
    Producer *producer = context;
    progress_show(&producer->progress, producer->records_done, producer->records_expected);
}

int producer_run(Producer *producer, Schedule schedule, Error *error) {
    PoolClient client = {.context = producer,
                         .next = on_next,
                         .data = on_data,
                         .pulse = on_pulse,
                         .done = on_done,
                         .restart = on_restart,
                         .abandon = on_abandon,
                         .tick = on_tick};
    producer->schedule = schedule;
    producer->progress = progress_start("pairs", producer->records_done);
    producer->time_booked = progress_clock();
    int status = pool_run(producer->pool, &client, error);
    session_watch_signals();
    progress_end(&producer->progress);
    return status;
}

static bool commit_on_thread(void *argument, Error *error) {
    Shard *shard = argument;
    return staging_commit(&shard->staging, &shard->manifest, error);
}

static void after_commit(void *argument, bool succeeded) {
    Shard *shard = argument;
    if (succeeded) {
        shard->producer->records_made += shard->manifest.count;
        shard->records_shown = 0;
    }
    producer_discard(shard);
}

void producer_commit(Shard *shard, Pool *pool) {
    Producer *producer = shard->producer;
    double now = progress_clock();
    shard->manifest.plan = *producer->plan;
    shard->manifest.microseconds = (uint64_t)((now - producer->time_booked) * 1e6);
    producer->time_booked = now;
    pool_defer(pool, commit_on_thread, after_commit, shard);
}

void producer_discard(Shard *shard) {
    show_records(shard, 0);
    staging_clear(&shard->staging);
    free(shard);
}
