// The rows of the table of built-ins, as they are written. builtins.h serves them parsed.
#pragma once

#include "common/str.h"
#include "language/target.h"

#include <stdint.h>

// How a call is written in C++. By default it is `wp::name(...)`, is replayed in the backward
// kernel, and has an adjoint `wp::adj_name(...)`.
enum {
    CALL_NO_ADJOINT = 1 << 0,
    CALL_ADJOINT_TAKES_RESULT = 1 << 1,
    CALL_NOT_REPLAYED = 1 << 2, // its side effect must not happen twice
    CALL_NO_NAMESPACE = 1 << 3,
    CALL_BRACED = 1 << 4,               // the arguments form an initialiser list
    CALL_TAKES_ADDRESS = 1 << 5,        // its first argument is not loaded
    CALL_INTEGER_WORK = 1 << 6,         // has an adjoint unless the target prunes such ones
    CALL_ADJOINT_HAS_INSTANCE = 1 << 7, // its adjoint repeats its template arguments
    CALL_HAS_OWN_REPLAY = 1 << 8,       // `replay_name(...)` stands for it in the backward kernel
    CALL_HAS_OWN_ADJOINT = 1 << 9,      // which takes no results, even if there are several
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

// A signature cannot say what these rows give, or how their call is written: that depends on types,
// shapes and other constants among the arguments. The compiler has a function for each rule.
typedef enum {
    RULE_NONE,
    RULE_CHOICE,
    RULE_VOXEL,
    RULE_TEXEL,
    RULE_ARRAY_AT,
    RULE_FIXED_ARRAY,
    RULE_TILE_FILLED,
    RULE_TILE_RANDOM,
    RULE_TILE_RANGE,
    RULE_TILE_OF_THREADS,
    RULE_TILE_OF_HITS,
    RULE_UNTILE,
    RULE_TILE_LOAD,
    RULE_TILE_STORE,
    RULE_TILE_VIEW,
    RULE_TILE_SQUEEZE,
    RULE_TILE_RESHAPE,
    RULE_TILE_TRANSPOSE,
    RULE_TILE_BROADCAST,
    RULE_TILE_ASSIGN,
    RULE_TILE_EXTRACT,
    RULE_TILE_SCATTER,
    RULE_TILE_LENGTH,
    RULE_TILE_OPERATOR,
    RULE_TILE_SCALED,
    RULE_TILE_CONVERT,
    RULE_TILE_MAP,
    RULE_TILE_AXPY,
    RULE_TILE_REDUCE,
    RULE_TILE_EXTREME,
    RULE_TILE_DOT,
    RULE_TILE_SCAN,
    RULE_TILE_SORT,
    RULE_TILE_DIAGONAL,
    RULE_TILE_PRODUCT,
    RULE_TILE_FACTOR,
    RULE_TILE_SOLVE,
    RULE_TILE_FOURIER,
    RULE_STACK,
    RULE_STACK_TOP,
} BuiltinRule;

typedef struct {
    const char *signature; // in the notation of signature.h
    uint16_t scalars;
    uint16_t flags;
    BuiltinForm form;
    const char *spelling; // in C++, where that is not the name
    BuiltinRule rule;
    Availability availability;
} BuiltinRow;

typedef struct {
    const BuiltinRow *rows;
    size_t count;
} BuiltinRows;

enum { BUILTIN_TABLE_PARTS = 3 };

// The rows of one name stand together, in the order in which they are tried.
BuiltinRows builtin_table(size_t part);

// What the newer Warp hashes after a built-in's name, or NULL: it leaves most out of its hashes.
const char *builtin_hashed_description(Str name);
