// Pieces of C++ with gaps: `$0` to `$9` stand for words.
#pragma once

#include "common/buffer.h"

#define WORDS(...) ((const Str[]){__VA_ARGS__})

// The template is made by STR, and the words are words in the sense of common/str.h.
void template_append(Buffer *out, Str template, const Str *words);
