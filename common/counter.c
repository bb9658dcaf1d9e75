#include "common/counter.h"

#include "common/memory.h"

#include <stdlib.h>
#include <xxhash.h>

static void append_entry(Counter *counter, Str name) {
    if (counter->length == counter->capacity) {
        counter->capacity = counter->capacity * 2 + 16;
        counter->entries =
            memory_resize(counter->entries, counter->capacity * sizeof *counter->entries);
    }
    counter->entries[counter->length++] = (CounterEntry){arena_copy(&counter->names, name), 0};
}

size_t counter_add(Counter *counter, Str name, uint64_t count) {
    // Two names with one hash are told apart by giving the second the next key.
    for (uint64_t key = XXH3_64bits(name.data, name.length);; key++) {
        uint64_t *position = number_map_at(&counter->positions, key);
        if (*position == 0) {
            append_entry(counter, name);
            *position = counter->length;
        }
        CounterEntry *entry = &counter->entries[*position - 1];
        if (str_equal(entry->name, name)) {
            entry->count += count;
            return *position - 1;
        }
    }
}

uint64_t counter_get(const Counter *counter, Str name) {
    for (size_t i = 0; i < counter->length; i++) {
        if (str_equal(counter->entries[i].name, name)) {
            return counter->entries[i].count;
        }
    }
    return 0;
}

static int by_rank(const void *left, const void *right) {
    const CounterEntry *a = left;
    const CounterEntry *b = right;
    if (a->count != b->count) {
        return a->count > b->count ? -1 : 1;
    }
    return strcmp(a->name.data, b->name.data);
}

CounterEntry *counter_ranked(const Counter *counter) {
    CounterEntry *ranked = memory_allocate(counter->length + 1, sizeof *ranked);
    for (size_t i = 0; i < counter->length; i++) {
        ranked[i] = counter->entries[i];
    }
    qsort(ranked, counter->length, sizeof *ranked, by_rank);
    return ranked;
}

void counter_free(Counter *counter) {
    free(counter->entries);
    number_map_free(&counter->positions);
    arena_free(&counter->names);
    *counter = (Counter){0};
}
