// How plain CUDA spells Warp's built-in functions.
#pragma once

#include "compiler/plain/code.h"

// The rows of one name stand together, and the first that fits is taken.
typedef struct Spelling {
    const char *name;
    // A letter for each argument. Scalars: `f` a float of any size, `F` of 32 or 64 bits, `h` of
    // 32, `s` a signed and `u` an unsigned integer, `i` either, `w` int or unsigned, `l` long long,
    // `L` either of 64 bits. `c` a vector, matrix, quaternion or transform, `C` one of float32. `a`
    // an array, which is spelled as its pointer, and `A` as pointer, 0 and length. `r` a random
    // state, which is changed. `o` a local that is given a result. `.` anything.
    const char *arguments;
    const char *template; // see code.h; the scalar is that of the last argument
} Spelling;

void spellings_enter(Table **vocabulary, Arena *arena);

bool spellings_has(const Printer *printer, Str name);

// NULL if there is none. For an atomic, the arguments are the address and the values.
const Spelling *spellings_find(const Printer *printer, Str name, const Type *types, size_t count);

// The overload that has the names of the call's arguments.
const Signature *spellings_signature(const Node *call, const Builtin *builtin);

typedef struct {
    unsigned changed; // a bit for each argument
    bool prints;
} Effect;

Effect spellings_effect(const Printer *printer, const Node *call, const Builtin *builtin);
