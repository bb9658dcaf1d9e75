#include "compiler/emit/struct.h"

typedef bool FieldTest(const Target *target, Type type);

static bool any_field(const Target *target, Type type) {
    (void)target, (void)type;
    return true;
}

// A handle or a texture, which stands for something elsewhere.
static bool is_opaque(Type type) {
    return type_equal(type, type_handle()) || type_is(type, TYPE_NATIVE);
}

static bool accumulates(const Target *target, Type type) {
    return !type_is_array(type) && !is_opaque(type) &&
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

// Fills one template or the other for each field, as use_fields does.
static void use_each_field(const Emitter *emitter, const Signature *fields, FieldTest *test,
                           Str if_true, Str if_false) {
    for (size_t i = 0; i < fields->parameter_count; i++) {
        Signature field = {.parameters = &fields->parameters[i], .parameter_count = 1};
        use_fields(emitter, &field, 0, any_field,
                   test(emitter->target, signature_type(fields, i)) ? if_true : if_false);
    }
}

static bool is_shuffled(const Target *target, Type type) {
    (void)target;
    return !is_opaque(type);
}

static void emit_compound_operator(const Emitter *emitter, const Struct *definition, Str op,
                                   Str template) {
    EMIT_FILLED(emitter, "    CUDA_CALLABLE $0& operator $1= (const $0& rhs)\n    {",
                definition->symbol, op);
    use_fields(emitter, &definition->fields, 0, accumulates, template);
    EMIT(emitter, "\n        return *this;}\n\n");
}

static void emit_tile_operators(const Emitter *emitter, const Struct *definition) {
    EMIT(emitter, "\n");
    emit_compound_operator(emitter, definition, STR("-"),
                           EMIT_TEXT(emitter, "    $0 -= rhs.$0;\n"));
    EMIT_FILLED(emitter,
                "    CUDA_CALLABLE $0 operator - () const\n    {\n        $0 ret = *this;\n",
                definition->symbol);
    use_fields(emitter, &definition->fields, 0, accumulates,
               EMIT_TEXT(emitter, "    ret.$0 = -ret.$0;\n"));
    EMIT(emitter, "\n        return ret;\n    }\n\n");
}

static void emit_arithmetic(const Emitter *emitter, Str symbol, Str name, Str op) {
    EMIT_FILLED(emitter, "static CUDA_CALLABLE $0 $1(const $0& a, const $0& b)\n{\n", symbol, name);
    EMIT_FILLED(emitter, "    $0 ret = a;\n    ret $1= b;\n    return ret;\n}\n\n", symbol, op);
}

static void emit_arithmetic_adjoint(const Emitter *emitter, Str symbol, Str name, Str op) {
    EMIT_FILLED(emitter, "static CUDA_CALLABLE void adj_$1(const $0& a, const $0& b, ", symbol,
                name);
    EMIT_FILLED(emitter, "$0& adj_a, $0& adj_b, const $0& adj_ret)\n{\n", symbol);
    EMIT_FILLED(emitter, "    adj_a += adj_ret;\n    adj_b $0= adj_ret;\n}\n\n", op);
}

static void emit_tile_atomics(const Emitter *emitter, const Struct *definition) {
    Str symbol = definition->symbol;
    EMIT_FILLED(emitter, "static CUDA_CALLABLE $0 atomic_add($0* p, $0 t)\n{\n    $0 old {};\n",
                symbol);
    use_each_field(emitter, &definition->fields, accumulates,
                   EMIT_TEXT(emitter, "    old.$0 = $1atomic_add(&p->$0, t.$0);\n"),
                   EMIT_TEXT(emitter, "    old.$0 = p->$0;\n"));
    EMIT(emitter, "\n    return old;\n}\n\n");
    EMIT_FILLED(emitter, "static CUDA_CALLABLE $0 tile_atomic_add_value($0* p, $0 t)\n{\n", symbol);
    EMIT(emitter, "    return atomic_add(p, t);\n}\n\n");
    EMIT_FILLED(emitter, "static CUDA_CALLABLE $0 tile_adj_atomic_add_value($0* p, $0 t)\n{\n",
                symbol);
    EMIT(emitter, "    // Tile adjoint struct atomics accumulate only for side effects; callers\n");
    EMIT(emitter,
         "    // currently ignore the returned old value, so avoid a second atomic here.\n");
    EMIT_FILLED(emitter, "    $0 old {};\n    adj_atomic_add(p, t);\n    return old;\n}\n\n",
                symbol);
}

static void emit_shuffle(const Emitter *emitter, const Struct *definition, Str head, Str template) {
    EMIT_FILLED(emitter, "static CUDA_CALLABLE $0 warp_shuffle_", definition->symbol);
    template_append(emitter->out, head, &definition->symbol);
    EMIT_FILLED(emitter, "\n{\n    $0 ret {};\n", definition->symbol);
    use_each_field(emitter, &definition->fields, is_shuffled, template,
                   EMIT_TEXT(emitter, "    ret.$0 = val.$0;\n"));
    EMIT(emitter, "\n    return ret;\n}\n");
}

static void emit_tile_helpers(const Emitter *emitter, const Struct *definition) {
    EMIT(emitter,
         "\n// Required by tile templates. The overloads are found by ADL when tile.h is\n");
    EMIT(emitter, "// instantiated with a generated struct type.\n");
    emit_arithmetic_adjoint(emitter, definition->symbol, STR("add"), STR("+"));
    emit_arithmetic(emitter, definition->symbol, STR("sub"), STR("-"));
    emit_arithmetic_adjoint(emitter, definition->symbol, STR("sub"), STR("-"));
    emit_tile_atomics(emitter, definition);
    EMIT(emitter, "#if defined(__CUDA_ARCH__)\n");
    emit_shuffle(emitter, definition, STR("down($0 val, int offset, int mask)"),
                 EMIT_TEXT(emitter, "    ret.$0 = $1warp_shuffle_down(val.$0, offset, mask);\n"));
    EMIT(emitter, "\n");
    emit_shuffle(emitter, definition, STR("xor($0 val, int lane_mask)"),
                 EMIT_TEXT(emitter, "    ret.$0 = $1warp_shuffle_xor(val.$0, lane_mask);\n"));
    EMIT(emitter, "#endif\n");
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
    EMIT(emitter, "\n");
    if (definition->is_tiled) {
        emit_arithmetic(emitter, definition->symbol, STR("add"), STR("+"));
    } else {
        EMIT_FILLED(emitter,
                    "$1CUDA_CALLABLE $0 add(const $0& a, const $0& b)\n{\n    return $0();\n}\n\n",
                    definition->symbol, linkage);
    }
    EMIT_FILLED(emitter, "$1CUDA_CALLABLE void adj_atomic_add($0* p, $0 t)\n{\n",
                definition->symbol, linkage);
    use_fields(emitter, fields, 0, any_field,
               EMIT_TEXT(emitter, "    $1adj_atomic_add(&p->$0, t.$0);\n"));
    EMIT(emitter, "}\n\n");
    if (definition->is_tiled) {
        emit_tile_helpers(emitter, definition);
    }
    EMIT(emitter, "\n");
    if (are_static) {
        EMIT(emitter, "\n");
    }
}

void emit_struct(const Emitter *emitter, const Struct *definition) {
    EMIT_FILLED(emitter, "\nstruct $0\n{\n", definition->symbol);
    declare_fields(emitter, &definition->fields, 0, STR("    "), EMIT_TEXT(emitter, " $0;\n"));
    emit_constructors(emitter, definition);
    emit_compound_operator(emitter, definition, STR("+"),
                           EMIT_TEXT(emitter, "    $0 += rhs.$0;\n"));
    if (definition->is_tiled) {
        emit_tile_operators(emitter, definition);
    }
    EMIT(emitter, "};\n\n");
    emit_struct_helpers(emitter, definition);
}
