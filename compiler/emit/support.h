// What stands ahead of the kernels: the structs and functions that they use.
#pragma once

#include "compiler/emit/emitter.h"

void emit_support(const Emitter *emitter);
