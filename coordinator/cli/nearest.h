// Compares names as people type them, and finds the one that a mistyped word was meant to be.
#pragma once

#include "common/str.h"

// Start with {.word = ...} and show it every valid name.
typedef struct {
    Str word;
    const char *name; // the closest so far, or NULL if none is close
    size_t distance;
} Nearest;

void nearest_consider(Nearest *nearest, const char *name);

// Equal, but for letter case and `-` in place of `_`.
bool nearest_is_exact(Str word, const char *name);
