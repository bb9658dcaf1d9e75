// The whole C++ file, and the pieces of it that a record holds.
#pragma once

#include "compiler/emit/emitter.h"

void emit_module(const Emitter *emitter);
void emit_part(const Emitter *emitter, CodePart part);
