#include "compiler/module/spelling.h"

#include "language/generic.h"
#include "language/native.h"

#include <ctype.h>
#include <math.h>

static void append_cpp_scalar(Buffer *out, Scalar scalar) {
    if (scalar != SCALAR_BOOL) {
        BUFFER_LITERAL(out, "wp::");
    }
    buffer_append(out, scalar_name(scalar));
}

static void append_cpp_named_scalar(Buffer *out, Type type) {
    if (type.detail == NAMED_BY_PYTHON && type.scalar != SCALAR_BOOL) {
        buffer_append(out, type.scalar == SCALAR_INT32 ? STR("int") : STR("float"));
    } else {
        append_cpp_scalar(out, type.scalar);
    }
}

static void append_cpp_composite(Buffer *out, Str template, Type type, size_t length_count) {
    buffer_append(out, template);
    for (size_t i = 0; i < length_count; i++) {
        buffer_append_unsigned(out, i == 0 ? type.rows : type.columns);
        BUFFER_LITERAL(out, ", ");
    }
    append_cpp_named_scalar(out, type);
    buffer_append_char(out, '>');
}

static void append_cpp_tuple(Buffer *out, const Program *program, TupleType tuple) {
    BUFFER_LITERAL(out, "wp::tuple_t<");
    for (size_t i = 0; i < tuple.count; i++) {
        buffer_append(out, i > 0 ? STR(", ") : STR(""));
        spelling_append_cpp(out, program, tuple.elements[i]);
    }
    buffer_append_char(out, '>');
}

void spelling_append_sizes(Buffer *out, const int64_t *sizes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, i > 0 ? ",%lld" : "%lld", (long long)sizes[i]);
    }
}

static void append_cpp_tile(Buffer *out, const Program *program, Type type) {
    const Tile *tile = layouts_tile(&program->layouts, type);
    buffer_printf(out, "wp::tile_%s_t<",
                  type.kind == TYPE_STACK ? "stack"
                  : tile->is_shared       ? "shared"
                                          : "register");
    spelling_append_cpp(out, program, tile->element);
    if (type.kind == TYPE_STACK) {
        buffer_printf(out, ", %lld>", (long long)tile->shape.sizes[0]);
        return;
    }
    buffer_printf(out, ",wp::tile_layout_%s_t<wp::tile_shape_t<",
                  tile->is_shared ? "strided" : "register");
    spelling_append_sizes(out, tile->shape.sizes, tile->shape.rank);
    if (tile->is_shared) {
        BUFFER_LITERAL(out, ">, wp::tile_stride_t<");
        spelling_append_sizes(out, tile->strides, tile->shape.rank);
    }
    buffer_append_cstring(out, !tile->is_shared ? ">>>"
                               : tile->is_view  ? ">>, false>"
                                                : ">>, true>");
}

static void append_cpp_element(Buffer *out, const Program *program, Type type) {
    // clang-format off
    switch ((TypeKind)type.kind) {
    case TYPE_SCALAR:     append_cpp_named_scalar(out, type); break;
    case TYPE_VECTOR:     append_cpp_composite(out, STR("wp::vec_t<"), type, 1); break;
    case TYPE_MATRIX:     append_cpp_composite(out, STR("wp::mat_t<"), type, 2); break;
    case TYPE_QUATERNION: append_cpp_composite(out, STR("wp::quat_t<"), type, 0); break;
    case TYPE_TRANSFORM:  append_cpp_composite(out, STR("wp::transform_t<"), type, 0); break;
    case TYPE_STRUCT:     buffer_append(out, program_struct(program, type)->symbol); break;
    case TYPE_TUPLE:      append_cpp_tuple(out, program, program_tuple(program, type)); break;
    case TYPE_SHAPE:      BUFFER_LITERAL(out, "wp::shape_t"); break;
    case TYPE_RANGE:      BUFFER_LITERAL(out, "wp::range_t"); break;
    case TYPE_SLICE:      BUFFER_LITERAL(out, "wp::slice_t"); break;
    case TYPE_STRING:     BUFFER_LITERAL(out, "wp::str"); break;
    case TYPE_NATIVE:     buffer_printf(out, "wp::%s", native_find(program->target, type)->spelling); break;
    case TYPE_TILE:
    case TYPE_STACK:      append_cpp_tile(out, program, type); break;
    case TYPE_FUNCTION:
    case TYPE_VOID:       BUFFER_LITERAL(out, "void"); break;
    }
    // clang-format on
}

static const struct {
    Str name;
    Str code;
} ARRAYS[] = {
    [ARRAY_PLAIN] = {STR_INIT("array"), STR_INIT("a")},
    [ARRAY_INDEXED] = {STR_INIT("indexedarray"), STR_INIT("ia")},
    [ARRAY_FABRIC] = {STR_INIT("fabricarray"), STR_INIT("fa")},
    [ARRAY_INDEXED_FABRIC] = {STR_INIT("indexedfabricarray"), STR_INIT("ifa")},
    [ARRAY_FIXED] = {STR_INIT("fixedarray"), STR_INIT("a")},
};

