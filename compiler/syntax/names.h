// Interned identifiers. A name is one object, so later stages compare pointers and hang what they
// know about a name on the name itself. Names outlive a module: most recur in the next one.
#pragma once

#include "common/arena.h"
#include "compiler/syntax/mentions.h"
#include "compiler/syntax/token.h"

typedef struct Object Object;
typedef struct Meanings Meanings;

enum { NAME_MAX_BYTES = 1000 };

// What every mention needs comes first, within one line of the cache.
struct Name {
    uint64_t head[2]; // as simd_head gives it
    Mentions mentions;
    uint8_t token; // TOKEN_NAME, or the keyword
    // These two belong to the module in which the name was last seen.
    const Object *global; // what the module binds it to, or NULL
    uint32_t module_number;

    const Meanings *meanings; // in Warp and in Python, once that has been asked
    uint32_t scope_hint;      // where the name last stood in a scope
    uint32_t hash;
    Str text;
    Name *same_bucket;
    uint64_t parameter_in; // the last search for references that saw it as a parameter
    uint64_t assigned_in;  // and the last that saw it assigned
};

// An interned name has a pair of the cache's lines to itself.
typedef struct {
    _Alignas(2 * CACHE_LINE) Name name;
} NameSlot;

enum { NAMES_BUCKET_BITS = 13 };

// Zeroed, it is ready for names_begin_module. A bucket holds its first name in place, so where a
// name lies is mostly known without reading memory.
typedef struct {
    NameSlot buckets[1 << NAMES_BUCKET_BITS];
    Arena arena; // of the other names, long texts, and meanings
    size_t count;
    uint32_t module_number;
    uint64_t search_count;
} Names;

void names_begin_module(Names *names);
void names_free(Names *names);

// Starts to fetch the name from memory, for names_intern.
void names_prefetch(Names *names, Str text);

// Marks the name as seen in this module, and forgets what earlier ones made of it. So it is for the
// lexer alone. The text must lie in an arena.
Name *names_intern(Names *names, Str text);

// NULL if the module never mentions the name.
Name *names_find(Names *names, Str text);
