// The rows of the table of built-ins, as they are written. builtins.h serves them parsed.
#pragma once

#include <stddef.h>
#include <stdint.h>

// How a call is written in C++. By default it is `wp::name(...)`, is replayed in the backward
// kernel, and has an adjoint `wp::adj_name(...)`.
enum {
    CALL_NO_ADJOINT = 1 << 0,
    CALL_ADJOINT_TAKES_RESULT = 1 << 1,
    CALL_NOT_REPLAYED = 1 << 2, // its side effect must not happen twice
    CALL_NO_NAMESPACE = 1 << 3,
    CALL_BRACED = 1 << 4,        // the arguments form an initialiser list
    CALL_TAKES_ADDRESS = 1 << 5, // its first argument is not loaded
    CALL_INTEGER_WORK = 1 << 6,  // has an adjoint unless the target prunes such ones
};

// Most calls follow their signature. The others take types, or any number of values, and the
// compiler has a rule for each; their signature shows one common use.
typedef enum {
    FORM_PLAIN,
    FORM_CAST,
    FORM_THREAD_INDEX,
    FORM_VECTOR,
    FORM_MATRIX,
    FORM_QUATERNION,
    FORM_TRANSFORM,
    FORM_SPATIAL_VECTOR,
    FORM_FROM_COLUMNS,
    FORM_FROM_ROWS,
    FORM_IDENTITY,
    FORM_QUATERNION_IDENTITY,
    FORM_TRANSFORM_IDENTITY,
    FORM_REINTERPRET,
    FORM_LENGTH,
    FORM_PRINTF,
} BuiltinForm;

typedef struct {
    const char *signature; // in the notation of signature.h
    uint16_t scalars;
    uint16_t flags;
    BuiltinForm form;
    const char *spelling; // in C++, where that is not the name
    size_t with;          // the offset in Target of a behaviour that the row needs, or 0
    size_t without;       // or that rules it out
} BuiltinRow;

// The rows of one name stand together, in the order in which they are tried.
const BuiltinRow *builtin_table(size_t *count);
