#include "compiler/emit/support.h"

#include "compiler/emit/body.h"
#include "compiler/emit/struct.h"
#include "compiler/emit/tile.h"

// Each is followed by a separator. Results go by their position.
static void declare_parameters(const Emitter *emitter, Values values, Str prefix,
                               bool are_results) {
    for (size_t i = 0; i < values.count; i++) {
        bool is_adjoint = !are_results && str_has(prefix, '&');
        if (!are_results && emit_is_templated(emitter, values.items[i])) {
            EMIT_FILLED(emitter, "tile_$0$1", values.items[i]->label,
                        is_adjoint ? STR("") : STR("&"));
        } else {
            emit_type(emitter, emit_parameter_type(values.items[i], is_adjoint));
        }
        buffer_append_word(emitter->out, prefix);
        if (!are_results) {
            buffer_append_word(emitter->out, values.items[i]->label);
        } else if (values.count > 1) {
            buffer_append_char(emitter->out, '_');
            buffer_append_unsigned(emitter->out, i);
        }
        buffer_append_word(emitter->out, emit_separator(emitter));
    }
}

static void emit_signature(const Emitter *emitter, const Function *function, Direction direction) {
    const Body *body = function->body;
    Buffer *out = emitter->out;
    bool is_backward = direction == DIRECTION_BACKWARD;
    emit_tile_template(emitter, body->parameters);
    EMIT(emitter, "\n// ");
    emit_any_text(emitter, str_from(emitter->module->source->name));
    EMIT(emitter, ":");
    buffer_append_unsigned(out, function->node->definition->first_line);
    EMIT_FILLED(emitter, "\nstatic $0",
                emitter->device == DEVICE_CUDA ? STR("CUDA_CALLABLE ") : STR(""));
    emit_type(emitter, body->results.count == 1 && !is_backward ? body->results.items[0]->type
                                                                : (Type){.kind = TYPE_VOID});
    EMIT_FILLED(emitter, " $0$1(\n    ", is_backward ? STR("adj_") : STR(""), function->symbol);
    size_t start = out->length;
    declare_parameters(emitter, body->parameters, STR(" var_"), false);
    declare_parameters(emitter, body->results.count > 1 ? body->results : (Values){0},
                       STR(" & ret"), true);
    if (is_backward) {
        declare_parameters(emitter, body->parameters, STR(" & adj_"), false);
        declare_parameters(emitter, body->results, STR(" & adj_ret"), true);
    }
    out->length -= out->length > start ? emit_separator(emitter).length : 0;
    EMIT(emitter, ")\n{\n");
}

static void emit_function(const Emitter *emitter, const Function *function, Direction direction) {
    emit_signature(emitter, function, direction);
    if (direction == DIRECTION_FORWARD || function->has_adjoint) {
        emit_body(emitter, function, direction);
    } else if (emitter->target->adjoints_follow_calls) {
        EMIT(emitter,
             "\t// reverse mode disabled (no backward-enabled kernel depends on this function)\n");
    } else {
        EMIT(
            emitter,
            "\t// reverse mode disabled (module option \"enable_backward\" is False or no dependent kernel found with \"enable_backward\")\n");
    }
    EMIT(emitter, "}\n\n");
}

void emit_support(const Emitter *emitter) {
    const Module *module = emitter->module;
    for (const Struct *definition = module->used_structs; definition;
         definition = definition->next_used) {
        emit_struct(emitter, definition);
    }
    for (Direction direction = DIRECTION_FORWARD; direction <= DIRECTION_BACKWARD; direction++) {
        for (const Function *function = module->used_functions; function;
             function = function->next_used) {
            emit_function(emitter, function, direction);
        }
    }
}
