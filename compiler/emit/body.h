// The inside of a kernel or function: its declarations, and then its instructions.
#pragma once

#include "compiler/emit/emitter.h"

void emit_body(const Emitter *emitter, const Instance *function, Direction direction);
