#include "common/arena.h"

#include "common/memory.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 256 * 1024 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t size;
    char bytes[];
};

static void use_block(Arena *arena, ArenaBlock *block) {
    *arena = (Arena){.blocks = block, .next = block->bytes, .end = block->bytes + block->size};
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size + STR_PADDING);
}

void arena_grow(Arena *arena, size_t size) {
    size = size < BLOCK_SIZE ? BLOCK_SIZE : size;
    ArenaBlock *block = memory_resize(NULL, sizeof *block + size + STR_PADDING);
    block->older = arena->blocks;
    block->size = size;
    use_block(arena, block);
}

Str arena_copy(Arena *arena, Str text) {
    char *copy = arena_take_text(arena, text.length + 1);
    if (text.length > 0) {
        memcpy(copy, text.data, text.length);
    }
    copy[text.length] = '\0';
    return (Str){copy, text.length};
}

void arena_reset(Arena *arena) {
    ArenaBlock *block = arena->blocks;
    if (!block) {
        return;
    }
    while (block->older) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
    use_block(arena, block);
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    free(arena->blocks);
    *arena = (Arena){0};
}
