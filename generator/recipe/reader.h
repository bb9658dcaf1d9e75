// What the files that read a recipe share. A macro is expanded, and a shared declaration is read
// anew, for each recipe that mentions it, so a recipe refers to nothing outside itself.
#pragma once

#include "generator/recipe/recipe.h"

#include <ctype.h>
#include <setjmp.h>

enum { MACRO_MAX_PARAMETERS = 6 };

typedef struct {
    Str names[MACRO_MAX_PARAMETERS];
    Str values[MACRO_MAX_PARAMETERS];
    size_t count;
} MacroArguments;

typedef struct {
    Arena *arena;
    const RecipeShelf *shelf;
    Recipe *recipe;
    Table *declarations; // the recipe's own, which hide the shared ones
    Table *symbols;
    Table *tests;
    Table *choices;
    Symbol *all_symbols[RECIPE_MAX_SYMBOLS];
    uint32_t symbol_count;
    uint32_t choice_count;
    int macro_depth;
    const Outline *at;
    Error *error;
    jmp_buf escape;
} RecipeReader;

_Noreturn void reader_refuse(RecipeReader *reader, const char *problem, Str subject);

// Taking text apart. Separators inside brackets do not count.

static inline bool is_word_character(char character) {
    return character == '_' || isalnum((unsigned char)character);
}

Str take_word(Str *rest);
bool take_prefix(Str *rest, const char *prefix);

// What stands before the separator, or all if there is none, in which case rest->data becomes NULL.
Str take_until(Str *rest, const char *separator);

// Declarations. The sigil is '@' for a macro, '?' for a choice or a case, and '$' for a symbol.

bool declaration_file(Table **declarations, Arena *arena, const Outline *line);
bool line_is_declaration(const Outline *line);
const Outline *reader_declaration(const RecipeReader *reader, char sigil, Str name);

const Symbol *reader_symbol(RecipeReader *reader, Str name);
Test reader_test(RecipeReader *reader, Str *rest);
void reader_needs(RecipeReader *reader, Str words, Test needs[RECIPE_MAX_NEEDS]);

// A choice without a name is a new one.
const Choice *reader_choice(RecipeReader *reader, Str name, int count);

// Bodies. In prose, only a word after `$` is a symbol.

const Piece *read_code(RecipeReader *reader, Str text);
const Piece *read_prose(RecipeReader *reader, Str text);
Dimensions read_dimensions(RecipeReader *reader, Str text);
const Statement *read_body(RecipeReader *reader, const Outline *lines);

// Takes `name(arguments)` off the text, and gives the macro's line and its text after ` = `.
const Outline *read_macro_call(RecipeReader *reader, Str *rest, MacroArguments *arguments,
                               Str *text);
Str macro_substitute(RecipeReader *reader, Str text, const MacroArguments *arguments);
