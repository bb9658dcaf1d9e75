// The fingerprint of a syntax tree with its names numbered, and with literal values, comments and
// docstrings erased. Two programs have one shape if they differ only in such things.
#pragma once

#include "common/buffer.h"
#include "worker/compiler/syntax/ast.h"

// `scratch` is overwritten.
uint64_t shape_of(const Node *module, Buffer *scratch);
