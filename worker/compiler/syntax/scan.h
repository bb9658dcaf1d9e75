// Measures runs of name characters and of spaces, sixteen bytes at a time and without a branch for
// each. The text must lie in an arena, which may be read a little past its end.
#pragma once

#include "common/arena.h"

#include <endian.h>

enum { SCAN_BYTES = 16 };
_Static_assert((int)SCAN_BYTES <= STR_PADDING, "a scan may begin at a text's last byte");

typedef unsigned char ScanBytes __attribute__((vector_size(SCAN_BYTES)));
typedef uint64_t ScanWords __attribute__((vector_size(SCAN_BYTES)));

static inline ScanBytes scan_load(const void *text) {
    ScanBytes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

// How many bytes of a comparison's result are true before the first that is false.
static inline size_t scan_leading(ScanWords matches) {
#ifdef __SSE2__
    typedef char Chars __attribute__((vector_size(SCAN_BYTES)));
    return (size_t)__builtin_ctz(~(unsigned)__builtin_ia32_pmovmskb128((Chars)matches));
#else
    uint64_t low = le64toh(~matches[0]);
    uint64_t high = le64toh(~matches[1]);
    return low    ? (size_t)__builtin_ctzll(low) / 8
           : high ? 8 + (size_t)__builtin_ctzll(high) / 8
                  : SCAN_BYTES;
#endif
}

// Any byte beyond ASCII counts as a letter.
static inline size_t scan_name(const char *text) {
    size_t length = 0;
    for (size_t run = SCAN_BYTES; run == SCAN_BYTES; length += run) {
        ScanBytes bytes = scan_load(text + length);
        run = scan_leading((ScanWords)(((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10) |
                                       (bytes == '_') | (bytes > 0x7f)));
    }
    return length;
}

static inline size_t scan_spaces(const char *text) {
    size_t length = 0;
    for (size_t run = SCAN_BYTES; run == SCAN_BYTES; length += run) {
        run = scan_leading((ScanWords)(scan_load(text + length) == ' '));
    }
    return length;
}

// The first sixteen bytes of a text, with zeros past its end.
static inline ScanWords scan_head(Str text) {
    const ScanBytes positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    unsigned char length = text.length < SCAN_BYTES ? text.length : SCAN_BYTES;
    return (ScanWords)scan_load(text.data) & (ScanWords)(positions < length);
}
