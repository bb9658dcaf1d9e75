// The types of Warp's kernel language, as small values that are copied and compared freely.
#pragma once

#include "common/buffer.h"

typedef enum {
    SCALAR_BOOL,
    SCALAR_INT8,
    SCALAR_UINT8,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_INT32,
    SCALAR_UINT32,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_FLOAT16,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
    SCALAR_BFLOAT16,
    SCALAR_COUNT
} Scalar;

typedef enum {
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR, // spatial vectors are vectors of six
    TYPE_MATRIX,
    TYPE_QUATERNION,
    TYPE_TRANSFORM,
    TYPE_STRUCT,
    TYPE_TUPLE,
    TYPE_SHAPE,
    TYPE_RANGE,
    TYPE_SLICE,
    TYPE_STRING,
    TYPE_FUNCTION, // of a parameter
    TYPE_NATIVE,   // see native.h
    TYPE_TILE,
    TYPE_STACK, // of `wp.tile_stack`
} TypeKind;

typedef enum {
    ARRAY_PLAIN,
    ARRAY_INDEXED,
    ARRAY_FABRIC,
    ARRAY_INDEXED_FABRIC,
    ARRAY_FIXED, // and those above it: one for each size, in the compiler's own numbering
    ARRAY_KIND_END = 128,
} ArrayKind;

// An array has the fields of its element, and `dimensions` above zero.
typedef union {
    struct {
        uint8_t kind;   // TypeKind
        uint8_t scalar; // Scalar
        uint8_t rows;   // or the length of a vector, quaternion or transform
        uint8_t columns;
        uint8_t dimensions;
        uint8_t is_reference : 1; // the address of a value, as indexing an array gives
        uint8_t array_kind : 7;   // ArrayKind
        uint16_t detail;          // which struct, tuple or tile, in the compiler's own numbering
    };
    uint64_t bits; // all of it, for comparing and hashing
} Type;

static inline Type type_scalar(Scalar scalar) {
    return (Type){.kind = TYPE_SCALAR, .scalar = scalar};
}

// The `detail` of a number, quaternion or transform tells of its scalar's name, which in a few
// places shows in the C++.
enum { NAMED_BY_WARP, NAMED_HANDLE, NAMED_BY_PYTHON };

// A uint64 in all but that a struct does not add it up.
static inline Type type_handle(void) {
    return (Type){.kind = TYPE_SCALAR, .scalar = SCALAR_UINT64, .detail = NAMED_HANDLE};
}

// A scalar, or an array of them, as `float` or `int` names it; and the same by Warp's name again.
static inline Type type_pythons(Type type) {
    type.detail = type.kind == TYPE_SCALAR ? NAMED_BY_PYTHON : type.detail;
    return type;
}

static inline Type type_warps(Type type) {
    type.detail = type.kind == TYPE_SCALAR && type.dimensions == 0 ? NAMED_BY_WARP : type.detail;
    return type;
}

static inline Type type_vector(Scalar scalar, int length) {
    return (Type){.kind = TYPE_VECTOR, .scalar = scalar, .rows = length};
}

static inline Type type_matrix(Scalar scalar, int rows, int columns) {
    return (Type){.kind = TYPE_MATRIX, .scalar = scalar, .rows = rows, .columns = columns};
}

static inline Type type_quaternion(Scalar scalar) {
    return (Type){.kind = TYPE_QUATERNION, .scalar = scalar, .rows = 4};
}

static inline Type type_transform(Scalar scalar) {
    return (Type){.kind = TYPE_TRANSFORM, .scalar = scalar, .rows = 7};
}

static inline Type type_array(Type element, int dimensions) {
    element.dimensions = dimensions;
    return element;
}

static inline bool type_equal(Type a, Type b) {
    return a.bits == b.bits;
}

// The type of the value behind a reference; any other type is returned as it is.
static inline Type type_loaded(Type type) {
    type.is_reference = false;
    return type;
}

static inline Type type_reference(Type type) {
    type.is_reference = true;
    return type;
}

static inline Type type_element(Type array) {
    array.array_kind = ARRAY_PLAIN;
    return type_array(type_loaded(array), 0);
}

// The predicates below see through references.

static inline bool type_is_array(Type type) {
    return type.dimensions > 0;
}

static inline bool type_is(Type type, TypeKind kind) {
    return type.kind == kind && !type_is_array(type);
}

// An array whose elements lie at strides from a pointer: a plain or a fixed one.
static inline bool type_is_strided(Type type) {
    return type_is_array(type) &&
           (type.array_kind == ARRAY_PLAIN || type.array_kind >= ARRAY_FIXED);
}

// A vector, matrix, quaternion or transform.
static inline bool type_is_composite(Type type) {
    return type.kind >= TYPE_VECTOR && type.kind <= TYPE_TRANSFORM && !type_is_array(type);
}

static inline bool type_is_numeric(Type type) {
    return type_is(type, TYPE_SCALAR) || type_is_composite(type);
}

static inline bool scalar_is_float(Scalar scalar) {
    return scalar >= SCALAR_FLOAT16;
}

static inline bool scalar_is_integer(Scalar scalar) {
    return scalar != SCALAR_BOOL && !scalar_is_float(scalar);
}

static inline bool type_is_integer(Type type) {
    return type_is(type, TYPE_SCALAR) && scalar_is_integer(type.scalar);
}

// The type without what Warp overlooks when it compares: an array's dimensions and fixed size, a
// tile's shape and storage, and which member of its family a query is.
Type type_essence(Type type);

// Whether a value of one type is accepted for the other.
static inline bool type_fits(Type a, Type b) {
    return type_equal(type_loaded(a), type_loaded(b)) ||
           type_equal(type_essence(a), type_essence(b));
}

static inline size_t type_component_count(Type type) {
    return (size_t)type.rows * (type.kind == TYPE_MATRIX ? type.columns : 1);
}

// As in `wp.float32`.
Str scalar_name(Scalar scalar);
size_t scalar_size(Scalar scalar);

// The type that Warp calls `wp.<name>`: "int8", "vec3", "mat22d", "spatial_vector" and so on.
bool type_from_name(Str name, Type *type);
