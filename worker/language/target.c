#include "worker/language/target.h"

#include "common/memory.h"

#include <string.h>

static const Target TARGETS[] = {
    {.version = "1.10.1"},
    {
        .version = "1.20.1",
        .subscript_annotations = true,
        .short_circuits = true,
        .ternary_loads_in_arms = true,
        .augmented_runs_once = true,
        .wide_literals = true,
        .merges_after_branches = true,
        .writes_through_slots = true,
    },
};

size_t target_count(void) {
    return COUNT_OF(TARGETS);
}

const Target *target_at(size_t index) {
    return &TARGETS[index];
}

const Target *target_find(const char *version) {
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        if (strcmp(TARGETS[i].version, version) == 0) {
            return &TARGETS[i];
        }
    }
    return NULL;
}
