// `metadata.group`, which names a group of variants: the shape of its first member, which decides
// the split of all, then the run's seed and that member's index.
#pragma once

#include "common/str.h"

typedef struct {
    char text[64];
} GroupLabel;

GroupLabel group_label(uint64_t first_shape, uint32_t seed, uint64_t first_index);

// False if the text is not a label of that seed.
bool group_read(Str label, uint32_t seed, uint64_t *first_shape, uint64_t *first_index);
