// Lines and characters of UTF-8 text.
#pragma once

#include "common/buffer.h"

#define TEXT_BYTE_ORDER_MARK STR("\xef\xbb\xbf")

// Takes the next line off `rest`, without its newline. False when nothing is left.
static inline bool text_next_line(Str *rest, Str *line) {
    if (rest->length == 0) {
        return false;
    }
    const char *end = rest->data + rest->length;
    const char *newline = memchr(rest->data, '\n', rest->length);
    *line = str_between(rest->data, newline ? newline : end);
    *rest = str_between(newline ? newline + 1 : end, end);
    return true;
}

// Without the spaces, tabs and line ends around it.
Str text_trim(Str text);
bool text_ends_with(Str text, Str suffix);

// Whether a user would mean the same by both: in any letter case, and with `-` for `_`.
bool text_same_name(Str a, Str b);

static inline bool text_is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// Both give the bytes of the first character; 0 if the text is empty or does not start with valid
// UTF-8.
size_t text_decode(Str text, uint32_t *character);
size_t text_character_length(Str text);
size_t text_count_characters(Str text);
size_t text_count_newlines(Str text);
size_t text_count_nonblank_lines(Str text);

// At most `bytes` of the text, cut between characters.
Str text_prefix(Str text, size_t bytes);

// Text with a zero byte is taken for UTF-16, whose byte order iconv takes from the mark. False if
// it is not that.
bool text_append_as_utf8(Str bytes, Buffer *out);

// Appends text from a file so that it is safe on a terminal and in JSON: control characters and
// bytes that are not UTF-8 become '?'.
void text_append_printable(Buffer *out, Str text);

// The same, but its newlines stay.
void text_append_printable_lines(Buffer *out, Str text);
