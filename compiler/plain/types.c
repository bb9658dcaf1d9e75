#include "compiler/plain/types.h"

#include "compiler/module/spelling.h"
#include "compiler/plain/code.h"
#include "compiler/plain/names.h"
#include "language/launcher.h"

size_t types_field(const Printer *printer, Type owner, const Name *name) {
    const Signature *fields = &program_struct(printer->program, owner)->fields;
    size_t position = 0;
    while (position + 1 < fields->parameter_count &&
           !str_equal(fields->parameters[position].name, name->text)) {
        position++;
    }
    return position;
}

static Type attribute_type(const Printer *printer, const Node *node, Type owner) {
    if (type_is_array(owner)) {
        return (Type){.kind = TYPE_SHAPE};
    }
    if (owner.kind == TYPE_STRUCT) {
        return signature_type(&program_struct(printer->program, owner)->fields,
                              types_field(printer, owner, node->name));
    }
    if (owner.kind == TYPE_TRANSFORM) {
        return str_is(node->name->text, "p") ? type_vector(owner.scalar, 3)
                                             : type_quaternion(owner.scalar);
    }
    return type_is_composite(owner) ? type_scalar(owner.scalar) : (Type){0};
}

static Type subscript_type(Type owner, size_t index_count) {
    if (type_is_array(owner)) {
        return index_count < owner.dimensions
                   ? type_array(owner, owner.dimensions - (int)index_count)
                   : type_element(owner);
    }
    if (owner.kind == TYPE_MATRIX && index_count == 1) {
        return type_vector(owner.scalar, owner.columns);
    }
    return type_is_composite(owner) ? type_scalar(owner.scalar) : (Type){0};
}

// Lowering takes a path in one stride, and so leaves some of its steps without a type.
static Type find_type(const Printer *printer, const Node *node) {
    Type type = fact_of(printer, node)->type;
    if (type.kind != TYPE_VOID || !node_is_path(node)) {
        const Variable *variable = type.kind == TYPE_VOID ? variable_of(printer, node) : NULL;
        return variable ? variable->type : type;
    }
    Type owner = types_of(printer, node->child);
    return node->kind == NODE_ATTRIBUTE
               ? attribute_type(printer, node, owner)
               : subscript_type(owner, node_count_from(node_indices(node)));
}

Type types_of(const Printer *printer, const Node *node) {
    return type_warps(find_type(printer, node));
}

// CUDA has deprecated double4, and its vectors of other scalars have alignments of their own.
bool types_is_native(Type type) {
    bool is_word = type.scalar == SCALAR_FLOAT32 || type.scalar == SCALAR_INT32 ||
                   type.scalar == SCALAR_UINT32;
    return type_is(type, TYPE_VECTOR) && type.rows >= 2 &&
           type.rows <= (is_word                         ? 4
                         : type.scalar == SCALAR_FLOAT64 ? 3
                                                         : 0);
}

Str types_spell_scalar(Printer *printer, Scalar scalar) {
    static const struct {
        Str name;
        unsigned include;
    } SCALARS[] = {
        [SCALAR_BOOL] = {STR_INIT("bool"), 0},
        [SCALAR_INT8] = {STR_INIT("int8_t"), INCLUDE_INTEGERS},
        [SCALAR_UINT8] = {STR_INIT("uint8_t"), INCLUDE_INTEGERS},
        [SCALAR_INT16] = {STR_INIT("int16_t"), INCLUDE_INTEGERS},
        [SCALAR_UINT16] = {STR_INIT("uint16_t"), INCLUDE_INTEGERS},
        [SCALAR_INT32] = {STR_INIT("int"), 0},
        [SCALAR_UINT32] = {STR_INIT("unsigned"), 0},
        [SCALAR_INT64] = {STR_INIT("long long"), 0},
        [SCALAR_UINT64] = {STR_INIT("unsigned long long"), 0},
        [SCALAR_FLOAT16] = {STR_INIT("__half"), INCLUDE_HALF},
        [SCALAR_FLOAT32] = {STR_INIT("float"), 0},
        [SCALAR_FLOAT64] = {STR_INIT("double"), 0},
    };
    if (scalar >= COUNT_OF(SCALARS)) {
        printer_refuse(printer, printer->routine->instance->function->node, "bfloat16");
    }
    printer->includes |= SCALARS[scalar].include;
    return SCALARS[scalar].name;
}

