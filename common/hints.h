// Hints to the C compiler, for the code that every record passes through.
#pragma once

// Has a public function copied into its callers when the program is linked. Clang objects to that
// if the function calls a static one.
#ifdef __clang__
#define IN_LINE
#else
#define IN_LINE inline
#endif

// Keeps a function out of its caller, whose short way then needs no registers saved.
#define OUT_OF_LINE __attribute__((noinline))

// The same for a function that hardly ever runs, and so should not take up room in the cache.
#define RARE __attribute__((cold, noinline))

enum { CACHE_LINE = 64 };
