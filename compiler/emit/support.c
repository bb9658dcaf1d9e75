#include "compiler/emit/support.h"

#include "compiler/emit/body.h"
#include "compiler/emit/struct.h"
#include "compiler/emit/tile.h"

typedef enum { AS_VALUES, AS_ADJOINTS, AS_REFERENCES } Passing;

// Each is followed by a separator.
static void declare_parameters(const Emitter *emitter, Values values, Str prefix, Passing passing,
                               bool is_snippet) {
    static const Str POINTERS[2][2] = {{STR_INIT(" var_"), STR_INIT(" adj_")},
                                       {STR_INIT(" _wp_ref_"), STR_INIT(" _wp_ref_adj_")}};
    Str pointer_prefix = POINTERS[is_snippet][passing == AS_ADJOINTS];
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        if (emit_is_templated(emitter, value)) {
            EMIT_FILLED(emitter, "tile_$0$1", value->label,
                        passing == AS_VALUES ? STR("&") : STR(""));
        } else {
            emit_type(emitter, emit_parameter_type(value, passing == AS_ADJOINTS));
        }
        EMIT_FILLED(emitter, "$0$1$2", value->type.is_reference ? pointer_prefix : prefix,
                    value->label, emit_separator(emitter));
    }
}

// They go by their position.
static void declare_results(const Emitter *emitter, Values results, Str prefix) {
    for (size_t i = 0; i < results.count; i++) {
        emit_type(emitter, results.items[i]->type);
        buffer_append_word(emitter->out, prefix);
        if (results.count > 1) {
            buffer_append_char(emitter->out, '_');
            buffer_append_unsigned(emitter->out, i);
        }
        buffer_append_word(emitter->out, emit_separator(emitter));
    }
}

// A custom gradient's last parameters stand where the adjoints of the results would.
static void declare_all(const Emitter *emitter, const Instance *instance, Direction direction) {
    const Function *function = instance->function;
    const Body *body = instance->body;
    Values inputs = body->parameters;
    if (function->kind == FUNCTION_GRADIENT) {
        inputs.count = function->original->declared.signature.parameter_count;
    }
    size_t start = emitter->out->length;
    bool is_snippet = function->kind == FUNCTION_NATIVE;
    declare_parameters(emitter, inputs, is_snippet ? STR(" ") : STR(" var_"), AS_VALUES,
                       is_snippet);
    declare_results(emitter, body->results.count > 1 ? body->results : (Values){0}, STR(" & ret"));
    if (direction == DIRECTION_BACKWARD) {
        declare_parameters(emitter, inputs, STR(" & adj_"), AS_ADJOINTS, is_snippet);
        declare_results(emitter, body->results, STR(" & adj_ret"));
        declare_parameters(
            emitter, (Values){inputs.items + inputs.count, body->parameters.count - inputs.count},
            STR(" & var_"), AS_REFERENCES, is_snippet);
    }
    emitter->out->length -= emitter->out->length > start ? emit_separator(emitter).length : 0;
}

// A snippet is callable from CUDA even in the CPU's file.
static void emit_signature(const Emitter *emitter, const Instance *instance, Direction direction,
                           Str prefix) {
    const Function *function = instance->function;
    const Body *body = instance->body;
    emit_tile_template(emitter, body->parameters);
    EMIT(emitter, "\n// ");
    emit_any_text(emitter, str_from(program_source(emitter->program, function->node)->name));
    EMIT(emitter, ":");
    buffer_append_unsigned(emitter->out, instance_first_line(instance));
    EMIT_FILLED(emitter, "\nstatic $0$1",
                function->inlining.length == 0           ? STR("")
                : str_is(function->inlining, "noinline") ? STR("WP_NOINLINE ")
                                                         : STR("WP_FORCEINLINE "),
                emitter->device == DEVICE_CUDA || function->kind == FUNCTION_NATIVE
                    ? STR("CUDA_CALLABLE ")
                    : STR(""));
    emit_type(emitter, body->results.count == 1 && direction == DIRECTION_FORWARD
                           ? body->results.items[0]->type
                           : (Type){.kind = TYPE_VOID});
    EMIT_FILLED(emitter, " $0$1(\n    ", prefix, instance_symbol(instance));
    declare_all(emitter, instance, direction);
    EMIT(emitter, ")\n{\n");
}

