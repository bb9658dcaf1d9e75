// The constructs by which one way to write a kernel differs from another. They are read from the
// checked program, so names, aliases and comments play no part.
#pragma once

#include <stdint.h>

typedef enum {
    TRAIT_BRANCH, // an `if`, also in an expression
    TRAIT_EXIT,   // a `break` or a `return` under an `if`
    TRAIT_SELECT,
    TRAIT_EXTREMUM,
    TRAIT_SIGN, // or magnitude
    TRAIT_LOOP, // in the source, whether or not Warp unrolls it
    TRAIT_FOR,
    TRAIT_WHILE,
    TRAIT_STRIDE, // a `for` whose range has a step that is not written as 1 or -1
    TRAIT_SECOND_LOOP,
    TRAIT_INVARIANT_ELEMENT, // of an array, in a loop that binds no name of its indices
    TRAIT_ELEMENT_READ,      // of an array
    TRAIT_FOREIGN_WRITE,     // to an element whose indices do not begin with the thread's own
    TRAIT_ATOMIC,            // a call; not the `+=` that Warp turns into one
    TRAIT_TILE,
    TRAIT_TILE_WRITE,
    TRAIT_TILE_REDUCTION,
    TRAIT_TILE_SCAN,
    TRAIT_TILE_PRODUCT,
    TRAIT_QUATERNION,
    TRAIT_MATRIX,
    TRAIT_CROSS_PRODUCT,
    TRAIT_BIT_COUNT,
    TRAIT_NATIVE, // a snippet of C++, which could hold anything
    TRAIT_COUNT,
} Trait;

// A bit for each.
typedef uint32_t Traits;

#define TRAIT(name) ((Traits)1 << TRAIT_##name)

typedef struct {
    Traits present; // anywhere in the kernel or its functions, unless Warp leaves that code out
    Traits useful;  // in code on which something that the kernel writes depends
} KernelTraits;
