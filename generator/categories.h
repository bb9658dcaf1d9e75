// The categories of kernels, and the grammar texts that define them: the library's and a user's.
#pragma once

#include "generator/grammar/grammar.h"
#include "generator/synth.h"

typedef enum {
    CATEGORY_HELPERS = 1,                                   // every kernel calls a helper function
    CATEGORY_STRUCTS = 2,                                   // every kernel takes a struct
    CATEGORY_WIDE = 4,                                      // a few kernels compute in float64
    CATEGORY_BORROWS = CATEGORY_HELPERS | CATEGORY_STRUCTS, // any algorithm may serve
    CATEGORY_RECIPES = 8, // its kernels are written from recipes, not from the grammar
} CategoryFlag;

// The catalog of the built-in categories.
void categories_list(SynthCatalog *catalog);

// The catalog of a run of programs or of variants.
void categories_list_one(const char *kind, SynthCatalog *catalog);

// Reads every text of generator/library/, which are built into the program.
bool categories_read_library(Grammar *grammar, Error *error);

// After the last text: links the grammar, and adds the categories that it declares.
bool categories_complete(Grammar *grammar, SynthCatalog *catalog, Error *error);

// All of the above, with the files of `folder` unless that is empty.
bool categories_read(Grammar *grammar, const char *folder, SynthCatalog *catalog, Error *error);

// Whether the algorithm is `in` the category.
bool category_has(const SynthCategory *category, const Part *algorithm);