static Str spell_composite(Printer *printer, Type type) {
    Str rows = code_number(printer, type.rows);
    Str words[] = {rows, type.kind == TYPE_MATRIX ? code_number(printer, type.columns) : rows,
                   type.scalar == SCALAR_FLOAT32 ? STR("f") : STR("d")};
    bool is_float = type.scalar == SCALAR_FLOAT32;
    bool is_real = is_float || type.scalar == SCALAR_FLOAT64;
    bool is_named_square = is_real && type.rows == type.columns &&
                           ((type.rows >= 2 && type.rows <= 4) || (is_float && type.rows == 6));
    const char *template;
    if (types_is_native(type)) {
        template = type.scalar == SCALAR_UINT32 ? "uint$0" : "$T$0";
    } else if (type.kind == TYPE_VECTOR) {
        template = is_float &&type.rows == 6 ? "float6" : "Vec<$T, $0>";
    } else if (type.kind == TYPE_MATRIX) {
        template = is_named_square ? "$T$0x$1" : "Mat<$T, $0, $1>";
    } else if (type.kind == TYPE_QUATERNION) {
        template = is_real ? "quat$2" : "Quat<$T>";
    } else {
        template = is_real ? "transform$2" : "RigidTransform<$T>";
    }
    printer->includes |= types_is_native(type) ? 0 : INCLUDE_MATH;
    return code_expand(printer, template, type.scalar, words);
}

// A class inside a function has a key such as `make__locals__Body`.
static Str own_name(Str key) {
    for (const char *found;
         (found = memmem(key.data, key.length, "__locals__", strlen("__locals__")));) {
        key = str_between(found + strlen("__locals__"), key.data + key.length);
    }
    return key;
}

// A struct is listed after those that it holds.
PlainStruct *types_struct(Printer *printer, Type type) {
    const Struct *definition = program_struct(printer->program, type);
    PlainStruct **end = &printer->structs;
    for (; *end; end = &(*end)->next) {
        if ((*end)->definition == definition) {
            return *end;
        }
    }
    const Signature *fields = &definition->fields;
    const Node *where = printer->routine->instance->function->node;
    for (size_t i = 0; i < fields->parameter_count; i++) {
        Type field = signature_type(fields, i);
        if (type_is_array(field)) {
            types_spell_pointer(printer, where, field, false);
        } else {
            types_spell(printer, where, field);
        }
    }
    while (*end) {
        end = &(*end)->next;
    }
    PlainStruct *added = *end = ARENA_NEW(printer->arena, PlainStruct);
    added->definition = definition;
    added->name = names_claim(printer, where, own_name(fields->name), STR("Data"), added);
    added->is_stored = ARENA_ARRAY(printer->arena, bool, fields->parameter_count + 1);
    return added;
}

Str types_spell(Printer *printer, const Node *where, Type type) {
    if (type_is(type, TYPE_SCALAR) && !type.is_reference) {
        return types_spell_scalar(printer, type.scalar);
    }
    if (type_is_composite(type) && !type.is_reference) {
        return spell_composite(printer, type);
    }
    if (!type_is(type, TYPE_STRUCT) || type.is_reference) {
        printer_refuse(printer, where, "a value of type %s",
                       spelling_for_user(printer->program, type));
    }
    return names_reach(printer, types_struct(printer, type)->name);
}

