// What the files that write a record from a recipe share. Each choice and each name is a function
// of the seed and of its own number, so the variants of a group agree in all but their technique.
#pragma once

#include "common/buffer.h"
#include "generator/program/style.h"
#include "generator/recipe/recipe.h"
#include "language/target.h"

enum { WRITER_INDENT = 4 };

// The keys by which an author's habits are drawn, past those of choices and symbols.
enum { HABIT_ARRAYS_FIRST = 1 << 20, HABIT_OUTPUTS, HABIT_DEVICE };

typedef enum {
    TEXT_CODE,    // what it mentions gets defined, or becomes a parameter
    TEXT_PROSE,   // names, and no more
    TEXT_FORMULA, // constants stand as their values
    TEXT_AMOUNT,  // the same, and the extents that it mentions are noted
} TextMode;

// A set of a recipe's slots.
typedef uint64_t Slots;

// A kernel, a helper, or the function that launches a program.
typedef struct {
    bool is_defined;
    Buffer code;
    Buffer summary;
    Slots mentioned;
    Slots written;
    const Statement *launch;
    size_t line_start; // in `code`, after the indentation
} Routine;

typedef struct {
    const Symbol *items[RECIPE_MAX_SLOTS];
    size_t count;
    size_t first_output;
} Signature;

typedef struct {
    const Target *target;
    bool is_backward;

    const Recipe *recipe;
    uint64_t seed;
    int technique;
    uint32_t option_percent;
    uint32_t constant_percent; // of the inputs that may be constants
    Style style;

    Routine main;
    Routine routines[RECIPE_MAX_SYMBOLS]; // by symbol; of a constant, only `is_defined` counts
    Routine *routine;                     // that is being written
    const Statement *run;                 // whose bindings apply
    Slots extents;                        // that the launch mentions
    Buffer constants;
    Buffer helpers;
    Buffer kernels;
    Buffer steps; // of a program's launch
    Buffer name;
    Buffer formulas;
    Buffer scratch;
} RecipeWriter;

static inline Slots slot_of(const Symbol *symbol) {
    return (Slots)1 << symbol->slot;
}

// write_text.c
bool writer_chance(const RecipeWriter *writer, uint64_t key, uint32_t percent);
bool writer_meets(const RecipeWriter *writer, const Test needs[RECIPE_MAX_NEEDS]);
bool writer_test(const RecipeWriter *writer, Test test);
const Symbol *writer_bound(const RecipeWriter *writer, const Symbol *symbol);
void write_symbol(RecipeWriter *writer, const Symbol *symbol, TextMode mode, Buffer *out);
void write_text(RecipeWriter *writer, const Piece *text, TextMode mode, Buffer *out);

// write_body.c
void write_new_line(Buffer *out, int depth);
void write_routine(RecipeWriter *writer, Routine *routine, const Statement *body);
void write_statements(RecipeWriter *writer, const Statement *statements, int depth);

// fold.c: writes locals in place that are used once, on the next line.
void fold_locals(RecipeWriter *writer, Buffer *code);

// write_module.c
Signature writer_signature(const RecipeWriter *writer, const Routine *routine, Slots slots);
void write_heading(RecipeWriter *writer, Str name, const Signature *signature, size_t columns,
                   Buffer *out);
void write_function(RecipeWriter *writer, Str name, const Signature *signature,
                    const Routine *routine, Buffer *out);
void define_constant(RecipeWriter *writer, const Symbol *constant);
void define_helper(RecipeWriter *writer, const Symbol *helper);
const Routine *define_kernel(RecipeWriter *writer, const Symbol *kernel);

// write_host.c: the function that launches a program.
void write_host_statement(RecipeWriter *writer, const Statement *statement, int depth);
void write_host_preamble(RecipeWriter *writer);

// write_launch.c
void write_amount(RecipeWriter *writer, const Piece *text, Buffer *out);
void write_launch_size(RecipeWriter *writer, const Statement *launch, Buffer *out);
void write_launch(RecipeWriter *writer, const Signature *signature, Buffer *out);
