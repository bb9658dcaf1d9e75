// Pointers by text, in an arena. A table is a trie of the keys' hashes, and NULL is an empty one.
#pragma once

#include "common/arena.h"

typedef struct Table Table;

// NULL if there is no such key.
void *table_get(Table *table, Str key);

// Where the key's pointer is kept. It is NULL for a new key, which is copied.
void **table_at(Table **table, Str key, Arena *arena);
