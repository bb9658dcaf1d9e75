#include "compiler/module/environment.h"

#include "compiler/module/object.h"

enum { FIRST_CAPACITY = 16, GROWTH = 4 };

static void grow(NameMap *map, Arena *arena) {
    NameMap old = *map;
    map->capacity = old.capacity ? GROWTH * old.capacity : FIRST_CAPACITY;
    map->slots = ARENA_ARRAY(arena, NameEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].name) {
            *name_map_slot(map, old.slots[i].name) = old.slots[i];
        }
    }
}

NameEntry *name_map_enter(NameMap *map, Arena *arena, const Name *name) {
    if (2 * map->count >= map->capacity) {
        grow(map, arena);
    }
    NameEntry *entry = name_map_slot(map, name);
    map->count += !entry->name;
    entry->name = name;
    return entry;
}

Environment *environment_create(Arena *arena, Environment *outer) {
    Environment *environment = ARENA_NEW(arena, Environment);
    environment->outer = outer;
    return environment;
}

void environment_bind(Environment *environment, Arena *arena, const Name *name,
                      const Object *object) {
    name_map_enter(&environment->bindings, arena, name)->object = object;
}

const Object *environment_find(const Environment *environment, const Name *name) {
    for (; environment; environment = environment->outer) {
        const Object *object = environment_own(environment, name);
        if (object || environment->is_open) {
            return object ? object : object_unknown();
        }
    }
    return NULL;
}
