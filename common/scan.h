// Looks at padded text sixteen bytes at a time, without a branch for each byte. What is found is a
// set of marks: one bit for each byte, the first byte's lowest.
#pragma once

#include "common/str.h"

#include <endian.h>

enum { SCAN_BYTES = 16, SCAN_BLOCK_BYTES = 64 };

_Static_assert((int)SCAN_BLOCK_BYTES < STR_PADDING, "a scan may begin at a text's end");

typedef unsigned char ScanBytes __attribute__((vector_size(SCAN_BYTES)));
typedef char ScanMatches __attribute__((vector_size(SCAN_BYTES)));
typedef uint64_t ScanWords __attribute__((vector_size(SCAN_BYTES)));

// A comparison of vectors.
typedef ScanMatches ScanTest(ScanBytes bytes);

static inline ScanBytes scan_load(const void *text) {
    ScanBytes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

static inline uint64_t scan_gather(ScanMatches matches) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(matches);
#else
    // The product gathers the top bits of eight bytes in its own top byte.
    ScanWords tops = (ScanWords)matches & UINT64_C(0x8080808080808080);
    const uint64_t gather = UINT64_C(0x0002040810204081);
    return le64toh(tops[0]) * gather >> 56 | le64toh(tops[1]) * gather >> 56 << 8;
#endif
}

static inline uint64_t scan_marks(const char *text, ScanTest *test) {
    return scan_gather(test(scan_load(text)));
}

static inline uint64_t scan_block(const char *text, ScanTest *test) {
    return scan_marks(text, test) | scan_marks(text + 16, test) << 16 |
           scan_marks(text + 32, test) << 32 | scan_marks(text + 48, test) << 48;
}

// The block of `text` at `start`, without the marks past its end.
static inline uint64_t scan_block_of(Str text, size_t start, ScanTest *test) {
    size_t rest = text.length - start;
    uint64_t marks = scan_block(text.data + start, test);
    return rest < SCAN_BLOCK_BYTES ? marks & ((UINT64_C(1) << rest) - 1) : marks;
}

// There must be one.
static inline size_t scan_first(uint64_t marks) {
    return (unsigned)__builtin_ctzll(marks);
}

// How many bytes pass the test before one fails.
static inline size_t scan_while(const char *text, ScanTest *test) {
    size_t length = 0;
    for (size_t run = SCAN_BYTES; run == SCAN_BYTES; length += run) {
        run = scan_first(~scan_marks(text + length, test));
    }
    return length;
}

// Lists the offsets of the bytes that pass the test, which should be few, and returns the list's
// end. It may write one entry there.
static inline uint32_t *scan_list(Str text, ScanTest *test, uint32_t *end) {
    for (size_t start = 0; start < text.length; start += SCAN_BLOCK_BYTES) {
        uint64_t marks = scan_block_of(text, start, test);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                *end = (uint32_t)(start + scan_first(marks | UINT64_C(1) << 63));
                end += marks != 0;
                marks &= marks - 1;
            }
        } while (marks);
    }
    return end;
}

// Shifted so that one signed comparison tells.
static inline ScanMatches scan_within(ScanBytes bytes, unsigned char low, unsigned char high) {
    typedef signed char Signed __attribute__((vector_size(SCAN_BYTES)));
    return (ScanMatches)((Signed)(bytes + (unsigned char)(0x7f - high)) >
                         (signed char)(0x7e - high + low));
}

static inline ScanMatches scan_is_space(ScanBytes bytes) {
    return (ScanMatches)(bytes == ' ');
}

// The first sixteen bytes of a text, with zeros past its end.
static inline ScanWords scan_head(Str text) {
    static const uint64_t MASKS[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    size_t length = text.length < SCAN_BYTES ? text.length : SCAN_BYTES;
    return (ScanWords)(scan_load(text.data) & scan_load((const char *)MASKS + SCAN_BYTES - length));
}

// For tables of short words: quick, and blind to all past the sixteenth byte.
static inline uint32_t scan_hash(Str word) {
    ScanWords head = scan_head(word);
    uint64_t low = le64toh(head[0]) * UINT64_C(0x9e3779b97f4a7c15);
    return ((low ^ low >> 32) + le64toh(head[1])) * UINT64_C(0xd6e8feb86659fd93) >> 32;
}

// Like str_equal, but short words need no call.
static inline bool scan_words_equal(Str a, Str b) {
    uint64_t differences = ~scan_gather((ScanMatches)(scan_load(a.data) == scan_load(b.data)));
    size_t alike = scan_first(differences);
    return a.length == b.length && (alike >= a.length || (alike == SCAN_BYTES && str_equal(a, b)));
}
