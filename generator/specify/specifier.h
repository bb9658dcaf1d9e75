// What the parts of the specification's writer share.
//
// Most variables vanish into the formulas that use them. Those that stay get a symbol, which keeps
// one meaning throughout: a name that the code uses again gets a prime.
#pragma once

#include "generator/specify/specify.h"

typedef struct {
    bool has_symbol; // otherwise its definition is written where it is read
    bool is_listed;  // among the specifier's symbols
    uint8_t primes;
    uint16_t size;        // of its formula, if it has no symbol
    uint16_t last_change; // the position of the last line that assigns it
    uint16_t changes;
    const Line *totalled_by; // the last loop whose sum for it has been stated
    Str meaning;
} Term;

typedef struct {
    const Program *program;
    Buffer *out;
    Term *terms; // by variable
    const Variable **symbols;
    size_t symbol_count;
    const Line *reduced; // the innermost loop whose sums are left for later
} Specifier;

#define SAY(specifier, literal) BUFFER_LITERAL((specifier)->out, literal)

static inline void say(const Specifier *specifier, Str text) {
    buffer_append(specifier->out, text);
}

static inline Term *term_of(const Specifier *specifier, const Variable *variable) {
    return &specifier->terms[variable - specifier->program->variables];
}

// terms.c: which variables get a symbol.
void terms_choose(Specifier *specifier);

// Looks through the variables that have none.
const Expr *term_resolve(const Specifier *specifier, const Expr *expr);

// Whether a helper's parameter is simply the kernel's argument.
bool term_is_global(const Specifier *specifier, Variable *parameter);

// Whether the line only defines a variable that is written out where it is read.
bool line_is_silent(const Specifier *specifier, const Line *line);

// The variable that a line assigns, or one of whose components it assigns; NULL if there is none.
Variable *line_changed_variable(const Line *line);

// formulas.c
void say_symbol(Specifier *specifier, Variable *variable);
void say_formula(Specifier *specifier, const Expr *expr, Binding context);
void say_condition(Specifier *specifier, const Expr *condition, bool outcome);
void say_counter_range(Specifier *specifier, const Line *loop);
void say_gloss(Specifier *specifier, const Gloss *gloss);

// reductions.c: loops that only add to variables or keep their extremes.
bool loop_is_reduction(const Specifier *specifier, const Line *loop);
bool line_is_reduced_by(const Line *line, const Line *loop);

// What a loop leaves in a variable that one of its lines changes.
void say_reduction(Specifier *specifier, const Line *loop, Variable *variable);
