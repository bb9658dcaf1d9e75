// The digest of a set of text lines: the sum of each line's XXH3 hash, its newline included.
//
// Digests of disjoint sets add up to the digest of their union, so the result does not depend on
// how the lines were divided among files.
#pragma once

#include "common/str.h"

#include <stdint.h>
#include <xxhash.h>

static inline uint64_t digest_line(Str line_with_newline) {
    return XXH3_64bits(line_with_newline.data, line_with_newline.length);
}
