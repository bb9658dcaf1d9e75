#include "language/contract.h"

static const char *const POSITIVE_NAMES[] = {"mass",     "radi",   "densit", "rest_",
                                             "variance", "prob",   "scale",  "volume",
                                             "area",     "opacit", "_sq",    NULL};
static const char *const OPTIONAL_NAMES[] = {"parent", "neighbor", "owner", NULL};

const char *const STRUCTURE_NAMES[STRUCTURE_COUNT] = {
    "", "sorted", "increasing", "offsets", "permutation", "unit", "symmetric", "definite"};

static bool contains_any(Str name, const char *const *words) {
    for (; *words; words++) {
        if (str_contains(name, str_from(*words))) {
            return true;
        }
    }
    return false;
}

static bool is_signed_integer(Scalar scalar) {
    return scalar == SCALAR_INT8 || scalar == SCALAR_INT16 || scalar == SCALAR_INT32 ||
           scalar == SCALAR_INT64;
}

Structure structure_named(Str name) {
    Structure form = STRUCTURE_COUNT - 1;
    while (form != STRUCTURE_NONE && !str_is(name, STRUCTURE_NAMES[form])) {
        form--;
    }
    return form;
}

bool structure_suits(Structure form, Type type) {
    bool is_list = type.kind == TYPE_SCALAR && type_is_array(type);
    bool is_float = type.kind != TYPE_STRUCT && scalar_is_float(type.scalar);
    switch (form) {
    case STRUCTURE_SORTED:
        return is_list;
    case STRUCTURE_INCREASING:
        return is_list && is_float;
    case STRUCTURE_OFFSETS:
    case STRUCTURE_PERMUTATION:
        return is_list && is_signed_integer(type.scalar);
    case STRUCTURE_UNIT:
        return is_float && type.kind != TYPE_SCALAR && type.kind != TYPE_MATRIX;
    case STRUCTURE_SYMMETRIC:
    case STRUCTURE_DEFINITE:
        return is_float && (type.kind == TYPE_MATRIX ? type.rows == type.columns
                                                     : is_list && type.dimensions > 1);
    default:
        return true;
    }
}

static ContractValues between(double low, double high) {
    return (ContractValues){.is_bounded = true, .low = low, .high = high};
}

static ContractValues up_to_extent(double low, double beyond) {
    return (ContractValues){.is_bounded = true, .follows_extent = true, .low = low, .high = beyond};
}

ContractValues contract_single(Type type) {
    if (!scalar_is_float(type.scalar)) {
        return is_signed_integer(type.scalar) ? up_to_extent(1, 0) : (ContractValues){0};
    }
    ContractValues values = type.kind == TYPE_SCALAR       ? between(0.1, 1)
                            : type.kind == TYPE_QUATERNION ? between(-1, 1)
                                                           : between(-2, 2);
    bool has_rotation = type.kind == TYPE_QUATERNION || type.kind == TYPE_TRANSFORM;
    values.form = has_rotation ? STRUCTURE_UNIT : STRUCTURE_NONE;
    return values;
}

ContractValues contract_elements(Type element, Str array_name) {
    bool is_scalar = element.kind == TYPE_SCALAR;
    if (is_signed_integer(element.scalar)) {
        if (is_scalar && contract_length(array_name) == CONTRACT_N_PLUS_ONE) {
            ContractValues offsets = up_to_extent(0, 0);
            offsets.form = STRUCTURE_OFFSETS;
            return offsets;
        }
        return up_to_extent(is_scalar && contains_any(array_name, OPTIONAL_NAMES) ? -1 : 0, -1);
    }
    if (is_scalar && scalar_is_float(element.scalar) && !contains_any(array_name, POSITIVE_NAMES)) {
        return between(-2, 2);
    }
    return contract_single(element);
}

ContractLength contract_length(Str array_name) {
    if (str_contains(array_name, STR("offsets"))) {
        return CONTRACT_N_PLUS_ONE;
    }
    return str_contains(array_name, STR("flat")) ? CONTRACT_N_CUBED : CONTRACT_N;
}
