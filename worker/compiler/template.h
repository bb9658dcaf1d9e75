// Pieces of C++ with gaps: `$0` to `$9` stand for words.
#pragma once

#include "common/buffer.h"

#define WORDS(...) ((const Str[]){__VA_ARGS__})

void template_append(Buffer *out, const char *template, const Str *words);

// The same without calls, for a template made by STR and words in the sense of common/str.h.
void template_append_quickly(Buffer *out, Str template, const Str *words);
