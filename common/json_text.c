#include "common/json_text.h"

#include "common/pen.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Every byte of every record passes through here. A processor cannot foresee where lines end, so no
// branch depends on that: one pass lists the bytes that need an escape, and a second moves the same
// amount for each stretch between them, writing over what it moved too much.

enum {
    BLOCK_BYTES = 64,
    PIECE_BYTES = 2048,
    USUAL_MARKS = 4,     // in a block, at most
    USUAL_STRETCH = 112, // likewise
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
};

_Static_assert((int)USUAL_STRETCH <= STR_PADDING, "a move may begin at the text's end");

// mark_block has a bit for each byte that needs an escape.
#ifdef __SSE2__

static inline uint64_t mark_sixteen(const char *block, size_t offset) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(block + offset));
    // With bit 1 flipped, the quote is the next byte after the control characters.
    __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
    __m128i low = _mm_cmpeq_epi8(flipped, _mm_min_epu8(flipped, _mm_set1_epi8('"' ^ 2)));
    __m128i backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
    return (uint64_t)_mm_movemask_epi8(_mm_or_si128(low, backslash)) << offset;
}

static inline uint64_t mark_block(const char *block) {
    return mark_sixteen(block, 0) | mark_sixteen(block, 16) | mark_sixteen(block, 32) |
           mark_sixteen(block, 48);
}

#else

#include <endian.h>

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// Sets the top bit of each byte that is below `limit`.
static inline uint64_t mark_below(uint64_t word, uint8_t limit) {
    return ~(((word & EVERY_BYTE(0x7f)) + EVERY_BYTE(0x80 - limit)) | word) & EVERY_BYTE(0x80);
}

static inline uint64_t mark_block(const char *block) {
    uint64_t marks = 0;
    for (size_t offset = 0; offset < BLOCK_BYTES; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, block + offset, sizeof word);
        word = le64toh(word);
        uint64_t tops = mark_below(word, ' ') | mark_below(word ^ EVERY_BYTE('"'), 1) |
                        mark_below(word ^ EVERY_BYTE('\\'), 1);
        marks |= (tops * UINT64_C(0x0002040810204081) >> 56) << offset;
    }
    return marks;
}

#endif

static inline uint16_t *list_marks(uint16_t *end, size_t start, uint64_t marks) {
    do {
#pragma GCC unroll 4
        for (int i = 0; i < USUAL_MARKS; i++) {
            *end = (uint16_t)(start + __builtin_ctzll(marks | UINT64_C(1) << 63));
            end += marks != 0;
            marks &= marks - 1;
        }
    } while (marks);
    return end;
}

// Returns the end of the list.
static uint16_t *find_special_bytes(Str piece, uint16_t *end) {
    size_t start = 0;
    for (; start + BLOCK_BYTES <= piece.length; start += BLOCK_BYTES) {
        end = list_marks(end, start, mark_block(piece.data + start));
    }
    uint64_t within = (UINT64_C(1) << (piece.length - start)) - 1;
    return list_marks(end, start, mark_block(piece.data + start) & within);
}

static inline char *write_escape(char *out, unsigned char byte) {
    static const char LETTERS['\\' + 1] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    char letter = LETTERS[byte];
    *out++ = '\\';
    if (letter) {
        *out++ = letter;
        return out;
    }
    out = PEN_LITERAL(out, "u00");
    *out++ = (char)('0' + byte / 16);
    *out++ = "0123456789abcdef"[byte % 16];
    return out;
}

static char *write_piece(char *out, Str piece) {
    uint16_t places[PIECE_BYTES + 1];
    const uint16_t *end = find_special_bytes(piece, places);
    const char *plain = piece.data;
    for (const uint16_t *place = places; place < end; place++) {
        const char *special = piece.data + *place;
        out = pen_write_padded(out, str_between(plain, special), USUAL_STRETCH);
        out = write_escape(out, (unsigned char)*special);
        plain = special + 1;
    }
    return pen_write_padded(out, str_between(plain, piece.data + piece.length), USUAL_STRETCH);
}

static size_t room_for(Str text) {
    return text.length * LONGEST_ESCAPE + STR("\"\"").length;
}

void json_append_padded(Buffer *out, Str text) {
    char *pen = PEN_LITERAL(buffer_reserve(out, room_for(text)), "\"");
    for (size_t start = 0; start < text.length; start += PIECE_BYTES) {
        size_t rest = text.length - start;
        pen = write_piece(pen, (Str){text.data + start, rest < PIECE_BYTES ? rest : PIECE_BYTES});
    }
    pen_end(out, PEN_LITERAL(pen, "\""));
}

// The buffer itself holds the copy, beyond all that will be written.
void json_append_string(Buffer *out, Str text) {
    size_t gap = room_for(text) + STR_PADDING;
    char *copy = buffer_reserve(out, gap + text.length) + gap;
    if (text.length > 0) {
        memcpy(copy, text.data, text.length);
    }
    json_append_padded(out, (Str){copy, text.length});
}
