#include "generator/categories.h"

#include "common/memory.h"
#include "common/text.h"
#include "generator/grammar/folder.h"

// Settings refer to a category by its place here, so a new one goes at the end.
static const SynthCategory CATEGORIES[] = {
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
    {"tile", "Block-wide reductions, scans, sorts and products in tiles", CATEGORY_RECIPES},
};

// From library.S: each file's name and text, both ending in a NUL, and then an empty name.
extern const char SYNTH_LIBRARY[];

void categories_list(SynthCatalog *catalog) {
    *catalog = (SynthCatalog){.count = COUNT_OF(CATEGORIES)};
    memcpy(catalog->items, CATEGORIES, sizeof CATEGORIES);
}

void categories_list_one(const char *kind, SynthCatalog *catalog) {
    *catalog = (SynthCatalog){.items[0].flags = CATEGORY_RECIPES, .count = 1};
    memcpy(catalog->items[0].name, kind, strnlen(kind, SYNTH_NAME_BYTES - 1));
}

bool categories_read_library(Grammar *grammar, Error *error) {
    for (const char *name = SYNTH_LIBRARY; *name;) {
        Str text = str_from(name + strlen(name) + 1);
        if (!grammar_read(grammar, name, text, error)) {
            return false;
        }
        name = text.data + text.length + 1;
    }
    grammar->library_count = grammar->part_count;
    return true;
}

static bool is_known(const SynthCatalog *catalog, Str name) {
    for (size_t i = 0; i < catalog->count; i++) {
        if (str_is(name, catalog->items[i].name)) {
            return true;
        }
    }
    return false;
}

static bool add_category(SynthCatalog *catalog, const Declaration *line, Error *error) {
    Str name = line->name;
    if (name.length == 0 || name.length >= SYNTH_NAME_BYTES ||
        strspn(name.data, "abcdefghijklmnopqrstuvwxyz0123456789_") != name.length) {
        return error_set(error,
                         "%s:%d: a category needs a name of up to %d small letters, digits and _",
                         line->file, line->line, SYNTH_NAME_BYTES - 1);
    }
    if (is_known(catalog, name) || str_is_listed(name, " all harvested programs variants ")) {
        return error_set(error, "%s:%d: the name %.*s is taken", line->file, line->line,
                         STR_ARGS(name));
    }
    if (catalog->count == SYNTH_MAX_CATEGORIES) {
        return error_set(error, "%s:%d: there can be at most %d categories, with farm's own",
                         line->file, line->line, SYNTH_MAX_CATEGORIES);
    }
    SynthCategory *category = &catalog->items[catalog->count++];
    Str summary = text_prefix(line->summary, sizeof category->summary - 1);
    memcpy(category->name, name.data, name.length);
    memcpy(category->summary, summary.data, summary.length);
    return true;
}

static bool check_algorithm(const SynthCatalog *catalog, const Part *algorithm, Error *error) {
    for (size_t g = 0; g < algorithm->categories.count; g++) {
        const NameGroup *names = &algorithm->categories.groups[g];
        for (size_t i = 0; i < names->count; i++) {
            if (str_is(names->words[i], "tile")) {
                return error_set(error, "%s:%d: a grammar has no tiles, so it cannot add to tile",
                                 algorithm->file, algorithm->line);
            }
            if (!is_known(catalog, names->words[i])) {
                return error_set(
                    error,
                    "%s:%d: there is no category %.*s. Declare it: category %.*s \"summary\"",
                    algorithm->file, algorithm->line, STR_ARGS(names->words[i]),
                    STR_ARGS(names->words[i]));
            }
        }
    }
    return true;
}

bool categories_complete(Grammar *grammar, SynthCatalog *catalog, Error *error) {
    bool is_sound = grammar_link(grammar, error);
    for (const Declaration *line = grammar->categories; is_sound && line; line = line->next) {
        is_sound = add_category(catalog, line, error);
    }
    for (const Part *part = grammar->parts; is_sound && part; part = part->next) {
        is_sound = check_algorithm(catalog, part, error);
    }
    return is_sound;
}

bool categories_read(Grammar *grammar, const char *folder, SynthCatalog *catalog, Error *error) {
    categories_list(catalog);
    return categories_read_library(grammar, error) &&
           (!folder[0] || grammar_read_folder(grammar, folder, &catalog->digest, error)) &&
           categories_complete(grammar, catalog, error);
}

bool category_has(const SynthCategory *category, const Part *algorithm) {
    for (size_t g = 0; g < algorithm->categories.count; g++) {
        const NameGroup *names = &algorithm->categories.groups[g];
        for (size_t i = 0; i < names->count; i++) {
            if (str_is(names->words[i], category->name)) {
                return true;
            }
        }
    }
    return false;
}
