// What tiles add to the text around the instructions: their declarations, the templates of the
// functions that take them, and a kernel's shared memory.
#pragma once

#include "compiler/emit/emitter.h"

static inline bool emit_is_tile(Type type) {
    return type.kind == TYPE_TILE || type.kind == TYPE_STACK;
}

// Each appends a statement without its indentation and newline, and with nothing to escape.
void emit_tile_variable(const Emitter *emitter, const Value *tile, Direction direction);
void emit_tile_adjoint(const Emitter *emitter, const Value *tile);

// The statement that clears a variable's adjoint, with `$1` for its label. A view has none.
Str emit_clearing(const Emitter *emitter, const Loop *loop, const Value *value);

// Whether a function's parameter has the type `tile_<name>`, which the function's template
// declares.
bool emit_is_templated(const Emitter *emitter, const Value *parameter);
void emit_tile_template(const Emitter *emitter, Values parameters);

bool emit_needs_shared_memory(const Emitter *emitter, const Instance *kernel, Direction direction);
