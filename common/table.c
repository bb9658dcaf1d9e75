#include "common/table.h"

#include <xxhash.h>

struct Table {
    Str key;
    void *value;
    Table *branches[4];
};

static Table **find(Table **link, Str key) {
    uint64_t path = XXH3_64bits(key.data, key.length);
    for (; *link && !str_equal((*link)->key, key); path <<= 2) {
        link = &(*link)->branches[path >> 62];
    }
    return link;
}

void *table_get(Table *table, Str key) {
    const Table *entry = *find(&table, key);
    return entry ? entry->value : NULL;
}

void **table_at(Table **table, Str key, Arena *arena) {
    Table **link = find(table, key);
    if (!*link) {
        *link = ARENA_NEW(arena, Table);
        (*link)->key = arena_copy(arena, key);
    }
    return &(*link)->value;
}
