// The digest of a set of text lines: the sum of each line's XXH3 hash, its newline included.
//
// Digests of disjoint sets add up to the digest of their union, so the result does not depend on
// how the lines were divided among files.
#pragma once

#include "common/str.h"

#include <stdint.h>
#if defined(__x86_64__) && !defined(__clang__)
#define DIGEST_MAY_USE_AVX2
#endif

uint64_t digest_line(Str line_with_newline);

// For digest_line alone: the same, where the processor has AVX2.
uint64_t digest_line_with_avx2(Str line_with_newline);
