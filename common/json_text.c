// Every byte of every record passes through here, so text is copied a chunk at a time. A chunk is
// copied whole, and whatever follows its first special byte is then written over.
#include "common/json_text.h"

enum { LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

// copy_chunk returns the number of leading bytes that need no escape.
#ifdef __SSE2__

#include <emmintrin.h>

enum { CHUNK_BYTES = 64 };

static inline uint64_t copy_and_mark(char *out, const char *in, size_t offset) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(in + offset));
    _mm_storeu_si128((__m128i *)(out + offset), bytes);
    // With bit 1 flipped, the quote is the next byte after the control characters.
    __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
    __m128i low = _mm_cmpeq_epi8(flipped, _mm_min_epu8(flipped, _mm_set1_epi8('"' ^ 2)));
    __m128i backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
    return (uint64_t)_mm_movemask_epi8(_mm_or_si128(low, backslash)) << offset;
}

static inline size_t copy_chunk(char *out, const char *in) {
    uint64_t marks = copy_and_mark(out, in, 0) | copy_and_mark(out, in, 16) |
                     copy_and_mark(out, in, 32) | copy_and_mark(out, in, 48);
    return marks ? (size_t)__builtin_ctzll(marks) : CHUNK_BYTES;
}

#else

#include <endian.h>

enum { CHUNK_BYTES = 8 };

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// Sets the top bit of the first byte that is below `limit`, and of none before it.
static inline uint64_t mark_below(uint64_t word, uint8_t limit) {
    return (word - EVERY_BYTE(limit)) & ~word & EVERY_BYTE(0x80);
}

static inline size_t copy_chunk(char *out, const char *in) {
    uint64_t word;
    memcpy(&word, in, sizeof word);
    memcpy(out, &word, sizeof word);
    word = le64toh(word);
    uint64_t marks = mark_below(word, ' ') | mark_below(word ^ EVERY_BYTE('"'), 1) |
                     mark_below(word ^ EVERY_BYTE('\\'), 1);
    return marks ? (size_t)__builtin_ctzll(marks) / 8 : CHUNK_BYTES;
}

#endif

static inline char *write_escape(char *out, unsigned char byte) {
    static const char LETTERS['\\' + 1] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    *out++ = '\\';
    if (LETTERS[byte]) {
        *out++ = LETTERS[byte];
        return out;
    }
    *out++ = 'u';
    *out++ = '0';
    *out++ = '0';
    *out++ = (char)('0' + byte / 16);
    *out++ = "0123456789abcdef"[byte % 16];
    return out;
}

typedef struct {
    const char *in;
    char *out;
} Cursor;

// Stops at `limit`, or less than a chunk past it.
static inline Cursor escape_up_to(Cursor at, const char *limit) {
    while (at.in < limit) {
        size_t plain = copy_chunk(at.out, at.in);
        at.in += plain;
        at.out += plain;
        if (plain < CHUNK_BYTES) {
            at.out = write_escape(at.out, (unsigned char)*at.in++);
        }
    }
    return at;
}

// The last bytes, at most a chunk, are padded so that nothing beyond the text is read.
static char *escape_tail(char *out, Str tail) {
    char padded[2 * CHUNK_BYTES];
    memset(padded, ' ', sizeof padded);
    memcpy(padded, tail.data, tail.length);
    const char *end = padded + tail.length;
    Cursor at = escape_up_to((Cursor){padded, out}, end);
    return at.out - (at.in - end);
}

void json_append_string(Buffer *out, Str text) {
    Cursor at = {text.data, buffer_reserve(out, text.length * LONGEST_ESCAPE + CHUNK_BYTES + 2)};
    *at.out++ = '"';
    if (text.length > CHUNK_BYTES) {
        at = escape_up_to(at, text.data + text.length - CHUNK_BYTES);
    }
    if (text.length > 0) {
        at.out = escape_tail(at.out, str_between(at.in, text.data + text.length));
    }
    *at.out++ = '"';
    out->length = (size_t)(at.out - out->data);
}