static ArrayKind kind_of_array(Type array) {
    return array.array_kind < ARRAY_FIXED ? array.array_kind : ARRAY_FIXED;
}

void spelling_append_cpp(Buffer *out, const Program *program, Type type) {
    if (type_is_array(type)) {
        BUFFER_LITERAL(out, "wp::");
        buffer_append(out, ARRAYS[kind_of_array(type)].name);
        BUFFER_LITERAL(out, "_t<");
        if (kind_of_array(type) == ARRAY_FIXED) {
            buffer_printf(out, "%lld, ", (long long)layouts_fixed_size(&program->layouts, type));
        }
        append_cpp_element(out, program, type);
        buffer_append_char(out, '>');
    } else {
        append_cpp_element(out, program, type);
    }
    if (type.is_reference) {
        buffer_append_char(out, '*');
    }
}

Str spelling_work_out_cpp(const Program *program, Type type) {
    buffer_clear(program->scratch);
    spelling_append_cpp(program->scratch, program, type);
    Str text = buffer_text(program->scratch);
    KnownSpelling *known = spelling_slot(program, type);
    bool depends_on_module = type.kind == TYPE_STRUCT || type.kind == TYPE_TUPLE ||
                             type.kind >= TYPE_TILE || kind_of_array(type) == ARRAY_FIXED;
    if (depends_on_module || text.length > sizeof known->bytes) {
        return text;
    }
    known->type = type;
    return known->text = (Str){memcpy(known->bytes, text.data, text.length), text.length};
}

static void append_literal(Buffer *out, Number number) {
    if (number.kind == NUMBER_BOOL) {
        buffer_append(out, number.magnitude ? STR("true") : STR("false"));
    } else {
        number_append(out, number);
    }
}

// The older Warp names only some of the floats that have no digits.
static void append_scalar_constant(Buffer *out, const Target *target, const Constant *constant) {
    static const Str SUFFIXES[SCALAR_COUNT] = {[SCALAR_UINT32] = STR_INIT("u"),
                                               [SCALAR_INT64] = STR_INIT("ll"),
                                               [SCALAR_UINT64] = STR_INIT("ull")};
    Number number = constant->number;
    bool has_name = number.kind == NUMBER_FLOAT && !isfinite(number.real) &&
                    (target->integer_suffixes || (constant->is_plain && number.real != -INFINITY));
    if (has_name) {
        buffer_append(out, isnan(number.real) ? STR("NAN")
                           : number.real < 0  ? STR("-INFINITY")
                                              : STR("INFINITY"));
        return;
    }
    append_literal(out, number);
    if (number.kind == NUMBER_INT && target->integer_suffixes) {
        buffer_append(out, SUFFIXES[constant->type.scalar]);
    }
}

void spelling_append_constant(Buffer *out, const Target *target, const Constant *constant) {
    if (constant->type.kind == TYPE_SCALAR) {
        append_scalar_constant(out, target, constant);
        return;
    }
    if (constant->type.kind == TYPE_STRING) {
        buffer_append_char(out, '"');
        buffer_append(out, constant->escaped);
        buffer_append_char(out, '"');
        return;
    }
    size_t count = type_component_count(constant->type);
    BUFFER_LITERAL(out, "wp::initializer_array<");
    buffer_append_unsigned(out, count);
    buffer_append_char(out, ',');
    append_cpp_scalar(out, constant->type.scalar);
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, i == 0 ? STR(">{") : STR(", "));
        append_literal(out, constant->elements[i]);
    }
    buffer_append_char(out, '}');
}

static void append_length_code(Buffer *out, unsigned length) {
    if (length > 0) {
        buffer_append_unsigned(out, length);
    } else {
        buffer_append_char(out, '?');
    }
}

static void append_numeric_code(Buffer *out, Type type) {
    static const char *const GENERIC_CODES[] = {"?", "s?", "f?", "i?"};
    if (type.kind != TYPE_SCALAR) {
        buffer_append_char(out, "vmqt"[type.kind - TYPE_VECTOR]);
    }
    if (type.kind == TYPE_VECTOR || type.kind == TYPE_MATRIX) {
        append_length_code(out, type.rows);
    }
    if (type.kind == TYPE_MATRIX) {
        append_length_code(out, type.columns);
    }
    if (type.scalar >= GENERIC_ANY) {
        buffer_append_cstring(out, GENERIC_CODES[type.scalar - GENERIC_ANY]);
        return;
    }
    buffer_append(out,
                  (Str){scalar_name(type.scalar).data, type.scalar == SCALAR_BFLOAT16 ? 2 : 1});
    if (type.scalar != SCALAR_BOOL) {
        buffer_append_char(out, (char)('0' + scalar_size(type.scalar)));
    }
}

