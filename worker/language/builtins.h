// Warp's built-in functions. One table describes them, for the generator and the compiler alike.
#pragma once

#include "worker/language/target.h"
#include "worker/language/type.h"

enum { BUILTIN_MAX_PARAMETERS = 8, BUILTIN_MAX_RESULTS = 3 };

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

// The signatures of `wp.<name>` when its free scalar type is `scalar` and each free length is
// `size`. Rows that do not admit that scalar are left out; rows without free parts always appear.
// Operators go by their function's name: "add", "mul", "bit_and". Returns how many were stored.
size_t builtins_signatures(const Builtins *builtins, const char *name, Scalar scalar, int size,
                           BuiltinSignature *signatures, size_t capacity);
