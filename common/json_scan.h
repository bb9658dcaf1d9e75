// Reads JSON straight from its text, for records, where building a tree would be too slow.
//
// It is strict (RFC 8259, valid UTF-8, paired surrogates). The caller drives it along the shape
// that it expects. After the first failure every call fails, so one check at the end is enough.
#pragma once

#include "common/buffer.h"

enum { JSON_SCAN_MAX_DEPTH = 64 };

typedef struct {
    const char *start;
    const char *next;
    const char *end;
    Buffer *strings;     // holds the decoded strings
    const char *problem; // NULL until something fails; `next` then stays at the place
} JsonScanner;

// Clears `strings`. Decoded strings stay valid until it is next changed.
JsonScanner json_scan_start(Str text, Buffer *strings);

// The first byte of the next token, or '\0' at the end and after a failure.
char json_scan_peek(JsonScanner *scanner);

// Steps through an object: `for (size_t n = 0; json_scan_member(scanner, n, &key); n++)`, with a
// body that scans the value. False after the closing brace, and on failure.
bool json_scan_member(JsonScanner *scanner, size_t members_before, Str *key);

bool json_scan_string(JsonScanner *scanner, Str *value);

// Checks any value, and gives its text as it stands.
bool json_scan_value(JsonScanner *scanner, Str *text);

// Fails unless only white space is left.
bool json_scan_finish(JsonScanner *scanner);
