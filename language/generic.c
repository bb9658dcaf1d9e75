#include "language/generic.h"

static bool has_parts(Type type) {
    return type.kind >= TYPE_SCALAR && type.kind <= TYPE_TRANSFORM;
}

bool generic_is(Type type) {
    if (type.kind == TYPE_TILE) {
        return type.scalar >= GENERIC_ANY;
    }
    return has_parts(type) &&
           (type.scalar >= GENERIC_ANY || (type.kind != TYPE_SCALAR && type.rows == 0) ||
            (type.kind == TYPE_MATRIX && type.columns == 0));
}

static bool scalar_matches(Scalar scalar, unsigned declared) {
    switch (declared) {
    case GENERIC_ANY:
        return true;
    case GENERIC_SCALAR:
        return scalar != SCALAR_BOOL;
    case GENERIC_FLOAT:
        return scalar_is_float(scalar);
    case GENERIC_INT:
        return scalar_is_integer(scalar);
    default:
        return scalar == declared;
    }
}

bool generic_matches(Type type, Type declared) {
    type = type_loaded(type);
    if (generic_is(type) || !generic_is(declared)) {
        return !generic_is(type) && type_equal(type, declared);
    }
    bool takes_all = declared.kind == TYPE_SCALAR && declared.scalar == GENERIC_ANY;
    if (takes_all && !type_is_array(declared)) {
        return true;
    }
    return type.dimensions == declared.dimensions &&
           (type.array_kind == declared.array_kind ||
            (type_is_strided(type) && type_is_strided(declared))) &&
           (takes_all ||
            (type.kind == declared.kind && scalar_matches(type.scalar, declared.scalar) &&
             (declared.rows == 0 || type.rows == declared.rows) &&
             (declared.columns == 0 || type.columns == declared.columns)));
}

Str generic_name(unsigned scalar) {
    static const Str NAMES[] = {STR_INIT("Any"), STR_INIT("Scalar"), STR_INIT("Float"),
                                STR_INIT("Int")};
    return NAMES[scalar - GENERIC_ANY];
}
