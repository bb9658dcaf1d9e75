// The source text that Warp takes a function to have. It is hashed, so every byte counts.
#pragma once

#include "compiler/module/program.h"

// From the first decorator to the end of the body, with such comments after it as belong to it.
Str excerpt_of(const Program *program, const Node *function);

// Refuses a function whose lines Warp would misread.
void excerpt_check(const Program *program, const Node *function);

// Appends some of the function's text as Warp has it: without the function's own indentation, and
// with every line that holds only spaces and tabs emptied.
void excerpt_append(const Program *program, const Node *function, Buffer *out, Str text);
