// The encoding that a Python file declares (PEP 263), and its conversion to UTF-8.
#pragma once

#include "common/str.h"

enum { ENCODING_MAX_GROWTH = 3 }; // bytes of UTF-8 for one byte of the file

// As iconv spells it.
typedef struct {
    char name[32];
} Encoding;

// UTF-8 if the file declares none.
Encoding encoding_declared(Str bytes);

// Whether iconv is known to read it as Python does.
bool encoding_is_supported(const Encoding *encoding);

// Converts as much as is valid, and moves `*out` past it. Returns whether that was all.
bool encoding_convert(const Encoding *encoding, Str bytes, char **out);
