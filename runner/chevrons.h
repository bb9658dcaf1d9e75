// Rewrites the two forms of CUDA that are not C++, and that no macro can make so. Lines keep their
// numbers.
//
//     kernel<<<grid, block>>>(a, b)
//     extern __shared__ float buffer[];
#pragma once

#include "common/arena.h"

Str chevrons_rewrite(Arena *arena, Str cuda);
