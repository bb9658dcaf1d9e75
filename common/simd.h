// Looks at padded text sixteen bytes at a time, without a branch for each byte. What is found is a
// set of marks: one bit for each byte, the first byte's lowest.
#pragma once

#include "common/str.h"

#include <endian.h>

enum { SIMD_BYTES = 16, SIMD_BLOCK_BYTES = 64 };

_Static_assert((int)SIMD_BLOCK_BYTES < STR_PADDING, "a scan may begin at a text's end");

typedef unsigned char SimdBytes __attribute__((vector_size(SIMD_BYTES)));
typedef char SimdMatches __attribute__((vector_size(SIMD_BYTES)));
typedef uint64_t SimdWords __attribute__((vector_size(SIMD_BYTES)));

// A comparison of vectors.
typedef SimdMatches SimdTest(SimdBytes bytes);

static inline SimdBytes simd_load(const void *text) {
    SimdBytes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

static inline uint64_t simd_gather(SimdMatches matches) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(matches);
#else
    // The product gathers the top bits of eight bytes in its own top byte.
    SimdWords tops = (SimdWords)matches & UINT64_C(0x8080808080808080);
    const uint64_t gather = UINT64_C(0x0002040810204081);
    return le64toh(tops[0]) * gather >> 56 | le64toh(tops[1]) * gather >> 56 << 8;
#endif
}

static inline uint64_t simd_marks(const char *text, SimdTest *test) {
    return simd_gather(test(simd_load(text)));
}

static inline uint64_t simd_block(const char *text, SimdTest *test) {
    return simd_marks(text, test) | simd_marks(text + 16, test) << 16 |
           simd_marks(text + 32, test) << 32 | simd_marks(text + 48, test) << 48;
}

// The block of `text` at `start`, without the marks past its end.
static inline uint64_t simd_block_of(Str text, size_t start, SimdTest *test) {
    size_t rest = text.length - start;
    uint64_t marks = simd_block(text.data + start, test);
    return rest < SIMD_BLOCK_BYTES ? marks & ((UINT64_C(1) << rest) - 1) : marks;
}

// There must be one.
static inline size_t simd_first(uint64_t marks) {
    return (unsigned)__builtin_ctzll(marks);
}

// How many bytes pass the test before one fails.
static inline size_t simd_while(const char *text, SimdTest *test) {
    size_t length = 0;
    for (size_t run = SIMD_BYTES; run == SIMD_BYTES; length += run) {
        run = simd_first(~simd_marks(text + length, test));
    }
    return length;
}

// Lists the offsets of the bytes that pass the test, which should be few, and returns the list's
// end. It may write one entry there.
static inline uint32_t *simd_list(Str text, SimdTest *test, uint32_t *end) {
    for (size_t start = 0; start < text.length; start += SIMD_BLOCK_BYTES) {
        uint64_t marks = simd_block_of(text, start, test);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                *end = (uint32_t)(start + simd_first(marks | UINT64_C(1) << 63));
                end += marks != 0;
                marks &= marks - 1;
            }
        } while (marks);
    }
    return end;
}

// Shifted so that one signed comparison tells.
static inline SimdMatches simd_within(SimdBytes bytes, unsigned char low, unsigned char high) {
    typedef signed char Signed __attribute__((vector_size(SIMD_BYTES)));
    return (SimdMatches)((Signed)(bytes + (unsigned char)(0x7f - high)) >
                         (signed char)(0x7e - high + low));
}

static inline SimdMatches simd_is_space(SimdBytes bytes) {
    return (SimdMatches)(bytes == ' ');
}

// The first sixteen bytes of a text, with zeros past its end.
static inline SimdWords simd_head(Str text) {
    static const uint64_t MASKS[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    size_t length = text.length < SIMD_BYTES ? text.length : SIMD_BYTES;
    return (SimdWords)(simd_load(text.data) & simd_load((const char *)MASKS + SIMD_BYTES - length));
}
