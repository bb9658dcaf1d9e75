// Reads JSON straight from its text, for records, where building a tree would be too slow.
//
// It is strict (RFC 8259, valid UTF-8, paired surrogates). The caller drives it along the shape
// that it expects. After the first failure every call fails, so one check at the end is enough.
#pragma once

#include "common/buffer.h"

enum { JSON_CURSOR_MAX_DEPTH = 64 };

typedef struct {
    const char *start;
    const char *next;
    const char *end;
    Buffer *strings;           // holds the decoded strings
    const char *problem;       // NULL until something fails; `next` then stays at the place
    bool takes_python_numbers; // NaN and Infinity, which Python writes unless it is told not to
} JsonCursor;

// Clears `strings`. Decoded strings stay valid until it is next changed.
JsonCursor json_cursor_start(Str text, Buffer *strings);

// The first byte of the next token, or '\0' at the end and after a failure.
char json_cursor_peek(JsonCursor *cursor);

// Steps through an object: `for (size_t n = 0; json_cursor_member(cursor, n, &key); n++)`, with a
// body that scans the value. False after the closing brace, and on failure.
bool json_cursor_member(JsonCursor *cursor, size_t members_before, Str *key);

bool json_cursor_string(JsonCursor *cursor, Str *value);

// Checks any value, and gives its text as it stands.
bool json_cursor_value(JsonCursor *cursor, Str *text);

// Fails unless only white space is left.
bool json_cursor_finish(JsonCursor *cursor);
