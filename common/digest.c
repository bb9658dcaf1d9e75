#include "common/digest.h"

#include <xxhash.h>

// The library's own choice at run time includes AVX-512, for which some processors slow their
// clock.
uint64_t digest_line(Str line_with_newline) {
#ifdef DIGEST_MAY_USE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        return digest_line_with_avx2(line_with_newline);
    }
#endif
    return XXH3_64bits(line_with_newline.data, line_with_newline.length);
}
