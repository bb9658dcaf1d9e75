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
} TypeKind;

// An array has the fields of its element, and `dimensions` above zero.
typedef struct {
    uint8_t kind;   // TypeKind
    uint8_t scalar; // Scalar
    uint8_t rows;   // or the length of a vector, quaternion or transform
    uint8_t columns;
    uint8_t dimensions;
    bool is_reference; // the address of a value, as indexing an array gives
    uint16_t detail;   // which struct or tuple, in the compiler's own numbering
} Type;

static inline Type type_scalar(Scalar scalar) {
    return (Type){.kind = TYPE_SCALAR, .scalar = scalar};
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
    return memcmp(&a, &b, sizeof a) == 0;
}