bool types_holds_arrays(const Printer *printer, Type type) {
    bool holds = type_is_array(type);
    const Signature *fields =
        type_is(type, TYPE_STRUCT) ? &program_struct(printer->program, type)->fields : NULL;
    for (size_t i = 0; fields && !holds && i < fields->parameter_count; i++) {
        holds = types_holds_arrays(printer, signature_type(fields, i));
    }
    return holds;
}

// Warp aligns a vector as it does its scalars. CUDA aligns those of two and of four to their size.
typedef struct {
    size_t size;
    size_t alignment;
    size_t native_alignment;
    bool agrees;
} Layout;

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static Layout layout_of(const Printer *printer, Type type) {
    if (type.kind != TYPE_STRUCT) {
        size_t scalar = scalar_size(type.scalar);
        size_t size = scalar * (type.kind == TYPE_SCALAR ? 1 : type_component_count(type));
        return (Layout){size, scalar, types_is_native(type) && type.rows != 3 ? size : scalar,
                        true};
    }
    const Signature *fields = &program_struct(printer->program, type)->fields;
    Layout whole = {0, 1, 1, true};
    for (size_t i = 0; i < fields->parameter_count; i++) {
        Layout field = layout_of(printer, signature_type(fields, i));
        size_t offset = round_up(whole.size, field.alignment);
        whole = (Layout){offset + field.size, MAX(whole.alignment, field.alignment),
                         MAX(whole.native_alignment, field.native_alignment),
                         whole.agrees && field.agrees && offset % field.native_alignment == 0};
    }
    whole.size = round_up(whole.size, whole.alignment);
    whole.agrees &= whole.size % whole.native_alignment == 0;
    return whole;
}

Str types_spell_pointer(Printer *printer, const Node *where, Type array, bool is_stored) {
    Type element = type_element(array);
    if (array.array_kind != ARRAY_PLAIN || types_holds_arrays(printer, element)) {
        printer_refuse(printer, where, "an array of arrays, or an indexed, fixed or fabric one");
    }
    Str name = types_spell(printer, where, element);
    if (element.kind == TYPE_STRUCT && !layout_of(printer, element).agrees) {
        printer_refuse(printer, where, "an array of %.*s, whose vectors CUDA would pad differently",
                       STR_ARGS(name));
    }
    return FORMAT(printer, is_stored ? "$0*" : "const $0*", name);
}

static void print_field(Printer *printer, const PlainStruct *owner, size_t position) {
    const Signature *fields = &owner->definition->fields;
    const Node *where = printer->routine->instance->function->node;
    Buffer *out = &printer->sections[SECTION_STRUCTS];
    Type type = signature_type(fields, position);
    Str name = names_field(printer, fields->parameters[position].name);
    Str spelled = type_is_array(type)
                      ? types_spell_pointer(printer, where, type, owner->is_stored[position])
                      : types_spell(printer, where, type);
    buffer_append(out, FORMAT(printer, "    $0 $1;\n", spelled, name));
    Str extents = {0};
    for (int axis = 0; axis < type.dimensions; axis++) {
        Str extent = FORMAT(printer, "$0$1", name, launcher_extent_suffix(type.dimensions, axis));
        for (size_t i = 0; i < fields->parameter_count; i++) {
            if (str_equal(fields->parameters[i].name, extent)) {
                printer_refuse(printer, where, "a struct with the fields '%.*s' and '%.*s'",
                               STR_ARGS(name), STR_ARGS(extent));
            }
        }
        extents = code_list_add(printer, extents, extent);
    }
    if (extents.length > 0) {
        buffer_append(out, FORMAT(printer, "    int $0;\n", extents));
    }
}

void types_print_structs(Printer *printer) {
    Buffer *out = &printer->sections[SECTION_STRUCTS];
    for (const PlainStruct *each = printer->structs; each; each = each->next) {
        buffer_append(out, FORMAT(printer, "struct $0 {\n", each->name));
        for (size_t i = 0; i < each->definition->fields.parameter_count; i++) {
            print_field(printer, each, i);
        }
        BUFFER_LITERAL(out, "};\n\n");
    }
}
