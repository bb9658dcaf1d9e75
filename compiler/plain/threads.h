// How a kernel's threads find their indices.
//
// CUDA allows only 65,535 blocks along y and z, so a launch of several axes is laid out along x,
// row after row. A stencil gets blocks of two axes instead, whose threads share their neighbours in
// the cache. With tiles, each point of the launch is a whole block.
#pragma once

#include "compiler/plain/code.h"

// Begins the current kernel with its indices and their guard.
void threads_print_indices(Printer *printer);

// Makes `if (test) return;` part of that guard. False, with nothing done, if code or a comment
// stands between them.
bool threads_extend_guard(Printer *printer, Code test);
