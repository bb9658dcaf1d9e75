// What every part of emission works with.
#pragma once

#include "common/json_text.h"
#include "common/pen.h"
#include "worker/compiler/compiler.h"
#include "worker/compiler/ir.h"
#include "worker/compiler/module/spelling.h"
#include "worker/compiler/template.h"

typedef struct {
    const Module *module;
    const Target *target;
    Device device;
    Buffer *out;
    // NULL for plain text. For the inside of a JSON string, how much of `out` is escaped already.
    // Only a body is escaped as it is written; the rest waits for emit_escape.
    size_t *escaped_length;
} Emitter;

typedef enum { DIRECTION_FORWARD, DIRECTION_BACKWARD } Direction;

#define EMIT(emitter, literal) BUFFER_LITERAL((emitter)->out, literal)
#define EMIT_FILLED(emitter, literal, ...)                                                         \
    template_append((emitter)->out, STR(literal), WORDS(__VA_ARGS__))

// Between the parameters of a function, which stand on lines of their own.
#define EMIT_SEPARATOR ",\n    "

static inline void emit_escape(const Emitter *emitter) {
    if (emitter->escaped_length) {
        json_escape_from(emitter->out, *emitter->escaped_length);
        *emitter->escaped_length = emitter->out->length;
    }
}

static inline void emit_type(const Emitter *emitter, Type type) {
    pen_append_word(emitter->out, spelling_cpp(emitter->module, type));
}

static inline Str direction_name(Direction direction) {
    return direction == DIRECTION_FORWARD ? STR("forward") : STR("backward");
}
