// A hash table from 64-bit numbers to 64-bit numbers. A zeroed NumberMap is empty and ready.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A value of 0 marks a free slot.
typedef struct {
    uint64_t key;
    uint64_t value;
} NumberEntry;

typedef struct {
    NumberEntry *slots;
    size_t capacity;
    size_t count;
} NumberMap;

// Where the key's value is kept. It is 0 for a new key, and the caller must then make it non-zero.
uint64_t *number_map_at(NumberMap *map, uint64_t key);

// 0 if the key is not there.
uint64_t number_map_get(const NumberMap *map, uint64_t key);

// The map's `count` entries by rising key. Release them with free().
NumberEntry *number_map_sorted(const NumberMap *map);
void number_map_free(NumberMap *map);
