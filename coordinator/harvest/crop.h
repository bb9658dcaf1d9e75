// What the workers made of each file of a harvest, in the order of the sources.
#pragma once

#include "coordinator/harvest/sources.h"
#include "coordinator/pool/pool.h"

typedef struct {
    const SourceEntry *entry;
    HarvestOutcome outcome;
} Yield;

// Zeroed, it is empty.
typedef struct {
    Yield *yields;
    size_t count;
    HarvestedKernel *kernels; // those that become records: no two have one source
    size_t kernel_count;
    Buffer *answers; // for each entry of the sources; the texts above lie in these
    size_t answer_count;
    Arena arena;
} Crop;

// Returns an exit status, as pool_run does. A file that ends its workers is only left out.
int crop_gather(Crop *crop, const Sources *sources, const HarvestSetup *setup, PoolOptions pool,
                Error *error);
void crop_free(Crop *crop);
