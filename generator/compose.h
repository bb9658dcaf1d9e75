// Composes one program of a category: draws a size, an algorithm and a style, expands the grammar,
// and finishes.
#pragma once

#include "generator/expand/expand.h"
#include "generator/menu.h"
#include "generator/synth.h"

typedef struct {
    Grammar grammar;
    Menu menus[SYNTH_MAX_CATEGORIES];
    Expander *expander;
    Program program;
} Composer;

// Reads the library into a zeroed Composer, which must be closed even if this fails.
bool composer_open(Composer *composer, const SynthSettings *settings, Error *error);
void composer_close(Composer *composer);

// The program is valid until the next call. NULL if the category's rules always fail.
const Program *compose(Composer *composer, size_t category, SynthSize size, Random random,
                       Error *error);
