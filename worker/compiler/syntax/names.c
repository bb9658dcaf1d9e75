#include "worker/compiler/syntax/names.h"

#include "common/memory.h"
#include "common/scan.h"

// Past this many, all are forgotten between two modules.
enum { MOST_REMEMBERED = 6000 };

// The same on every host, since shapes depend on it.
static inline uint32_t hash_of(Str text, ScanWords head) {
    uint64_t rest = text.length > SCAN_BYTES ? str_hash(text) : 0;
    uint64_t low = le64toh(head[0]) * UINT64_C(0x9e3779b97f4a7c15);
    return ((low ^ low >> 32) + le64toh(head[1]) + rest) * UINT64_C(0xd6e8feb86659fd93) >> 32;
}

static Name *add(Names *names, Name **link, Str text, ScanWords head, uint32_t hash) {
    Name *name = *link = arena_take(&names->arena, sizeof *name);
    *name = (Name){.head = {head[0], head[1]},
                   .text = arena_copy(&names->arena, text),
                   .hash = hash,
                   .token = TOKEN_NAME};
    names->count++;
    return name;
}

static inline bool is_spelled(const Name *name, Str text, ScanWords head) {
    bool begins_alike = ((name->head[0] ^ head[0]) | (name->head[1] ^ head[1])) == 0;
    return begins_alike && (text.length < SCAN_BYTES || str_equal(name->text, text));
}

static inline Name *find_or_add(Names *names, Str text) {
    ScanWords head = scan_head(text);
    uint32_t hash = hash_of(text, head);
    Name **link = &names->buckets[hash >> (32 - NAMES_BUCKET_BITS)];
    while (*link && !is_spelled(*link, text, head)) {
        link = &(*link)->same_bucket;
    }
    return *link ? *link : add(names, link, text, head, hash);
}

static Name *find_or_add_copy(Names *names, Str text) {
    return find_or_add(names, arena_copy(&names->arena, text));
}

static void start_afresh(Names *names) {
    static const TokenKind KEYWORDS[] = {TOKEN_KEYWORDS(TOKEN_ENUMERATOR)};
    static const char *const KEPT[] = {"wp",  "float", "int", "bool", "range",
                                       "min", "max",   "abs", "len"};
    arena_reset(&names->arena);
    memset(names->buckets, 0, sizeof names->buckets);
    names->count = names->module_number = 0;
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        find_or_add_copy(names, str_from(token_spelling(KEYWORDS[i])))->token = KEYWORDS[i];
    }
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        Name *name = find_or_add_copy(names, str_from(KEPT[i]));
        name->kept_number = name->hash | NAME_IS_KEPT;
        name->is_wp = str_is(name->text, "wp");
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

inline Name *names_intern(Names *names, Str text) {
    Name *name = find_or_add(names, text);
    name->module_number = names->module_number;
    name->shape_number = name->kept_number;
    name->parameter_of = name->assigned_in = name->global = NULL;
    return name;
}

Name *names_find(Names *names, Str text) {
    char padded[NAME_MAX_BYTES + SCAN_BYTES] = "";
    if (text.length > NAME_MAX_BYTES) {
        return NULL;
    }
    Name *name = find_or_add(names, (Str){memcpy(padded, text.data, text.length), text.length});
    return name->module_number == names->module_number ? name : NULL;
}
