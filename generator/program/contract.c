#include "generator/program/contract.h"

#include "generator/program/expr.h"

static const char *const POSITIVE_NAMES[] = {"mass",     "radi",   "densit", "rest_",
                                             "variance", "prob",   "scale",  "volume",
                                             "area",     "opacit", "_sq",    NULL};
static const char *const OPTIONAL_NAMES[] = {"parent", "neighbor", "owner", NULL};

static bool contains_any(Str name, const char *const *words) {
    for (; *words; words++) {
        if (str_contains(name, str_from(*words))) {
            return true;
        }
    }
    return false;
}

Range contract_limits(Scalar scalar) {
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

static bool is_signed_integer(Type type) {
    return !type_is_float(type) && contract_limits(type.scalar).low < 0;
}

Range contract_argument(Type type) {
    if (!type_is_float(type)) {
        return is_signed_integer(type) ? range_up_to_extent(1, 0) : contract_limits(type.scalar);
    }
    if (type.kind == TYPE_QUATERNION) {
        return (Range){.low = -1, .high = 1, .slack = SLACK_UNKNOWN, .flags = RANGE_UNIT};
    }
    return type.kind == TYPE_SCALAR ? range_of(0.1, 1) : range_around_zero(2);
}

Range contract_elements(Type element, Str array_name) {
    bool is_scalar = element.kind == TYPE_SCALAR;
    if (is_signed_integer(element)) {
        if (is_scalar && contract_spare_elements(array_name) == 1) {
            return range_up_to_extent(0, 0);
        }
        return range_up_to_extent(is_scalar && contains_any(array_name, OPTIONAL_NAMES) ? -1 : 0,
                                  -1);
    }
    if (is_scalar && type_is_float(element) && !contains_any(array_name, POSITIVE_NAMES)) {
        return range_around_zero(2);
    }
    return contract_argument(element);
}

int contract_spare_elements(Str array_name) {
    if (str_contains(array_name, STR("offsets"))) {
        return 1;
    }
    return str_contains(array_name, STR("flat")) ? CONTRACT_FLAT : 0;
}
