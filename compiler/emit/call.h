// The line that calls a function, and the line that calls its adjoint, without their newlines.
#pragma once

#include "common/pen.h"
#include "compiler/ir.h"

static inline char *emit_label(char *pen, const Value *value) {
    return pen_write_padded(pen, value->label, 16);
}

// Enough for either line.
static inline size_t emit_call_room(const Call *call) {
    size_t words = 2 * (call->arguments.count + call->results.count) + 4;
    return words * (NAME_MAX_BYTES + STR_WORD) + call->callee.instance.length;
}

char *emit_call(char *pen, const Call *call, bool is_replayed);
char *emit_adjoint_call(char *pen, const Call *call);
