// Turns a part of the grammar into a program, by random choices that keep it valid.
#pragma once

#include "generator/expand/signatures.h"
#include "generator/program/program.h"

typedef struct Expander Expander;

Expander *expander_create(Grammar *grammar, Program *program);
void expander_destroy(Expander *expander);

// Fills the program, whose random numbers and style are set, with about `spare` operations more
// than the least that `root` needs. False if these choices led nowhere.
bool expand_kernel(Expander *expander, const Part *root, int spare);
