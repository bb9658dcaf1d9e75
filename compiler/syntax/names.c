#include "compiler/syntax/names.h"

#include "common/memory.h"
#include "common/simd.h"

// Past this many, all are forgotten between two modules.
enum { MOST_REMEMBERED = 8000 };

static uint32_t hash_of(Str text, SimdWords head) {
    uint64_t rest = text.length > SIMD_BYTES ? str_hash(text) : 0;
    uint64_t low = le64toh(head[0]) * UINT64_C(0x9e3779b97f4a7c15);
    return ((low ^ low >> 32) + le64toh(head[1]) + rest) * UINT64_C(0xd6e8feb86659fd93) >> 32;
}

static Name *add(Names *names, Name *name, Str text) {
    SimdWords head = simd_head(text);
    *name = (Name){.head = {head[0], head[1]}, .hash = hash_of(text, head), .token = TOKEN_NAME};
    name->text = text.length < SIMD_BYTES ? (Str){(const char *)name->head, text.length}
                                          : arena_copy(&names->arena, text);
    name->mentions = mentions_of_new_name(name->hash);
    names->count++;
    return name;
}

static Name *take_room(Names *names) {
    char *room = arena_take(&names->arena, sizeof(NameSlot) + _Alignof(NameSlot) - ARENA_ALIGNMENT);
    return (Name *)(room + -(uintptr_t)room % _Alignof(NameSlot));
}

static inline bool begins_with(const Name *name, SimdWords head) {
    return ((name->head[0] ^ head[0]) | (name->head[1] ^ head[1])) == 0;
}

static inline Name *bucket_of(Names *names, uint64_t hash) {
    return &names->buckets[hash * UINT64_C(0x9e3779b97f4a7c15) >> (64 - NAMES_BUCKET_BITS)].name;
}

static inline Name *bucket_of_short(Names *names, SimdWords head) {
    return bucket_of(names, head[0] + head[1]);
}

static OUT_OF_LINE Name *search_or_add(Names *names, Str text) {
    SimdWords head = simd_head(text);
    bool is_long = text.length >= SIMD_BYTES;
    Name *name = is_long ? bucket_of(names, str_hash(text)) : bucket_of_short(names, head);
    if (!name->text.data) {
        return add(names, name, text);
    }
    for (; !begins_with(name, head) || (is_long && !str_equal(name->text, text));
         name = name->same_bucket) {
        if (!name->same_bucket) {
            return name->same_bucket = add(names, take_room(names), text);
        }
    }
    return name;
}

// Most names are short, known, and the first in their bucket.
static inline Name *find_or_add(Names *names, Str text) {
    SimdWords head = simd_head(text);
    Name *first = bucket_of_short(names, head);
    return text.length < SIMD_BYTES && begins_with(first, head) ? first
                                                                : search_or_add(names, text);
}

static Name *find_or_add_copy(Names *names, Str text) {
    return find_or_add(names, arena_copy(&names->arena, text));
}

static void start_afresh(Names *names) {
    static const TokenKind KEYWORDS[] = {TOKEN_KEYWORDS(TOKEN_ENUMERATOR)};
    arena_reset(&names->arena);
    memset(names->buckets, 0, sizeof names->buckets);
    names->count = names->module_number = 0;
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        find_or_add_copy(names, str_from(token_spelling(KEYWORDS[i])))->token = KEYWORDS[i];
    }
}

void names_begin_module(Names *names) {
    if (names->count == 0 || names->count + names->module_number > MOST_REMEMBERED) {
        start_afresh(names);
    }
    names->module_number++;
}

void names_free(Names *names) {
    arena_free(&names->arena);
}

IN_LINE void names_prefetch(Names *names, Str text) {
    const char *first = (const char *)bucket_of_short(names, simd_head(text));
    __builtin_prefetch(first);
    __builtin_prefetch(first + CACHE_LINE);
}

IN_LINE Name *names_intern(Names *names, Str text) {
    Name *name = find_or_add(names, text);
    name->module_number = names->module_number;
    name->global = NULL;
    return name;
}

Name *names_find(Names *names, Str text) {
    char padded[NAME_MAX_BYTES + SIMD_BYTES] = "";
    if (text.length > NAME_MAX_BYTES) {
        return NULL;
    }
    Name *name = find_or_add(names, (Str){memcpy(padded, text.data, text.length), text.length});
    return name->module_number == names->module_number ? name : NULL;
}
