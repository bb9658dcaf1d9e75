// XXH3 hashes of what a dataset holds.
//
// The digest of a set of text lines is the sum of each line's hash, its newline included.
// Digests of disjoint sets add up to the digest of their union, so the result does not depend on
// how the lines were divided among files.
#pragma once

#include "common/str.h"

#include <stdint.h>

uint64_t digest_line(Str line_with_newline);

// Hashes bytes that come in pieces.
typedef struct XXH3_state_s Hasher;

Hasher *hasher_create(void);
void hasher_destroy(Hasher *hasher);
void hasher_add(Hasher *hasher, Str bytes);
uint64_t hasher_result(const Hasher *hasher);
