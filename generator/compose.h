// Composes one program of a category: draws a style and a size, expands the grammar, and finishes.
#pragma once

#include "generator/expand/expand.h"
#include "generator/synth.h"

typedef struct {
    Grammar grammar;
    const Part *roots[SYNTH_MAX_CATEGORIES];
    Expander *expander;
    Program program;
} Composer;

// Reads the library into a zeroed Composer.
void composer_open(Composer *composer, const Target *target);
void composer_close(Composer *composer);

// The program is valid until the next call.
const Program *compose(Composer *composer, size_t category, SynthSize size, Random random);
