// Counts by name. A zeroed Counter is empty and ready.
#pragma once

#include "common/arena.h"
#include "common/number_map.h"

typedef struct {
    Str name; // a copy, followed by a NUL
    uint64_t count;
} CounterEntry;

typedef struct {
    CounterEntry *entries; // in order of arrival
    size_t length;
    size_t capacity;
    NumberMap positions; // a name's hash to its position + 1
    Arena names;
} Counter;

// Returns the name's position in `entries`.
size_t counter_add(Counter *counter, Str name, uint64_t count);

// Looks at every entry in turn. 0 for a name that is not there.
uint64_t counter_get(const Counter *counter, Str name);

// The `length` entries, the largest count first and ties by name. Release them with free().
CounterEntry *counter_ranked(const Counter *counter);
void counter_free(Counter *counter);