// A snippet knows each `wp.ref` by its plain name.
static void dereference_parameters(const Emitter *emitter, Values parameters, Str prefix) {
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *parameter = parameters.items[i];
        if (parameter->type.is_reference) {
            EMIT(emitter, "    ");
            emit_type(emitter, type_loaded(parameter->type));
            EMIT_FILLED(emitter, "& $0$1 = *_wp_ref_$0$1;\n", prefix, parameter->label);
        }
    }
}

static void emit_snippet(const Emitter *emitter, const Instance *instance, Direction direction,
                         Str prefix, const Str *snippet) {
    emit_signature(emitter, instance, direction, prefix);
    dereference_parameters(emitter, instance->body->parameters, STR(""));
    if (direction == DIRECTION_BACKWARD) {
        dereference_parameters(emitter, instance->body->parameters, STR("adj_"));
    }
    emit_any_text(emitter, snippet ? *snippet : STR(""));
    EMIT(emitter, "}\n\n");
}

static void emit_forward(const Emitter *emitter, const Instance *instance) {
    const Function *function = instance->function;
    if (function->kind == FUNCTION_NATIVE) {
        emit_snippet(emitter, instance, DIRECTION_FORWARD, STR(""), function->snippets.forward);
        if (function->snippets.replay) {
            emit_snippet(emitter, instance, DIRECTION_FORWARD, STR("replay_"),
                         function->snippets.replay);
        }
    } else if (function->kind != FUNCTION_GRADIENT) {
        emit_signature(emitter, instance, DIRECTION_FORWARD, STR(""));
        emit_body(emitter, instance, DIRECTION_FORWARD);
        EMIT(emitter, "}\n\n");
    }
}

static void emit_adjoint(const Emitter *emitter, const Instance *instance) {
    const Function *function = instance->function;
    if (function->kind == FUNCTION_NATIVE) {
        emit_snippet(emitter, instance, DIRECTION_BACKWARD, STR("adj_"),
                     function->snippets.adjoint);
        return;
    }
    emit_signature(emitter, instance, DIRECTION_BACKWARD, STR("adj_"));
    if (function->kind == FUNCTION_GRADIENT) {
        EMIT(emitter, "\t// user-defined adjoint code\n");
        emit_body(emitter, instance, DIRECTION_FORWARD);
    } else if (instance->has_adjoint) {
        emit_body(emitter, instance, DIRECTION_BACKWARD);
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

// It calls an adjoint, and has none.
static bool follows_adjoints(const Instance *instance) {
    return instance->body->takes_derivative && instance->function->kind == FUNCTION_PLAIN;
}

void emit_support(const Emitter *emitter) {
    const Program *program = emitter->program;
    Instances used = program->functions;
    for (const Struct *definition = program->used_structs; definition;
         definition = definition->next_used) {
        emit_struct(emitter, definition);
    }
    for (size_t i = 0; i < used.count; i++) {
        if (!follows_adjoints(used.items[i])) {
            emit_forward(emitter, used.items[i]);
        }
    }
    for (size_t i = 0; i < used.count; i++) {
        if (used.items[i]->function->kind == FUNCTION_GRADIENT) {
            emit_adjoint(emitter, used.items[i]);
        }
    }
    for (size_t i = 0; i < used.count; i++) {
        const Function *function = used.items[i]->function;
        if (!function->original && !function->gradient && !follows_adjoints(used.items[i])) {
            emit_adjoint(emitter, used.items[i]);
        }
    }
    for (size_t i = 0; i < used.count; i++) {
        if (follows_adjoints(used.items[i])) {
            emit_forward(emitter, used.items[i]);
        }
    }
}
