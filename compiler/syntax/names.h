// Interned identifiers. A name is one object, so later stages compare pointers. It is only text:
// what it stands for is in an environment. Names outlive a program, since most recur in the next.
#pragma once

#include "common/arena.h"
#include "compiler/syntax/token.h"

enum { NAME_MAX_BYTES = 1000 };

struct Name {
    uint64_t head[2]; // its first bytes, as simd_head gives them
    Str text;         // ends in a NUL
    uint32_t hash;
    uint8_t token; // TOKEN_NAME, or the keyword
    Name *same_bucket;
};

// Zeroed, it is ready for names_trim.
typedef struct {
    Name **buckets;
    size_t bucket_count;
    size_t count;
    Arena arena;
} Names;

// Call it before each program. If there are many names it forgets them all, and says so.
bool names_trim(Names *names);
void names_free(Names *names);

// The text is padded, and is copied if it is new.
Name *names_intern(Names *names, Str text);
