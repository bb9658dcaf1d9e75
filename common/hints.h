// Hints to the C compiler, for the code that every record passes through.
#pragma once

// Keeps a function that hardly ever runs out of its caller, and so out of the cache.
#define RARE __attribute__((cold, noinline))
