// Answers from the compiler's table of built-ins, kept so that each is looked up once.
#pragma once

#include "generator/grammar/grammar.h"
#include "language/builtins.h"

typedef struct Signatures Signatures;

Signatures *signatures_create(const Builtins *builtins);
void signatures_destroy(Signatures *signatures);

// NULL if the operation does not take these operands.
const BuiltinSignature *signatures_find(Signatures *signatures, const Operation *operation,
                                        Expr *const *operands, size_t count);
