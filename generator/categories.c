#include "generator/categories.h"

#include "common/memory.h"

// Settings refer to a category by its place here, so a new one goes at the end.
static const Category CATEGORIES[] = {
    {"arithmetic", "Element-wise sums, products and ratios of arrays", CATEGORY_WIDE},
    {"vector", "Dot and cross products, lengths and projections", CATEGORY_WIDE},
    {"matrix", "Products, transposes, determinants and factorisations", CATEGORY_WIDE},
    {"control_flow", "Branches, loops and early exits", 0},
    {"math", "Trigonometric, exponential and rounding functions", 0},
    {"atomic", "Reductions, histograms and scatters with atomics", 0},
    {"nested", "Loops inside loops", 0},
    {"multi_cond", "Chains of if, elif and else", 0},
    {"combined", "A loop, a branch and a math function together", 0},
    {"scalar_param", "Formulas steered by scalar arguments", CATEGORY_WIDE},
    {"expression_tree", "Deeply nested expressions", 0},
    {"function", "Kernels that call @wp.func helpers", CATEGORY_HELPERS},
    {"struct", "Kernels that take a @wp.struct", CATEGORY_STRUCTS},
    {"integer", "Bit operations, hashing and indexing", 0},
    {"stencil", "Neighbourhoods on 2-D and 3-D grids", 0},
    {"transform", "Quaternions, rigid transforms and spatial algebra", 0},
    {"random", "Sampling, noise and Monte Carlo estimates", 0},
    {"physics", "Integrators, springs and contacts", 0},
    {"ml", "Activations, normalisation, losses and optimiser steps", 0},
};

// From library.S: each file's name and text, both ending in a NUL, and then an empty name.
extern const char SYNTH_LIBRARY[];

size_t category_count(void) {
    return COUNT_OF(CATEGORIES);
}

const Category *category_at(size_t index) {
    return &CATEGORIES[index];
}

bool categories_read_library(Grammar *grammar, Error *error) {
    for (const char *name = SYNTH_LIBRARY; *name;) {
        Str text = str_from(name + strlen(name) + 1);
        if (!grammar_read(grammar, name, text, error)) {
            return false;
        }
        name = text.data + text.length + 1;
    }
    return grammar_link(grammar, error);
}
