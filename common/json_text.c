#include "common/json_text.h"

#include "common/pen.h"

enum { CHUNK_BYTES = 3 * SCAN_BYTES, LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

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

static inline uint64_t mark_chunk(const char *chunk) {
    return scan_marks(chunk, json_is_special) | scan_marks(chunk + 16, json_is_special) << 16 |
           scan_marks(chunk + 32, json_is_special) << 32;
}

// A chunk is copied whole, and whatever follows its first special byte is then written over.
static char *write_escaped(char *out, Str padded) {
    const char *end = padded.data + padded.length;
    for (const char *in = padded.data;;) {
        size_t plain = scan_first(mark_chunk(in) | UINT64_C(1) << CHUNK_BYTES);
        memcpy(out, in, CHUNK_BYTES);
        if (in + plain >= end) {
            return out + (end - in);
        }
        in += plain;
        out += plain;
        if (plain < CHUNK_BYTES) {
            out = write_escape(out, (unsigned char)*in++);
        }
    }
}

void json_append_padded(Buffer *out, Str text) {
    char *pen = PEN_LITERAL(buffer_reserve(out, text.length * LONGEST_ESCAPE + 2), "\"");
    pen_end(out, PEN_LITERAL(write_escaped(pen, text), "\""));
}

// The text first moves out of the way, to beyond all that will be written.
void json_escape_from(Buffer *out, size_t start) {
    size_t length = out->length - start;
    size_t gap = length * LONGEST_ESCAPE + CHUNK_BYTES;
    char *moved = buffer_reserve(out, gap + length) + gap;
    char *pen = out->data + start;
    pen_end(out, write_escaped(pen, (Str){memcpy(moved, pen, length), length}));
}

void json_append_string(Buffer *out, Str text) {
    BUFFER_LITERAL(out, "\"");
    buffer_append(out, text);
    json_escape_from(out, out->length - text.length);
    BUFFER_LITERAL(out, "\"");
}
