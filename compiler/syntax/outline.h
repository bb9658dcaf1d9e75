// Where a text has names and other characters, as marks (see common/simd.h). With these the lexer
// finds most tokens without looking at each byte.
#pragma once

#include "common/simd.h"

// Of one block of the text.
typedef struct {
    uint64_t names;   // ASCII letters, digits and underscores
    uint64_t singles; // all else but spaces
} Outline;

static inline SimdMatches outline_is_of_name(SimdBytes bytes) {
    return simd_within(bytes | 0x20, 'a', 'z') | simd_within(bytes, '0', '9') |
           (SimdMatches)(bytes == '_');
}

static inline size_t outline_block_count(Str text) {
    return text.length / SIMD_BLOCK_BYTES + 2;
}

static inline void outline_text(Str padded, Outline *blocks) {
    for (size_t start = 0; start <= padded.length; start += SIMD_BLOCK_BYTES) {
        uint64_t names = simd_block(padded.data + start, outline_is_of_name);
        *blocks++ = (Outline){names, ~(names | simd_block(padded.data + start, simd_is_space))};
    }
    *blocks = (Outline){0};
}

static inline uint64_t outline_join(uint64_t marks, uint64_t following, size_t skipped) {
    return marks >> skipped | following << 1 << (SIMD_BLOCK_BYTES - 1 - skipped);
}

// Of the block that begins at `offset`.
static inline Outline outline_at(const Outline *blocks, size_t offset) {
    const Outline *block = &blocks[offset / SIMD_BLOCK_BYTES];
    size_t skipped = offset % SIMD_BLOCK_BYTES;
    return (Outline){outline_join(block[0].names, block[1].names, skipped),
                     outline_join(block[0].singles, block[1].singles, skipped)};
}

// The first byte of each name and each single character, and the last.
static inline uint64_t outline_firsts(Outline outline) {
    return outline.singles | (outline.names & ~(outline.names << 1));
}

static inline uint64_t outline_lasts(Outline outline) {
    return outline.singles | (outline.names & ~(outline.names >> 1));
}
