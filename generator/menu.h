// Which algorithm a kernel gets: one of its category's, by weight and by how well it fits the size.
#pragma once

#include "common/random.h"
#include "generator/categories.h"

typedef struct {
    const Part *algorithm;
    uint32_t end; // of its share of the weights
} Offer;

typedef struct {
    const Offer *offers;
    size_t count;
    int least_cost;
    bool has_own; // not all are borrowed
} Menu;

// Whether it has a rule for a run with, or without, adjoints.
bool algorithm_serves(const Part *algorithm, bool is_differentiated);

// With `only`, a menu has that algorithm or none.
Menu menu_of_category(Grammar *grammar, const SynthCategory *category, const Part *only,
                      bool is_differentiated);

// By weight alone, and by weight and fit.
const Part *menu_draw(const Menu *menu, Random *random);
const Part *menu_choose(const Menu *menu, int budget, Random *random);
