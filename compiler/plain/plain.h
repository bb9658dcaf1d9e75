// The second back end: it prints the checked syntax tree as a CUDA programmer would write it.
// docs/plain-cuda.md describes the result.
#pragma once

#include "compiler/module/program.h"

// Its tables and buffers, which serve one program after another.
typedef struct Plain Plain;

Plain *plain_create(void);
void plain_destroy(Plain *plain);

// The whole file, valid until the next call. Fails where the result might not be Warp's.
bool plain_print(Plain *plain, Program *program, PlainIndices indices, Str *code,
                 Diagnostic *diagnostic);
