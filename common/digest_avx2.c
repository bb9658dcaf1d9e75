// xxHash's own header, compiled for AVX2.
#include "common/digest.h"

#ifdef DIGEST_MAY_USE_AVX2
#pragma GCC target("avx2")

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_line_with_avx2(Str line_with_newline) {
    return XXH3_64bits(line_with_newline.data, line_with_newline.length);
}
#endif
