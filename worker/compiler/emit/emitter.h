// What every part of emission works with.
#pragma once

#include "worker/compiler/compiler.h"
#include "worker/compiler/ir.h"
#include "worker/compiler/module/spelling.h"
#include "worker/compiler/template.h"

typedef struct {
    const Module *module;
    const Target *target;
    Device device;
    Buffer *out;
} Emitter;

typedef enum { DIRECTION_FORWARD, DIRECTION_BACKWARD } Direction;

#define EMIT(emitter, literal) BUFFER_LITERAL((emitter)->out, literal)
#define EMIT_FILLED(emitter, template, ...)                                                        \
    template_append((emitter)->out, template, WORDS(__VA_ARGS__))

// Between the parameters of a function, which stand on lines of their own.
#define EMIT_SEPARATOR ",\n    "

static inline void emit_type(const Emitter *emitter, Type type) {
    buffer_append(emitter->out, spelling_cpp(emitter->module, type));
}

static inline Str direction_name(Direction direction) {
    return direction == DIRECTION_FORWARD ? STR("forward") : STR("backward");
}
