// Answers from the compiler's table of built-ins, kept so that each is looked up once.
#pragma once

#include "generator/grammar/grammar.h"
#include "language/builtins.h"

typedef struct Signatures Signatures;

// A built-in that takes a given type first, and the types of its other operands.
typedef struct {
    const Rule *rule;
    const Type *parameters;
    size_t parameter_count;
} Candidate;

typedef struct {
    const Candidate *items;
    size_t count;
} Candidates;

Signatures *signatures_create(const Builtins *builtins);
void signatures_destroy(Signatures *signatures);

// NULL if the operation does not take these operands.
const BuiltinSignature *signatures_find(Signatures *signatures, const Operation *operation,
                                        Expr *const *operands, size_t count);

// The ways from `subject` to `result` among the rules of `builtins`. Lengths that `subject` leaves
// open are `size`.
Candidates signatures_between(Signatures *signatures, const Part *builtins, Type subject,
                              Type result, int size);
