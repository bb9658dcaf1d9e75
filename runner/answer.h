// Makes an answer whole. It may spell names with another hash or none, leave out any of the support
// code, and bring host code of its own.
#pragma once

#include "common/buffer.h"
#include "runner/cpp.h"

// The file name under which the compiler cites the answer's lines.
#define ANSWER_FILE "answer"

// What the answer uses of `support` and does not define goes before its first use. Host code is
// left out, unless the answer is plain CUDA.
void answer_append_whole(Arena *arena, Buffer *out, Str answer, Str support, bool is_plain);

Str answer_without_hash(Str name);
