#include "coordinator/run/fill.h"

#include "coordinator/status.h"

typedef struct {
    const Plan *plan;
    const Inventory *inventory;
    uint32_t next_batch;
} Fill;

static bool next_order(void *context, Order *order) {
    Fill *fill = context;
    while (fill->next_batch < fill->inventory->batch_count) {
        uint32_t batch = fill->next_batch++;
        if (inventory_lacks(fill->inventory, batch)) {
            *order = (Order){.batch = batch, .least = plan_batch_records(fill->plan, batch)};
            return true;
        }
    }
    return false;
}

static bool on_made(void *context, Pool *pool, Shard *shard, Error *error) {
    (void)context;
    (void)error;
    producer_commit(shard, pool);
    return true;
}

int fill_gaps(Producer *producer, const Inventory *inventory, Error *error) {
    if (inventory_lack_count(inventory) == 0) {
        return STATUS_DONE;
    }
    producer->records_done = tally_total(&inventory->intact.tally).records;
    producer->records_expected = producer->records_done;
    for (uint32_t batch = 0; batch < inventory->batch_count; batch++) {
        if (inventory_lacks(inventory, batch)) {
            producer->records_expected += plan_batch_records(producer->plan, batch);
        }
    }
    Fill fill = {.plan = producer->plan, .inventory = inventory};
    return producer_run(producer, (Schedule){&fill, next_order, on_made}, error);
}
