// The categories of kernels, and the library of grammar texts that defines them.
#pragma once

#include "generator/grammar/grammar.h"

typedef enum {
    CATEGORY_HELPERS = 1,                                   // every kernel calls a helper function
    CATEGORY_STRUCTS = 2,                                   // every kernel takes a struct
    CATEGORY_WIDE = 4,                                      // a few kernels compute in float64
    CATEGORY_BORROWS = CATEGORY_HELPERS | CATEGORY_STRUCTS, // any algorithm may serve
} CategoryFlag;

// Its kernels come from the algorithms that name it.
typedef struct {
    const char *name;
    const char *summary;
    unsigned flags;
} Category;

size_t category_count(void);
const Category *category_at(size_t index);

// Reads and links every text of generator/library/, which are built into the program.
bool categories_read_library(Grammar *grammar, Error *error);
