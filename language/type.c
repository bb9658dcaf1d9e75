#include "language/type.h"

#include "common/memory.h"

static const struct {
    Str name;
    Str suffix; // as in `vec3ub`
    size_t size;
} SCALARS[SCALAR_COUNT] = {
    [SCALAR_BOOL] = {STR_INIT("bool"), STR_INIT("?"), 1},
    [SCALAR_INT8] = {STR_INIT("int8"), STR_INIT("b"), 1},
    [SCALAR_UINT8] = {STR_INIT("uint8"), STR_INIT("ub"), 1},
    [SCALAR_INT16] = {STR_INIT("int16"), STR_INIT("s"), 2},
    [SCALAR_UINT16] = {STR_INIT("uint16"), STR_INIT("us"), 2},
    [SCALAR_INT32] = {STR_INIT("int32"), STR_INIT("i"), 4},
    [SCALAR_UINT32] = {STR_INIT("uint32"), STR_INIT("ui"), 4},
    [SCALAR_INT64] = {STR_INIT("int64"), STR_INIT("l"), 8},
    [SCALAR_UINT64] = {STR_INIT("uint64"), STR_INIT("ul"), 8},
    [SCALAR_FLOAT16] = {STR_INIT("float16"), STR_INIT("h"), 2},
    [SCALAR_FLOAT32] = {STR_INIT("float32"), STR_INIT("f"), 4},
    [SCALAR_FLOAT64] = {STR_INIT("float64"), STR_INIT("d"), 8},
    [SCALAR_BFLOAT16] = {STR_INIT("bfloat16"), STR_INIT("?"), 2},
};

static const struct {
    Str stem;
    Type type;
} COMPOSITES[] = {
    {STR_INIT("vec3"), {.kind = TYPE_VECTOR, .rows = 3}},
    {STR_INIT("vec2"), {.kind = TYPE_VECTOR, .rows = 2}},
    {STR_INIT("vec4"), {.kind = TYPE_VECTOR, .rows = 4}},
    {STR_INIT("mat22"), {.kind = TYPE_MATRIX, .rows = 2, .columns = 2}},
    {STR_INIT("mat33"), {.kind = TYPE_MATRIX, .rows = 3, .columns = 3}},
    {STR_INIT("mat44"), {.kind = TYPE_MATRIX, .rows = 4, .columns = 4}},
    {STR_INIT("quat"), {.kind = TYPE_QUATERNION, .rows = 4}},
    {STR_INIT("transform"), {.kind = TYPE_TRANSFORM, .rows = 7}},
    {STR_INIT("spatial_vector"), {.kind = TYPE_VECTOR, .rows = 6}},
    {STR_INIT("spatial_matrix"), {.kind = TYPE_MATRIX, .rows = 6, .columns = 6}},
};

Str scalar_name(Scalar scalar) {
    return SCALARS[scalar].name;
}

size_t scalar_size(Scalar scalar) {
    return SCALARS[scalar].size;
}

Type type_essence(Type type) {
    type = type_array(type_loaded(type), type_is_array(type));
    type.array_kind = type_is_strided(type) ? ARRAY_PLAIN : type.array_kind;
    type.rows = type.kind == TYPE_NATIVE ? 0 : type.rows;
    type.detail = type.kind == TYPE_STRUCT ? type.detail : 0;
    return type;
}

// Only the short vectors have names for their integer forms.
static bool apply_suffix(Str suffix, Type *type) {
    bool has_integer_forms = type->kind == TYPE_VECTOR && type->rows <= 4;
    type->scalar = SCALAR_FLOAT32;
    for (Scalar scalar = SCALAR_INT8; suffix.length > 0 && scalar < SCALAR_COUNT; scalar++) {
        if (str_equal(suffix, SCALARS[scalar].suffix)) {
            type->scalar = scalar;
            return has_integer_forms || scalar_is_float(scalar);
        }
    }
    return suffix.length == 0;
}

bool type_from_name(Str name, Type *type) {
    for (size_t i = 0; i < COUNT_OF(COMPOSITES); i++) {
        size_t stem = COMPOSITES[i].stem.length;
        if (str_starts_with(name, COMPOSITES[i].stem)) {
            *type = COMPOSITES[i].type;
            return apply_suffix((Str){name.data + stem, name.length - stem}, type);
        }
    }
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        if (str_equal(name, SCALARS[scalar].name)) {
            *type = type_scalar(scalar);
            return true;
        }
    }
    return false;
}
