// Grows a program from an algorithm of the grammar.
#pragma once

#include "generator/program/program.h"

typedef struct Expander Expander;

// The step at which a rule was given up.
typedef struct {
    const char *file;
    int line;
} Blame;

Expander *expander_create(Grammar *grammar, Program *program);
void expander_destroy(Expander *expander);

// Replaces the program. `spare` is its budget beyond the least that the algorithm costs. False if
// every choice that was tried was unsafe or pointless.
bool expand_kernel(Expander *expander, const Part *algorithm, int spare);

// No file if the rule has never failed.
Blame expander_blame(const Expander *expander, const Rule *rule);
