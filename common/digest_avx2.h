// For digest.c alone: xxHash's own header, compiled for AVX2.
#pragma once

#include "common/digest.h"

#if defined(__x86_64__) && !defined(__clang__)
#define DIGEST_MAY_USE_AVX2
#endif

uint64_t digest_avx2_hash(Str bytes);

// `state` is an XXH3_state_t.
void digest_avx2_add(void *state, Str bytes);
