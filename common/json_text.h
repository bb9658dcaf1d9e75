// Writes JSON strings straight into a buffer, for records, where building a tree would be too slow.
#pragma once

#include "common/buffer.h"
#include "common/simd.h"

// Appends `text`, which is UTF-8, in quotes and escaped.
void json_append_string(Buffer *out, Str text);

// The same without a copy, for padded text.
void json_append_padded(Buffer *out, Str text);

// Escapes what the buffer holds from `start` on.
void json_escape_from(Buffer *out, size_t start);

// With bit 1 flipped, the quote is the next byte after the control characters.
static inline SimdMatches json_is_special(SimdBytes bytes) {
    return (SimdMatches)(((bytes ^ 2) <= ('"' ^ 2)) | (bytes == '\\'));
}

// True if padded text needs no escape. It is quick because it may also be false for long text.
static inline bool json_is_plain(Str text) {
    return text.length < SIMD_BLOCK_BYTES && simd_block_of(text, 0, json_is_special) == 0;
}
