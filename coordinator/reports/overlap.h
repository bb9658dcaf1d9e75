// Which records of one input have the shape of a record of another.
#pragma once

#include "common/number_map.h"
#include "coordinator/input/dealer.h"

// Adds each shape of the input to the map, with a bit for each split that has it. A record that
// cannot be read fails it, since its shape would go unnoticed. Returns as dealer_run does.
int overlap_collect(Input *input, PoolOptions options, NumberMap *shapes, Error *error);

enum { OVERLAP_SPLITS = SPLIT_UNKNOWN + 1 };

// Of the second input, by its splits.
typedef struct {
    uint64_t records[OVERLAP_SPLITS];
    uint64_t shared[OVERLAP_SPLITS];
    uint64_t shared_with[OVERLAP_SPLITS][OVERLAP_SPLITS]; // and then by the first input's
} Overlap;

int overlap_measure(Input *first, Input *second, PoolOptions options, Overlap *overlap,
                    Error *error);
void overlap_append_json(const Overlap *overlap, Buffer *out);
void overlap_append_words(const Overlap *overlap, const char *first, const char *second,
                          Buffer *out);
