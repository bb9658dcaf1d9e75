// Warp's built-in functions. One table describes them, for the generator and the compiler alike.
#pragma once

#include "language/builtin_table.h"
#include "language/signature.h"
#include "language/target.h"

// One row of the table, as it applies to a target.
typedef struct {
    const char *text; // its signature, as the table writes it
    Signature signature;
    Str spelling;   // in C++; it lies in an arena
    unsigned flags; // CALL_*
    BuiltinForm form;
    BuiltinRule rule;
} BuiltinOverload;

typedef struct {
    Str name;
    const BuiltinOverload *overloads;
    size_t overload_count;
    const char *hashed; // see builtin_hashed_description
} Builtin;

typedef struct Builtins Builtins;

// One row of the table with its type variables filled in.
typedef struct {
    Type parameters[BUILTIN_MAX_PARAMETERS];
    Type results[BUILTIN_MAX_RESULTS];
    size_t parameter_count;
    size_t required_count; // the other parameters have defaults
    size_t result_count;
} BuiltinSignature;

Builtins *builtins_create(const Target *target);
void builtins_destroy(Builtins *builtins);

size_t builtins_count(const Builtins *builtins);
const Builtin *builtins_at(const Builtins *builtins, size_t index);

// NULL if the target has no such function. Operators go by their function's name: "add", "bit_and".
const Builtin *builtins_find(const Builtins *builtins, Str name);

// The signatures of `wp.<name>` when its free scalar type is `scalar` and each free length is
// `size`. Rows that do not admit that scalar are left out; rows without free parts always appear.
// Returns how many were stored.
size_t builtins_signatures(const Builtins *builtins, const char *name, Scalar scalar, int size,
                           BuiltinSignature *signatures, size_t capacity);
