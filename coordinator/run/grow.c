#include "coordinator/run/grow.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/dataset/stats.h"
#include "coordinator/status.h"

#include <stdlib.h>

typedef struct {
    Producer *producer;
    Plan *plan;
    uint32_t frontier;     // the batch to be judged next; those before it are full
    uint64_t bytes_before; // in those batches
    uint32_t next_batch;   // the first that has not been ordered
    bool must_redo_frontier;
    Shard **waiting; // by batch number, modulo the window
    uint32_t window;
} Growth;

static uint64_t records_before(const Growth *growth) {
    return (uint64_t)growth->frontier * growth->plan->batch_size;
}

// Only once a batch has been judged.
static double batches_expected(const Growth *growth) {
    return (double)growth->plan->target_bytes / (double)growth->bytes_before * growth->frontier;
}

static bool may_run_ahead(const Growth *growth) {
    uint32_t ahead = growth->next_batch - growth->frontier;
    if (ahead >= growth->window || growth->next_batch >= PLAN_MAX_BATCHES) {
        return false;
    }
    return growth->frontier == 0 ? ahead < pool_worker_limit(growth->producer->pool)
                                 : ahead == 0 || growth->next_batch < batches_expected(growth);
}

// What is lacking at the frontier is exact there, and more than enough for any later batch.
static Order order_for(const Growth *growth, uint32_t batch) {
    uint64_t present = plan_batch_records(growth->plan, batch);
    return (Order){.batch = batch,
                   .least = present > 0 ? present : 1,
                   .enough_bytes = growth->plan->target_bytes - growth->bytes_before};
}

static bool next_order(void *context, Order *order) {
    Growth *growth = context;
    if (growth->must_redo_frontier) {
        growth->must_redo_frontier = false;
        *order = order_for(growth, growth->frontier);
        return true;
    }
    if (growth->plan->target_bytes == 0 || !may_run_ahead(growth)) {
        return false;
    }
    *order = order_for(growth, growth->next_batch++);
    return true;
}

static void judge_frontier(Growth *growth, Pool *pool, Shard *shard) {
    Plan *plan = growth->plan;
    uint64_t lacking = plan->target_bytes - growth->bytes_before;
    uint64_t bytes = tally_total(&shard->manifest.tally).text_bytes;
    if (bytes - shard->last_record_bytes >= lacking && shard->order.enough_bytes > lacking) {
        growth->must_redo_frontier = true;
        producer_discard(shard);
        return;
    }
    plan->count = shard->manifest.first + shard->manifest.count;
    if (bytes >= lacking) {
        plan->target_bytes = 0;
        growth->producer->records_expected = plan->count;
    } else {
        growth->frontier++;
        growth->bytes_before += bytes;
        growth->producer->records_expected =
            (uint64_t)(batches_expected(growth) * plan->batch_size);
    }
    producer_commit(shard, pool);
}

static bool check_reach(const Growth *growth, Error *error) {
    if (growth->plan->target_bytes == 0 || growth->frontier < PLAN_MAX_BATCHES) {
        return true;
    }
    return error_set(error,
                     "%s of text would take about %s batches, and a dataset has at most %s; start "
                     "again in another directory, with a larger --batch-size",
                     human_bytes(growth->plan->target_bytes).text,
                     human_count((uint64_t)batches_expected(growth)).text,
                     human_count(PLAN_MAX_BATCHES).text);
}

static bool on_made(void *context, Pool *pool, Shard *shard, Error *error) {
    Growth *growth = context;
    growth->waiting[shard->order.batch % growth->window] = shard;
    while (growth->plan->target_bytes > 0 && growth->waiting[growth->frontier % growth->window]) {
        Shard **slot = &growth->waiting[growth->frontier % growth->window];
        judge_frontier(growth, pool, *slot);
        *slot = NULL;
    }
    return check_reach(growth, error);
}

// A last batch that is not full will be made again, so its bytes do not count as before.
static bool find_frontier(Growth *growth, Error *error) {
    Plan *plan = growth->plan;
    Stats stats;
    if (!stats_collect(growth->producer->directory, plan, &stats, error)) {
        return false;
    }
    if (tally_total(&stats.tally).text_bytes >= plan->target_bytes) {
        plan->target_bytes = 0;
        return true;
    }
    growth->frontier = growth->next_batch = (uint32_t)(plan->count / plan->batch_size);
    Plan full_batches = *plan;
    full_batches.count = records_before(growth);
    bool ok = stats_collect(growth->producer->directory, &full_batches, &stats, error);
    growth->bytes_before = tally_total(&stats.tally).text_bytes;
    return ok && check_reach(growth, error);
}

int grow_to_size(Producer *producer, Error *error) {
    Growth growth = {.producer = producer,
                     .plan = producer->plan,
                     .window = 2 * pool_worker_limit(producer->pool)};
    if (!find_frontier(&growth, error)) {
        return STATUS_FAILED;
    }
    producer->records_done = records_before(&growth);
    producer->records_expected = 0;
    growth.waiting = memory_allocate(growth.window, sizeof(Shard *));
    int status = producer_run(producer, (Schedule){&growth, next_order, on_made}, error);
    for (uint32_t i = 0; i < growth.window; i++) {
        if (growth.waiting[i]) {
            producer_discard(growth.waiting[i]);
        }
    }
    free(growth.waiting);
    return status;
}
