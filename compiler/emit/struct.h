// A struct's definition, with the operators and functions that Warp's templates need of it.
#pragma once

#include "compiler/emit/emitter.h"

void emit_struct(const Emitter *emitter, const Struct *definition);
