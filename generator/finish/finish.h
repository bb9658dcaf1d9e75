// The passes between a program's expansion and its printing, in the order in which they run.
#pragma once

#include "generator/program/program.h"

// Links each block's lines, without the values that reach no output. False if more than unread
// values would have to go.
bool finish_prune(Program *program);

// False if an output follows from no input or seed, or an input is read only for its shape.
bool finish_dependence(Program *program);

// Writes short values where they are used, and lets a new value take over an old one's name.
// False if the kernel asks for the launch's extent and has no array to read it from.
bool finish_tidy(Program *program);

// Gathers arguments into structs. False if there are too few of a kind.
bool finish_structs(Program *program, const Names *theme, Random *random);

void finish_names(Program *program);
