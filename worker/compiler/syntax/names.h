// Interned identifiers. A name is one object per module, so later stages compare pointers and hang
// what they know about a name on the name itself.
#pragma once

#include "common/arena.h"
#include "worker/compiler/syntax/token.h"

typedef struct Object Object;

struct Name {
    Str text;
    uint32_t hash;
    uint8_t token; // TOKEN_NAME, or the keyword
    Name *same_bucket;
    Name *older;

    uint32_t shape_number;      // from 1, in order of appearance
    uint32_t scope_hint;        // where the name last stood in a scope
    const void *parameter_of;   // for the digest: the last function seen to have it as a parameter
    const void *assigned_in;    // and the last seen to assign it
    const Object *global;       // what the module binds it to, or NULL
    const Object *warp_meaning; // what `wp.<name>` is, once that has been asked
};

enum { NAMES_BUCKET_COUNT = 4096, NAMES_KEYWORD_COUNT = 35 };

typedef struct {
    Name *buckets[NAMES_BUCKET_COUNT];
    Name keywords[NAMES_KEYWORD_COUNT];
    Name *newest;
    Arena *arena;
} Names;

// `names` must be zeroed.
void names_init(Names *names, Arena *arena);

// Forgets all but the keywords. Call it before the arena is reset.
void names_reset(Names *names);

// `hash` is str_hash(text). The text must outlive the module.
Name *names_intern(Names *names, Str text, uint32_t hash);

// NULL if the module never mentions the name.
Name *names_find(const Names *names, Str text);
