// Number and string literals: where they end, and what they stand for.
#pragma once

#include "compiler/syntax/number.h"
#include "compiler/syntax/source.h"

// Both return the end of the literal that begins at `start`, and refuse a malformed one.
const char *literal_skip_number(const Source *source, const char *start);
const char *literal_skip_string(const Source *source, const char *start);

// `r`, `b`, `f`, `rb` and so on.
bool literal_is_string_prefix(Str letters);

// Whether a string literal is ordinary text, and neither bytes nor formatted.
bool literal_is_text(Str literal);

// Fails for an imaginary number, and for an int beyond INTEGER_LIMIT.
bool literal_number(Str literal, Arena *arena, Number *number);

// Appends the value of a text literal, or of a formatted one with its fields as they are written.
// Fails for bytes, and for an escape that stands for anything but ASCII.
bool literal_append_value(Str literal, Buffer *out);

// Appends the value of a text literal in a function that is indented by `margin` bytes, with every
// character outside printable ASCII escaped.
void literal_append_escaped(const Source *source, Str literal, size_t margin, Buffer *out);
