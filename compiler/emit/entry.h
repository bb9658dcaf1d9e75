// The CPU's entry points, which Python calls and which loop over a kernel's threads.
#pragma once

#include "compiler/emit/emitter.h"

// The struct in which the arguments arrive.
void emit_entry_arguments(const Emitter *emitter, const Instance *kernel);
void emit_entry(const Emitter *emitter, const Instance *kernel, Direction direction);
