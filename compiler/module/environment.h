// What names stand for. A Name is only text: each scope has its own table.
#pragma once

#include "compiler/syntax/names.h"

typedef struct Object Object;

typedef struct {
    const Name *name; // NULL in a free slot
    union {
        const Object *object;
        void *pointer;
        size_t number;
    };
} NameEntry;

// A hash table in an arena. Zeroed, it is empty.
typedef struct {
    NameEntry *slots;
    uint32_t capacity;
    uint32_t count;
} NameMap;

// The name's slot, or the free one that it would take.
static inline NameEntry *name_map_slot(const NameMap *map, const Name *name) {
    uint32_t index = name->hash & (map->capacity - 1);
    while (map->slots[index].name && map->slots[index].name != name) {
        index = (index + 1) & (map->capacity - 1);
    }
    return &map->slots[index];
}

// NULL if the name has no entry.
static inline NameEntry *name_map_find(const NameMap *map, const Name *name) {
    NameEntry *entry = map->count > 0 ? name_map_slot(map, name) : NULL;
    return entry && entry->name ? entry : NULL;
}

// The name's entry, which is zeroed if it is new. It is valid until the next name is entered.
NameEntry *name_map_enter(NameMap *map, Arena *arena, const Name *name);

// The names of a file, of one call of a host function, or of a class.
typedef struct Environment {
    struct Environment *outer;
    NameMap bindings;
    bool is_hidden; // something unknown may stand for its owner
    bool is_open;   // code that farm cannot follow may have bound more names
} Environment;

Environment *environment_create(Arena *arena, Environment *outer);

// A NULL object unbinds the name.
void environment_bind(Environment *environment, Arena *arena, const Name *name,
                      const Object *object);

// Both give NULL for a name that is not bound. The first does not look outwards.
static inline const Object *environment_own(const Environment *environment, const Name *name) {
    const NameEntry *entry = name_map_find(&environment->bindings, name);
    return entry ? entry->object : NULL;
}

const Object *environment_find(const Environment *environment, const Name *name);
