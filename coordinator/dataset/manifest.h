// A batch's manifest.json: what the batch holds, and enough about its run to carry it on.
#pragma once

#include "coordinator/dataset/plan.h"
#include "proto/tally.h"

typedef struct {
    Plan plan; // as it stood when the batch was made
    uint64_t first;
    uint64_t count;
    Tally tally; // a split without records has no file
    uint64_t stored_hashes[SPLIT_COUNT];
    uint64_t microseconds; // this batch's share of its run's wall time
} Manifest;

void manifest_render(const Manifest *manifest, Buffer *out);

// Refuses a manifest of which any value was changed: it carries a checksum.
bool manifest_parse(Str text, Manifest *manifest, Error *error);

// Also checks that it is the manifest of that batch. If the file could not be read, errno has the
// cause; if it was read and is wrong, errno is 0.
bool manifest_read(const char *directory, uint32_t batch, Manifest *manifest, Error *error);
