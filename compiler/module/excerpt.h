// The source text that Warp takes a function to have. It is hashed, so every byte counts.
#pragma once

#include "compiler/module/module.h"

// From the first decorator to the end of the body, with such comments after it as belong to it.
Str excerpt_of(const Module *module, const Node *function);

// Appends the text with every line that holds only spaces and tabs emptied.
void excerpt_append(const Source *source, Buffer *out, Str text);
