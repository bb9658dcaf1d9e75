// The recipes of one category, and the writing of records from them.
#pragma once

#include "common/random.h"
#include "generator/synth.h"

typedef struct RecipeBook RecipeBook;

// It holds those that suit the settings' target, pass and algorithm, which may be none.
RecipeBook *recipe_book_open(const SynthSettings *settings, const char *category, Error *error);
void recipe_book_close(RecipeBook *book);

size_t recipe_book_count(const RecipeBook *book);

// Whether a recipe has the name that the settings ask for, even if it does not suit them.
bool recipe_book_knows_algorithm(const RecipeBook *book);

// All but the category. Variants of one `random` differ only in their technique, and the members 0,
// 1 and 2 all do.
SynthKernel recipe_book_write(RecipeBook *book, Random random, unsigned member);

// A recipe has only forms whose adjoint is right, so there is no second attempt. Always fails.
bool recipe_refuse_retry(const SynthKernel *kernel, Error *error);
