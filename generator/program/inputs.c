#include "generator/program/inputs.h"

Range range_of_type(Scalar scalar) {
    static const double LIMITS[SCALAR_COUNT][2] = {
        [SCALAR_BOOL] = {0, 1},
        [SCALAR_INT8] = {INT8_MIN, INT8_MAX},
        [SCALAR_UINT8] = {0, UINT8_MAX},
        [SCALAR_INT16] = {INT16_MIN, INT16_MAX},
        [SCALAR_UINT16] = {0, UINT16_MAX},
        [SCALAR_INT32] = {INT32_MIN, INT32_MAX},
        [SCALAR_UINT32] = {0, UINT32_MAX},
        [SCALAR_INT64] = {-9e18, 9e18},
        [SCALAR_UINT64] = {0, 0x1p64},
        [SCALAR_FLOAT16] = {-6e4, 6e4},
        [SCALAR_FLOAT32] = {-1e28, 1e28},
        [SCALAR_FLOAT64] = {-1e28, 1e28},
    };
    return range_of(LIMITS[scalar][0], LIMITS[scalar][1]);
}

Range range_of_values(Type type, ContractValues values) {
    if (!values.is_bounded) {
        return range_of_type(type.scalar);
    }
    if (values.follows_extent) {
        return range_up_to_extent((int)values.low, (int)values.high);
    }
    Range range = range_of(values.low, values.high);
    if (values.form == STRUCTURE_UNIT && type.kind != TYPE_TRANSFORM) {
        range = range_around_zero(1);
        range.flags = RANGE_UNIT;
    } else if (values.form >= STRUCTURE_SYMMETRIC && type.kind == TYPE_MATRIX) {
        // No eigenvalue of a definite input is below a half, which bounds the determinant.
        range.gap = values.form == STRUCTURE_DEFINITE ? 1.0F / (float)(1 << type.rows) : 0;
        range.flags = RANGE_SYMMETRIC;
    }
    return range;
}

Range range_of_axis(Axis axis) {
    if (axis.times == 1 && axis.power == 1) {
        return range_up_to_extent(EXTENT_MIN + axis.plus, axis.plus);
    }
    Range range = range_of(axis.times, axis.times);
    for (int i = 0; i < axis.power; i++) {
        range = range_of(range.low * EXTENT_MIN, range.high * EXTENT_MAX);
    }
    return range_of(range.low + axis.plus, range.high + axis.plus);
}
