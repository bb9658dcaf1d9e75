// A bump allocator for things that die together. A zeroed Arena is empty and ready.
#pragma once

#include "common/hints.h"
#include "common/str.h"

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    char *next;
    char *end;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

// Under AddressSanitizer only what has been taken may be touched, and a gap follows each piece.
#ifdef FARM_SANITIZED
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 32, ARENA_TEXT_SLACK = STR_PADDING };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size)
enum { ARENA_GAP = 0, ARENA_TEXT_SLACK = 0 };
#endif

#define ARENA_NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))

RARE void arena_grow(Arena *arena, size_t size);

// Sees to it that this much can be taken from one block.
static inline void arena_reserve(Arena *arena, size_t size) {
    if (size > (size_t)(arena->end - arena->next)) {
        arena_grow(arena, size);
    }
}

// Uninitialised memory.
static inline void *arena_take(Arena *arena, size_t size) {
    size_t room = (size + ARENA_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (room >= (size_t)(arena->end - arena->next)) {
        arena_grow(arena, room);
    }
    void *memory = arena->next;
    arena->next += room;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

// The same for padded text. Its padding is whatever follows it, but to the sanitizer.
static inline char *arena_take_text(Arena *arena, size_t length) {
    return arena_take(arena, length + ARENA_TEXT_SLACK);
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

// A padded copy, followed by a NUL that its length does not count.
Str arena_copy(Arena *arena, Str text);

// Forgets every allocation, and keeps one block for the next round.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
