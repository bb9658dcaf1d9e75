// Holds plain CUDA to the rules about host and device code, which a C++ compiler does not know.
#pragma once

#include "common/arena.h"
#include "runner/grade.h"

// Fails the grade if device code calls a host function, or a launch names no kernel.
void spaces_check(Arena *arena, Str cuda, Grade *grade);
