// The notation in which the table of built-ins writes types, and the matching of types against it.
//
//     lerp(a: vecN<T>, b: vecN<T>, t: T) -> vecN<T>
//
//     T                     the row's scalar type, the same wherever it stands
//     vec3<T>, matNM<T>     N, M and K are lengths, each the same wherever it stands
//     quat<T>, transform<T>
//     A                     any type made of the row's scalars, the same wherever it stands
//     I, F                  any integer type, and any floating-point type
//     _                     anything
//     int32, vec2f, range   just that type
//     MeshQueryRay, str     likewise
//     tile, stack           any tile, and any stack of `wp.tile_stack`
//     ints                  an int32 or a tuple of them
//     type, function        one that is named in the call
//     A[2]                  an array of two dimensions, of any kind
//     T[]                   a plain or fixed array of any number of dimensions
//
// A parameter may end in `= default`. Several results are separated by commas.
#pragma once

#include "language/type.h"

enum { BUILTIN_MAX_PARAMETERS = 11, BUILTIN_MAX_RESULTS = 4 };

typedef enum {
    PATTERN_SHAPED,
    PATTERN_SAME,
    PATTERN_INTEGER,
    PATTERN_FLOAT,
    PATTERN_ANYTHING,
    PATTERN_KIND, // whatever is of its type's kind
    PATTERN_INTS,
    PATTERN_NAMED,    // no value, but a type or a function
    PATTERN_DECLARED, // the type that a user's annotation names
} PatternKind;

typedef struct {
    PatternKind kind;
    Type type; // its fields may hold the markers of free parts
} Pattern;

typedef struct {
    Str name;
    Pattern pattern;
    double default_value; // NAN if that is no number, and is left to the row's rule
    bool is_pythons;      // a user has declared it as `float` or `int`
} SignatureParameter;

typedef struct {
    Str name;
    uint16_t scalars; // a bit for each Scalar that T may be; 0 admits every type for A
    uint16_t parameter_count;
    uint16_t required_count;
    uint8_t result_count;
    SignatureParameter *parameters;
    Pattern results[BUILTIN_MAX_RESULTS];
} Signature;

// What the free parts have turned out to be. Zeroed, nothing is known.
typedef struct {
    bool has_scalar;
    uint8_t scalar;
    uint8_t lengths[3];
    Type same;
} Bindings;

// `parameters` has room for BUILTIN_MAX_PARAMETERS. The text is the table's own, and is trusted.
Signature signature_parse(const char *text, uint16_t scalars, SignatureParameter *parameters);

bool signature_match(const Signature *signature, size_t parameter, Type type, Bindings *bindings);

// The type that a pattern stands for. Parts that bind nothing become int32 and one dimension.
Type pattern_resolve(Pattern pattern, const Bindings *bindings);
