#include "worker/compiler/syntax/names.h"

#include "common/memory.h"

static Name *find(const Names *names, Str text, uint32_t hash) {
    Name *name = names->buckets[hash % NAMES_BUCKET_COUNT];
    while (name && !(name->hash == hash && str_equal(name->text, text))) {
        name = name->same_bucket;
    }
    return name;
}

static void insert(Names *names, Name *name) {
    Name **bucket = &names->buckets[name->hash % NAMES_BUCKET_COUNT];
    name->same_bucket = *bucket;
    *bucket = name;
}

void names_init(Names *names, Arena *arena) {
    static const TokenKind KEYWORDS[] = {TOKEN_KEYWORDS(TOKEN_ENUMERATOR)};
    _Static_assert(COUNT_OF(KEYWORDS) == NAMES_KEYWORD_COUNT, "every keyword has a name");
    names->arena = arena;
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        Str text = str_from(token_spelling(KEYWORDS[i]));
        names->keywords[i] = (Name){.text = text, .hash = str_hash(text), .token = KEYWORDS[i]};
        insert(names, &names->keywords[i]);
    }
}

void names_reset(Names *names) {
    // Newest first, so each is at the head of its bucket when its turn comes.
    for (const Name *name = names->newest; name; name = name->older) {
        names->buckets[name->hash % NAMES_BUCKET_COUNT] = name->same_bucket;
    }
    names->newest = NULL;
}

Name *names_intern(Names *names, Str text, uint32_t hash) {
    Name *name = find(names, text, hash);
    if (!name) {
        name = arena_take(names->arena, sizeof *name);
        *name = (Name){.text = text, .hash = hash, .token = TOKEN_NAME, .older = names->newest};
        names->newest = name;
        insert(names, name);
    }
    return name;
}

Name *names_find(const Names *names, Str text) {
    return find(names, text, str_hash(text));
}
