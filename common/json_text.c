#include "common/json_text.h"

#include "common/pen.h"

enum { PIECE_BYTES = 4096, LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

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

// Finding the special bytes first lets the copies between them overlap in time.
static char *write_piece(char *out, Str piece) {
    uint32_t specials[PIECE_BYTES + 1];
    const uint32_t *end = simd_list(piece, json_is_special, specials);
    const char *in = piece.data;
    for (const uint32_t *special = specials; special < end; special++) {
        Str plain = str_between(in, piece.data + *special);
        out = write_escape(pen_write_padded(out, plain, SIMD_BLOCK_BYTES), piece.data[*special]);
        in = piece.data + *special + 1;
    }
    return pen_write_padded(out, str_between(in, piece.data + piece.length), SIMD_BLOCK_BYTES);
}

static char *write_escaped(char *out, Str padded) {
    for (size_t start = 0; start < padded.length; start += PIECE_BYTES) {
        size_t rest = padded.length - start;
        out = write_piece(out, (Str){padded.data + start, rest < PIECE_BYTES ? rest : PIECE_BYTES});
    }
    return out;
}

void json_append_padded(Buffer *out, Str text) {
    char *pen = PEN_LITERAL(buffer_reserve(out, text.length * LONGEST_ESCAPE + 2), "\"");
    pen_end(out, PEN_LITERAL(write_escaped(pen, text), "\""));
}

// The text first moves out of the way, to beyond all that will be written.
void json_escape_from(Buffer *out, size_t start) {
    size_t length = out->length - start;
    size_t gap = length * LONGEST_ESCAPE + SIMD_BLOCK_BYTES;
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
