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

static Range range_of_values(Type type, ContractValues values) {
    if (!values.is_bounded) {
        return range_of_type(type.scalar);
    }
    if (values.follows_extent) {
        return range_up_to_extent((int)values.low, (int)values.high);
    }
    Range range = range_of(values.low, values.high);
    range.flags = type.kind == TYPE_QUATERNION ? RANGE_UNIT : 0;
    return range;
}

Range range_of_argument(Type type) {
    return range_of_values(type, contract_single(type));
}

Range range_of_elements(Type element, Str array_name) {
    return range_of_values(element, contract_elements(element, array_name));
}
