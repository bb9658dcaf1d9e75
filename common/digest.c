// xxHash's own choice at run time includes AVX-512, for which some processors slow their clock.
#include "common/digest.h"

#include "common/digest_avx2.h"
#include "common/memory.h"

#include <stdlib.h>

// From the header, so that a state is laid out as digest_avx2.c expects.
#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1 // forced inlining fails under -Og
#include <xxhash.h>

struct Hasher {
    XXH3_state_t state;
};

uint64_t digest_line(Str line_with_newline) {
#ifdef DIGEST_MAY_USE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        return digest_avx2_hash(line_with_newline);
    }
#endif
    return XXH3_64bits(line_with_newline.data, line_with_newline.length);
}

Hasher *hasher_create(void) {
    Hasher *hasher = memory_allocate_aligned(_Alignof(Hasher), sizeof *hasher);
    XXH3_64bits_reset(&hasher->state);
    return hasher;
}

void hasher_destroy(Hasher *hasher) {
    free(hasher);
}

void hasher_add(Hasher *hasher, Str bytes) {
#ifdef DIGEST_MAY_USE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        digest_avx2_add(&hasher->state, bytes);
        return;
    }
#endif
    XXH3_64bits_update(&hasher->state, bytes.data, bytes.length);
}

uint64_t hasher_result(const Hasher *hasher) {
    return XXH3_64bits_digest(&hasher->state);
}
