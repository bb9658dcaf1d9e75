// The words that mean something to the plain back end, whatever the program.
#pragma once

#include "common/table.h"

typedef enum {
    WORD_FREE,
    WORD_GLOBAL,   // CUDA, the C library or our own code defines it, but a local may hide that
    WORD_RESERVED, // a keyword, a macro or a type
} WordUse;

typedef struct {
    WordUse use;
    const char *helper;              // the definition of the helper with this name
    const struct Spelling *spelling; // the first row for Warp's built-in with this name
} Word;

Table *words_create(Arena *arena);

// The entry is made if it is new.
Word *words_enter(Table **vocabulary, Arena *arena, Str text);

static inline WordUse words_use(Table *vocabulary, Str text) {
    const Word *word = table_get(vocabulary, text);
    return word ? word->use : WORD_FREE;
}
