// The little that the compiler has to know about Python's view of characters.
#pragma once

#include "common/text.h"

// Without white space at either end, as Python's str.strip() sees it.
Str unicode_strip(Str text);

// Whether str.splitlines() ends a line at a character at which Python's own parser does not.
bool unicode_is_odd_line_break(uint32_t character);

// The spaces, quotation marks, dashes and symbols that come with text pasted from elsewhere.
bool unicode_is_punctuation(uint32_t character);

// The non-ASCII letters that may stand in a name: those that Python's normalisation leaves alone.
bool unicode_is_plain_letter(uint32_t character);
