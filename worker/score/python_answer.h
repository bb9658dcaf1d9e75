// Turns an answer in Warp's Python into the C++ that the runner grades. It is never imported.
#pragma once

#include "compiler/compiler.h"
#include "runner/grade.h"

// False, with the verdict, if farm's compiler refuses it. Otherwise the compiler holds its kernel.
bool python_answer_compile(Compiler *compiler, Str answer, Device device, Buffer *code,
                           Grade *grade);
