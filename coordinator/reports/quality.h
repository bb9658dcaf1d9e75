// Judges records together, from the workers' verdicts on each: duplicates, gaps and leaks.
#pragma once

#include "common/counter.h"
#include "coordinator/input/dealer.h"
#include "proto/validate.h"

typedef struct {
    Input *input; // its findings are the problems
    uint64_t records;
    uint64_t invalid;
    uint64_t with_shape;
    uint64_t repeated_sources; // that are no fault
    uint64_t matches[MATCH_COUNT];
    uint64_t splits[SPLIT_UNKNOWN + 1];
    Counter categories;
    NumberMap sources;       // a fingerprint to the place of its first record
    NumberMap shapes;        // likewise
    NumberMap shared_shapes; // in two splits, where something else than the shape decides those
    NumberMap indices;       // those met in the current batch
    uint64_t last_index;
    const InputFile *last_file;
} Quality;

// Returns an exit status, as dealer_run does. Free `quality` whatever it is.
int quality_assess(Input *input, PoolOptions options, Quality *quality, Error *error);
void quality_free(Quality *quality);

void quality_append_json(const Quality *quality, Buffer *out);
void quality_append_table(const Quality *quality, Buffer *out);
