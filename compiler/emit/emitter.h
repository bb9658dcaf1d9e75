// What every part of emission works with.
#pragma once

#include "common/json_text.h"
#include "common/pen.h"
#include "compiler/compiler.h"
#include "compiler/ir.h"
#include "compiler/module/spelling.h"
#include "compiler/template.h"

typedef struct {
    const Program *program;
    const Target *target;
    Device device;
    Buffer *out;
    bool is_json; // the text is for the inside of a JSON string
} Emitter;

typedef enum { DIRECTION_FORWARD, DIRECTION_BACKWARD } Direction;

// C and JSON escape alike, so a literal as it is written here, less its quotes, is its JSON form.
// It must be one literal: several would keep the quotes between them.
#define EMIT_TEXT(emitter, literal)                                                                \
    ((emitter)->is_json ? (Str){&(#literal STR_WORD_FILLER)[1], sizeof #literal - sizeof "\"\""}   \
                        : STR(literal))

#define EMIT(emitter, literal) buffer_append_word((emitter)->out, EMIT_TEXT(emitter, literal))
#define EMIT_FILLED(emitter, literal, ...)                                                         \
    template_append((emitter)->out, EMIT_TEXT(emitter, literal), WORDS(__VA_ARGS__))

// Between the parameters of a function, which stand on lines of their own.
static inline Str emit_separator(const Emitter *emitter) {
    return EMIT_TEXT(emitter, ",\n    ");
}

static inline void emit_any_text(const Emitter *emitter, Str text) {
    buffer_append(emitter->out, text);
    if (emitter->is_json) {
        json_escape_from(emitter->out, emitter->out->length - text.length);
    }
}

static inline void emit_type(const Emitter *emitter, Type type) {
    buffer_append_word(emitter->out, spelling_cpp(emitter->program, type));
}

// An indexed array's gradient is a plain array.
static inline Type emit_parameter_type(const Value *parameter, bool is_adjoint) {
    Type type = parameter->type;
    if (is_adjoint && type.array_kind == ARRAY_INDEXED) {
        type.array_kind = ARRAY_PLAIN;
    }
    return type;
}

// Whether a CUDA thread goes on to further indices, or has only one.
static inline bool emit_has_thread_loop(const Emitter *emitter, const Instance *kernel) {
    Option own = kernel->function->options.grid_stride;
    return own == OPTION_UNSET ? emitter->program->options.grid_stride : own == OPTION_ON;
}

static inline Str direction_name(Direction direction) {
    return direction == DIRECTION_FORWARD ? STR("forward") : STR("backward");
}
