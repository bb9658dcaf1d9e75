// Composes one program of a category: draws a size, an algorithm and a style, expands the grammar,
// and finishes.
#pragma once

#include "generator/expand/expand.h"
#include "generator/menu.h"
#include "generator/synth.h"

typedef struct {
    Grammar grammar;
    SynthCatalog catalog;
    Menu menus[SYNTH_MAX_CATEGORIES];
    Offer only;
    uint16_t *reaches; // by part id: the statements of an algorithm's longest trial, or 0 before it
    Expander *expander;
    Program program;
} Composer;

// Reads the library into a zeroed Composer, which must be closed even if this fails.
bool composer_open(Composer *composer, const SynthSettings *settings, Error *error);
// The second half of that, once the grammar and the catalog are complete.
bool composer_start(Composer *composer, const SynthSettings *settings, Error *error);
void composer_close(Composer *composer);

bool composer_offers_huge(Composer *composer, size_t category);

enum { COMPOSE_MOST_ATTEMPTS = 1200 };

// Which kernel is wanted. Attempts are numbered, and several in a row share their algorithm.
typedef struct {
    size_t category;
    SynthSize size;
    uint64_t seed;
    uint64_t style_seed; // has no say in which rules are chosen
    uint32_t attempt;
} Commission;

// Makes attempts until one succeeds, and leaves its number in the commission. The program is valid
// until the next call. NULL if the category's rules always fail.
const Program *compose(Composer *composer, Commission *commission, Error *error);

// Draws one algorithm as the only one of the first category, which from then on has no other.
const Program *compose_only(Composer *composer, const Part *algorithm, Commission *commission,
                            Error *error);