void spelling_append_code(Buffer *out, const Program *program, Type type) {
    if (type.is_reference) {
        BUFFER_LITERAL(out, "ref");
    }
    if (type_is_array(type)) {
        buffer_append(out, ARRAYS[kind_of_array(type)].code);
        buffer_append_char(out, (char)('0' + type.dimensions));
    }
    if (type.kind == TYPE_STRUCT) {
        buffer_append(out, program_struct(program, type)->symbol);
    } else if (type.kind == TYPE_TUPLE) {
        TupleType tuple = program_tuple(program, type);
        BUFFER_LITERAL(out, "tpl");
        buffer_append_unsigned(out, tuple.count);
        for (size_t i = 0; i < tuple.count; i++) {
            spelling_append_code(out, program, tuple.elements[i]);
        }
    } else if (type.kind == TYPE_FUNCTION) {
        buffer_append_char(out, 'c');
    } else if (type.kind == TYPE_NATIVE) {
        buffer_append_cstring(out, native_find(program->target, type)->code);
    } else if (type.kind == TYPE_TILE || type.kind == TYPE_STACK) {
        const Tile *tile = layouts_tile(&program->layouts, type);
        buffer_append_cstring(out, tile->is_shared ? "ts" : "tr");
        buffer_append_cstring(out, tile->shape.rank == 0 ? "?" : "");
        for (size_t i = 0; i < tile->shape.rank; i++) {
            buffer_append_unsigned(out, (uint64_t)tile->shape.sizes[i]);
        }
        spelling_append_code(out, program, tile->element);
    } else {
        append_numeric_code(out, type);
    }
}

Str spelling_signature(const Program *program, const Signature *signature) {
    Buffer *text = program_begin_text(program);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        buffer_append(text, i > 0 ? STR("_") : STR(""));
        spelling_append_code(text, program, signature_type(signature, i));
    }
    return program_end_text(program);
}

Str spelling_key(const Program *program, Str qualified_name) {
    Buffer *text = program_begin_text(program);
    for (size_t i = 0; i < qualified_name.length; i++) {
        char letter = qualified_name.data[i];
        if (letter == '.') {
            BUFFER_LITERAL(text, "__");
        } else if (isalnum((unsigned char)letter) || letter == '_') {
            buffer_append_char(text, letter);
        }
    }
    return program_end_text(program);
}

static Str name_for_user(unsigned scalar) {
    return scalar >= GENERIC_ANY ? generic_name(scalar) : scalar_name(scalar);
}

static void append_for_user(Buffer *out, const Program *program, Type type) {
    static const char *const KINDS[] = {
        [TYPE_VOID] = "nothing",     [TYPE_QUATERNION] = "quat", [TYPE_TRANSFORM] = "transform",
        [TYPE_TUPLE] = "tuple",      [TYPE_SHAPE] = "shape",     [TYPE_RANGE] = "range",
        [TYPE_SLICE] = "slice",      [TYPE_STRING] = "string",   [TYPE_STACK] = "tile_stack",
        [TYPE_FUNCTION] = "function"};
    if (type_is_array(type)) {
        buffer_printf(out, "%s%dd(", ARRAYS[kind_of_array(type)].name.data, type.dimensions);
        append_for_user(out, program, type_element(type));
        buffer_append_char(out, ')');
    } else if (type.kind == TYPE_SCALAR) {
        buffer_append(out, name_for_user(type.scalar));
    } else if (type.kind == TYPE_STRUCT) {
        buffer_append(out, program_struct(program, type)->fields.name);
    } else if (type.kind == TYPE_NATIVE) {
        buffer_append(out, native_find(program->target, type)->name);
    } else if (type.kind == TYPE_TILE) {
        BUFFER_LITERAL(out, "tile(");
        append_for_user(out, program, layouts_tile(&program->layouts, type)->element);
        buffer_append_char(out, ')');
    } else if (type.kind == TYPE_VECTOR) {
        buffer_printf(out, "vec%d", type.rows);
    } else if (type.kind == TYPE_MATRIX) {
        buffer_printf(out, "mat%dx%d", type.rows, type.columns);
    } else {
        buffer_append_cstring(out, KINDS[type.kind]);
    }
    if (type_is_composite(type)) {
        buffer_printf(out, "(%.*s)", STR_ARGS(name_for_user(type.scalar)));
    }
}

const char *spelling_for_user(const Program *program, Type type) {
    Buffer text = {0};
    append_for_user(&text, program, type);
    const char *kept = arena_copy(program->arena, buffer_text(&text)).data;
    buffer_free(&text);
    return kept;
}
