// The little that the compiler has to know about Python's view of characters.
#pragma once

#include "common/text.h"

// Without white space at either end, as Python's str.strip() sees it.
Str unicode_strip(Str text);

// Whether str.splitlines() ends a line at a character at which Python's own parser does not.
bool unicode_is_odd_line_break(uint32_t character);

typedef enum {
    NAME_CHARACTER_ALLOWED,
    NAME_CHARACTER_FORBIDDEN,
    NAME_CHARACTER_DOUBTFUL // releases of Python differ
} NameCharacter;

// Of a character beyond ASCII.
NameCharacter unicode_in_name(uint32_t character, bool is_first);

// Whether the name is as Python would store it (NFKC).
bool unicode_is_normalised(Str text);
