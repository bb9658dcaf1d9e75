// The little that the compiler has to know about UTF-8 and about Python's view of characters.
#pragma once

#include "common/str.h"

static inline bool unicode_is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// The size in bytes of the first character of non-empty text, or 0 if it is not well formed.
size_t unicode_decode(Str text, uint32_t *character);

// In characters.
size_t unicode_length(Str text);

// Without white space at either end, as Python's str.strip() sees it.
Str unicode_strip(Str text);

// Whether str.splitlines() ends a line at a character at which Python's own parser does not.
bool unicode_is_odd_line_break(uint32_t character);

// The spaces, quotation marks, dashes and symbols that come with text pasted from elsewhere.
bool unicode_is_punctuation(uint32_t character);

// The non-ASCII letters that may stand in a name: those that Python's normalisation leaves alone.
bool unicode_is_plain_letter(uint32_t character);
