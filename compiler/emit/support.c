#include "compiler/emit/support.h"

#include "compiler/emit/body.h"

typedef bool FieldTest(const Target *target, Type type);

static bool any_field(const Target *target, Type type) {
    (void)target, (void)type;
    return true;
}

static bool accumulates(const Target *target, Type type) {
    return !type_is_array(type) &&
           (!target->static_struct_helpers || type.kind == TYPE_STRUCT ||
            scalar_is_float(type.scalar) || scalar_size(type.scalar) >= sizeof(int32_t));
}

// For each field: `before`, its type, and the template filled with its name.
static void declare_fields(const Emitter *emitter, const Signature *fields, size_t first,
                           Str before, Str template) {
    for (size_t i = first; i < fields->parameter_count; i++) {
        buffer_append(emitter->out, before);
        emit_type(emitter, signature_type(fields, i));
        template_append(emitter->out, template, &fields->parameters[i].name);
    }
}

// Fills the template with each field's name, the namespace of its type, and how its adjoint is set.
static void use_fields(const Emitter *emitter, const Signature *fields, size_t first,
                       FieldTest *test, Str template) {
    for (size_t i = first; i < fields->parameter_count; i++) {
        Type type = signature_type(fields, i);
        if (test(emitter->target, type)) {
            template_append(emitter->out, template,
                            WORDS(fields->parameters[i].name,
                                  type_is(type, TYPE_STRUCT) ? STR("") : STR("wp::"),
                                  type_is_array(type) ? STR("=") : STR("+=")));
        }
    }
}

static void emit_constructors(const Emitter *emitter, const Struct *definition) {
    const Signature *fields = &definition->fields;
    if (fields->parameter_count == 0) {
        EMIT_FILLED(emitter, "    char _dummy_;\n\n\n    \n    CUDA_CALLABLE $0()\n    ",
                    definition->symbol);
    } else {
        EMIT_FILLED(emitter, "\n\n    $0() = default;\n    CUDA_CALLABLE $0(", definition->symbol);
        emit_type(emitter, signature_type(fields, 0));
        EMIT_FILLED(emitter, " const& $0", fields->parameters[0].name);
        declare_fields(emitter, fields, 1, emit_separator(emitter), STR(" const& $0 = {}"));
        EMIT_FILLED(emitter, ")\n        : $0{$0}\n", fields->parameters[0].name);
        use_fields(emitter, fields, 1, any_field, EMIT_TEXT(emitter, "        , $0{$0}\n"));
    }
    EMIT(emitter, "\n    {\n    }\n\n");
}

static void emit_struct_helpers(const Emitter *emitter, const Struct *definition) {
    const Signature *fields = &definition->fields;
    bool are_static = emitter->target->static_struct_helpers;
    Str linkage = are_static ? STR("static ") : STR("");
    EMIT_FILLED(emitter, "static CUDA_CALLABLE void adj_$0(", definition->symbol);
    declare_fields(emitter, fields, 0, STR(""), EMIT_TEXT(emitter, " const&,\n    "));
    declare_fields(emitter, fields, 0, STR(""), EMIT_TEXT(emitter, " & adj_$0,\n    "));
    EMIT_FILLED(emitter, "$0 & adj_ret)\n{\n", definition->symbol);
    use_fields(emitter, fields, 0, any_field, EMIT_TEXT(emitter, "    adj_$0 $2 adj_ret.$0;\n"));
    EMIT(emitter, "}\n\n// Required when compiling adjoints.");
    if (are_static) {
        EMIT(emitter, " Struct helpers are static: a generated\n");
        EMIT(emitter,
             "// struct may be instantiated in more than one translation unit that is later\n");
        EMIT(emitter,
             "// linked into one program (e.g. two Warp foreign functions sharing a struct),\n");
        EMIT(emitter, "// so they must not be strong external symbols.");
    }
    EMIT_FILLED(emitter,
                "\n$1CUDA_CALLABLE $0 add(const $0& a, const $0& b)\n{\n    return $0();\n}\n\n",
                definition->symbol, linkage);
    EMIT_FILLED(emitter, "$1CUDA_CALLABLE void adj_atomic_add($0* p, $0 t)\n{\n",
                definition->symbol, linkage);
    use_fields(emitter, fields, 0, any_field,
               EMIT_TEXT(emitter, "    $1adj_atomic_add(&p->$0, t.$0);\n"));
    EMIT(emitter, "}\n\n\n");
    if (are_static) {
        EMIT(emitter, "\n");
    }
}

static void emit_struct(const Emitter *emitter, const Struct *definition) {
    EMIT_FILLED(emitter, "\nstruct $0\n{\n", definition->symbol);
    declare_fields(emitter, &definition->fields, 0, STR("    "), EMIT_TEXT(emitter, " $0;\n"));
    emit_constructors(emitter, definition);
    EMIT_FILLED(emitter, "    CUDA_CALLABLE $0& operator += (const $0& rhs)\n    {",
                definition->symbol);
    use_fields(emitter, &definition->fields, 0, accumulates,
               EMIT_TEXT(emitter, "    $0 += rhs.$0;\n"));
    EMIT(emitter, "\n        return *this;}\n\n};\n\n");
    emit_struct_helpers(emitter, definition);
}

// Each is followed by a separator. Results go by their position.
static void declare_parameters(const Emitter *emitter, Values values, Str prefix,
                               bool are_results) {
    for (size_t i = 0; i < values.count; i++) {
        emit_type(emitter, values.items[i]->type);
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
