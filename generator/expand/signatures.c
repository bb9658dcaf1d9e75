#include "generator/expand/signatures.h"

#include "common/memory.h"
#include "common/random.h"
#include "generator/program/expr.h"

#include <stdlib.h>

enum { BUCKETS = 1024, MAX_OVERLOADS = 48 };

typedef struct Answer {
    uint64_t key;
    struct Answer *next;
    const BuiltinSignature *signature;
} Answer;

struct Signatures {
    const Builtins *builtins;
    Arena arena;
    Answer *buckets[BUCKETS];
};

Signatures *signatures_create(const Builtins *builtins) {
    Signatures *signatures = memory_allocate(1, sizeof *signatures);
    signatures->builtins = builtins;
    return signatures;
}

void signatures_destroy(Signatures *signatures) {
    arena_free(&signatures->arena);
    free(signatures);
}

static uint64_t key_with(uint64_t key, Type type) {
    uint64_t mixed = key * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 32) + type.bits;
}

static inline Answer *answer_for(Signatures *signatures, uint64_t key, bool *is_new) {
    Answer **link = &signatures->buckets[key_with(key, (Type){0}) % BUCKETS];
    while (*link && (*link)->key != key) {
        link = &(*link)->next;
    }
    *is_new = !*link;
    if (*is_new) {
        *link = ARENA_NEW(&signatures->arena, Answer);
        (*link)->key = key;
    }
    return *link;
}

static void *keep(Signatures *signatures, const void *items, size_t size) {
    return memcpy(arena_take(&signatures->arena, size), items, size);
}

static bool accepts(const BuiltinSignature *signature, Expr *const *operands, size_t count) {
    if (count < signature->required_count || count > signature->parameter_count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!type_equal(signature->parameters[i], operands[i]->type)) {
            return false;
        }
    }
    return true;
}

// Any operand may be the one that settles the row's free scalar type and length.
static const BuiltinSignature *look_up(Signatures *signatures, const Operation *operation,
                                       Expr *const *operands, size_t count) {
    for (size_t i = 0; i == 0 || i < count; i++) {
        Type type = count > 0 ? operands[count - 1 - i]->type : type_scalar(SCALAR_FLOAT32);
        BuiltinSignature overloads[MAX_OVERLOADS];
        size_t found = builtins_signatures(signatures->builtins, operation->name.data, type.scalar,
                                           type.rows ? type.rows : 3, overloads, MAX_OVERLOADS);
        for (size_t k = 0; k < found; k++) {
            if (accepts(&overloads[k], operands, count)) {
                return keep(signatures, &overloads[k], sizeof overloads[k]);
            }
        }
    }
    return NULL;
}

const BuiltinSignature *signatures_find(Signatures *signatures, const Operation *operation,
                                        Expr *const *operands, size_t count) {
    uint64_t key = (uint64_t)(operation - OPERATIONS) + 1;
    for (size_t i = 0; i < count; i++) {
        key = key_with(key, operands[i]->type);
    }
    bool is_new;
    Answer *answer = answer_for(signatures, key, &is_new);
    if (is_new) {
        answer->signature = look_up(signatures, operation, operands, count);
    }
    return answer->signature;
}
