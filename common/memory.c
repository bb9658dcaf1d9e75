#include "common/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_require(void *memory) {
    if (!memory) {
        fputs("farm: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_allocate(size_t count, size_t item_size) {
    return memory_require(calloc(count ? count : 1, item_size));
}

void *memory_resize(void *memory, size_t size) {
    return memory_require(realloc(memory, size ? size : 1));
}
