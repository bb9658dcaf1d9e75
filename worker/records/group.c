#include "worker/records/group.h"

#include "compiler/shape/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

GroupLabel group_label(uint64_t first_shape, uint32_t seed, uint64_t first_index) {
    GroupLabel label;
    snprintf(label.text, sizeof label.text, "%s-%" PRIu32 "-%" PRIu64,
             shape_label(first_shape, SHAPE_VERSION).text, seed, first_index);
    return label;
}

bool group_read(Str label, uint32_t seed, uint64_t *first_shape, uint64_t *first_index) {
    GroupLabel copy = {{0}};
    if (label.length >= sizeof copy.text || !str_has(label, '-')) {
        return false;
    }
    memcpy(copy.text, label.data, label.length);
    *first_shape = strtoull(copy.text + strlen("s2"), NULL, 16);
    *first_index = strtoull(strrchr(copy.text, '-') + 1, NULL, 10);
    return str_is(label, group_label(*first_shape, seed, *first_index).text);
}
