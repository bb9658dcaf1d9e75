#include "common/number_map.h"

#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static NumberEntry *find_slot(const NumberMap *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t slot = random_mix(key) & mask;
    while (map->slots[slot].value != 0 && map->slots[slot].key != key) {
        slot = (slot + 1) & mask;
    }
    return &map->slots[slot];
}

static void grow(NumberMap *map) {
    NumberMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->slots = memory_allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value != 0) {
            *find_slot(map, old.slots[i].key) = old.slots[i];
        }
    }
    free(old.slots);
}

uint64_t *number_map_at(NumberMap *map, uint64_t key) {
    if (map->count >= map->capacity / 4 * 3) {
        grow(map);
    }
    NumberEntry *entry = find_slot(map, key);
    map->count += entry->value == 0;
    entry->key = key;
    return &entry->value;
}

uint64_t number_map_get(const NumberMap *map, uint64_t key) {
    return map->capacity > 0 ? find_slot(map, key)->value : 0;
}

static int by_key(const void *left, const void *right) {
    uint64_t a = ((const NumberEntry *)left)->key;
    uint64_t b = ((const NumberEntry *)right)->key;
    return (a > b) - (a < b);
}

NumberEntry *number_map_sorted(const NumberMap *map) {
    NumberEntry *entries = memory_allocate(map->count + 1, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value != 0) {
            entries[count++] = map->slots[i];
        }
    }
    qsort(entries, count, sizeof *entries, by_key);
    return entries;
}

void number_map_free(NumberMap *map) {
    free(map->slots);
    *map = (NumberMap){0};
}
