#include "compiler/syntax/names.h"

#include "common/memory.h"
#include "common/simd.h"

enum { MOST_REMEMBERED = 8000, FIRST_BUCKET_COUNT = 1 << 14 };

static uint32_t hash_of(Str text, SimdWords head) {
    uint64_t rest = text.length >= SIMD_BYTES ? str_hash(text) : 0;
    uint64_t low = head[0] * UINT64_C(0x9e3779b97f4a7c15);
    return ((low ^ low >> 32) + head[1] + rest) * UINT64_C(0xd6e8feb86659fd93) >> 32;
}

static Name **bucket_of(const Names *names, uint32_t hash) {
    return &names->buckets[hash & (names->bucket_count - 1)];
}

static void insert(Names *names, Name *name) {
    Name **bucket = bucket_of(names, name->hash);
    name->same_bucket = *bucket;
    *bucket = name;
}

static void make_buckets(Names *names, size_t count) {
    Names old = *names;
    names->buckets = ARENA_ARRAY(&names->arena, Name *, count);
    names->bucket_count = count;
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (Name *name = old.buckets[i], *next; name; name = next) {
            next = name->same_bucket;
            insert(names, name);
        }
    }
}

static RARE Name *add(Names *names, Str text, SimdWords head, uint32_t hash) {
    if (++names->count > names->bucket_count) {
        make_buckets(names, 4 * names->bucket_count);
    }
    Name *name = ARENA_NEW(&names->arena, Name);
    *name = (Name){{head[0], head[1]}, .hash = hash, .token = TOKEN_NAME};
    name->text = text.length < SIMD_BYTES ? (Str){(const char *)name->head, text.length}
                                          : arena_copy(&names->arena, text);
    insert(names, name);
    return name;
}

Name *names_intern(Names *names, Str text) {
    SimdWords head = simd_head(text);
    uint32_t hash = hash_of(text, head);
    for (Name *name = *bucket_of(names, hash); name; name = name->same_bucket) {
        if (name->head[0] == head[0] && name->head[1] == head[1] &&
            name->text.length == text.length &&
            (text.length <= SIMD_BYTES || str_equal(name->text, text))) {
            return name;
        }
    }
    return add(names, text, head, hash);
}

bool names_trim(Names *names) {
    static const TokenKind KEYWORDS[] = {TOKEN_KEYWORDS(TOKEN_ENUMERATOR)};
    if (names->count > 0 && names->count <= MOST_REMEMBERED) {
        return false;
    }
    arena_reset(&names->arena);
    names->count = names->bucket_count = 0;
    make_buckets(names, FIRST_BUCKET_COUNT);
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        Str text = arena_copy(&names->arena, str_from(token_spelling(KEYWORDS[i])));
        names_intern(names, text)->token = KEYWORDS[i];
    }
    return true;
}

void names_free(Names *names) {
    arena_free(&names->arena);
}
