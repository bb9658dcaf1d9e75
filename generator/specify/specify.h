// Says what a finished program computes, in formulas: the body of `metadata.specification`.
#pragma once

#include "common/buffer.h"
#include "generator/program/program.h"

// `scratch` takes the working memory.
void specify_program(const Program *program, Arena *scratch, Buffer *out);
