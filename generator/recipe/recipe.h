// A recipe is Python text with choices in it. It serves for what the grammar's types and ranges do
// not reach: tiles, and several kernels that belong together. docs/recipes.md has the notation.
#pragma once

#include "common/error.h"
#include "common/table.h"
#include "generator/recipe/outline.h"

enum {
    RECIPE_MAX_CASES = 12,
    RECIPE_MAX_NEEDS = 2,
    RECIPE_MAX_NAMES = 6,
    RECIPE_MAX_RANK = 4,
    RECIPE_MAX_SYMBOLS = 256,
    RECIPE_MAX_SLOTS = 64, // of inputs, temporaries and extents together
    RECIPE_MAX_BINDINGS = 6,
};

typedef struct Choice Choice;
typedef struct Piece Piece;
typedef struct Statement Statement;
typedef struct Symbol Symbol;

typedef enum {
    CHOICE_FREE,      // any case is as likely as another
    CHOICE_OPTION,    // off or on, by the size that is asked for
    CHOICE_CONDITION, // on whenever its needs are met
    CHOICE_TECHNIQUE, // what the variants of a group differ in
    CHOICE_PASS,      // forward or backward, as the run is
    CHOICE_RELEASE,   // classic or modern, as the target's tiles are
} ChoiceKind;

// That a choice fell on one case. Without a choice it always holds.
typedef struct {
    const Choice *choice;
    int number;
    bool is_negated;
} Test;

typedef struct {
    Str name;
    Test needs[RECIPE_MAX_NEEDS];
} Case;

// It is made once for a record.
struct Choice {
    ChoiceKind kind;
    uint32_t id;
    int count;
    Case *cases; // NULL if they have neither names nor needs
};

typedef enum { PIECE_TEXT, PIECE_SYMBOL, PIECE_CHOICE, PIECE_TEST } PieceKind;

struct Piece {
    PieceKind kind;
    Str text;
    const Symbol *symbol;
    Test test;          // for PIECE_CHOICE, only its choice counts
    const Piece **arms; // one for each case; or if the test holds, and if not
    const Piece *next;
};

typedef enum {
    STATEMENT_CODE,
    STATEMENT_COMMENT,
    STATEMENT_NAME,
    STATEMENT_CLAUSE,  // of the description
    STATEMENT_FORMULA, // of the specification
    STATEMENT_TEST,
    STATEMENT_LAUNCH,
    STATEMENT_RUN,
    STATEMENT_ZERO,
    STATEMENT_REPEAT,
} StatementKind;

typedef struct {
    const Piece *axes[RECIPE_MAX_RANK];
    int rank;
} Dimensions;

// What a program passes for a kernel's parameter, or takes for an extent of its launch.
typedef struct {
    const Symbol *parameter;
    const Symbol *argument;
} Binding;

struct Statement {
    StatementKind kind;
    const Piece *text;
    Test test;
    const Statement *body;
    Dimensions size;
    bool is_tiled;
    const Symbol *symbol; // the kernel that is run, the array that is zeroed
    const Binding *bindings;
    size_t binding_count;
    const Statement *next;
};

typedef enum {
    SYMBOL_LOCAL,
    SYMBOL_TYPE, // its second name is the one with a size
    SYMBOL_CONSTANT,
    SYMBOL_HELPER,
    SYMBOL_KERNEL,
    SYMBOL_EXTENT, // this and the following have a slot
    SYMBOL_INPUT,
    SYMBOL_TEMPORARY,
} SymbolKind;

struct Symbol {
    SymbolKind kind;
    uint32_t id;
    uint32_t slot;
    Str names[RECIPE_MAX_NAMES]; // no other symbol of the recipe has any of them
    uint32_t name_count;
    const Piece *type; // of a helper, its parameters
    const Piece *result;
    Dimensions shape;
    const Piece *low, *high;
    Str form;
    const Piece *value; // of a constant, or of an input that may be one
    const Statement *body;
};

typedef struct Recipe {
    Str name;
    Test needs[RECIPE_MAX_NEEDS];
    const Statement *body;
    const Choice *technique;
    const Symbol *slots[RECIPE_MAX_SLOTS];
    uint32_t slot_count;
    const struct Recipe *next;
} Recipe;

// What all recipes share, and the algorithms, unread. A zeroed one is empty.
typedef struct {
    Table *declarations;
    const Outline **algorithms;
    size_t algorithm_count;
} RecipeShelf;

// The text must outlast the arena's contents.
bool recipe_shelve(RecipeShelf *shelf, Arena *arena, const char *file, Str text, Error *error);

// Reads the algorithms into a list.
bool recipe_read_all(const RecipeShelf *shelf, Arena *arena, const Recipe **first, Error *error);
