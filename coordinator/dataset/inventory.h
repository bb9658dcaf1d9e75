// Finds out which batches of a plan are on disk and intact, by reading every stored byte.
#pragma once

#include "coordinator/dataset/stats.h"

typedef enum {
    BATCH_UNSEEN, // outside the share that was looked at
    BATCH_INTACT,
    BATCH_MISSING,
    BATCH_SHORT, // intact, but the plan has grown since
    BATCH_DAMAGED,
    BATCH_STATE_COUNT,
} BatchState;

typedef struct {
    uint8_t *states; // a BatchState for each batch of the plan
    uint32_t batch_count;
    uint32_t in_state[BATCH_STATE_COUNT];
    Stats intact;
    uint64_t short_records;
    Buffer damage; // a line for each of the first damaged batches
} Inventory;

// Fails if a file may not be read or a batch is from another run, since neither may be replaced.
// Free the inventory even then.
bool inventory_take(const char *directory, const Plan *plan, Share share, Inventory *inventory,
                    Error *error);
void inventory_free(Inventory *inventory);

static inline bool inventory_lacks(const Inventory *inventory, uint32_t batch) {
    return inventory->states[batch] > BATCH_INTACT;
}

// How many batches of the share are still to be made.
uint32_t inventory_lack_count(const Inventory *inventory);

// Appends their names, such as "batch_00003, batch_00007 to batch_00009".
void inventory_append_lacking(const Inventory *inventory, Buffer *out);

// Appends the parts to which they belong, such as "1/4, 3/4".
void inventory_append_lacking_parts(const Inventory *inventory, uint32_t of, Buffer *out);
