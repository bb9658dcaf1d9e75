#include "common/digest_avx2.h"

#ifdef DIGEST_MAY_USE_AVX2
#pragma GCC target("avx2")

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_avx2_hash(Str bytes) {
    return XXH3_64bits(bytes.data, bytes.length);
}

void digest_avx2_add(void *state, Str bytes) {
    XXH3_64bits_update(state, bytes.data, bytes.length);
}
#endif
