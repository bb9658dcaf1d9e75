#include "generator/program/operations.h"

#include "common/memory.h"
#include "generator/program/range_rules.h"

#define OPERATOR(text, sign, level, ...)                                                           \
    { .name = STR_INIT(text), .symbol = STR_INIT(sign), .binding = BINDS_##level, __VA_ARGS__ }
#define FUNCTION(text, ...)                                                                        \
    { .name = STR_INIT(text), .binding = BINDS_ATOM, __VA_ARGS__ }
#define RULE(name) .rule = rule_##name
#define BOUNDS(from, to) .low = (from), .high = (to)
#define SAMPLER(text, from, to) FUNCTION(text, RULE(fixed), BOUNDS(from, to), DRAWS)
#define DRAWS .flags = OPERATION_DRAWS
#define ATOMIC(text) FUNCTION(text, RULE(atomic), .flags = OPERATION_ATOMIC)
#define COMMUTES .flags = OPERATION_COMMUTES

const Operation OPERATIONS[] = {
    [OP_OR] = OPERATOR("or", "or", OR, RULE(logic)),
    [OP_AND] = OPERATOR("and", "and", AND, RULE(logic)),
    [OP_NOT] = OPERATOR("not", "not ", NOT, RULE(logic), .undoes = "not"),
    [OP_LESS] = OPERATOR("<", "<", COMPARISON, RULE(order)),
    [OP_LESS_EQUAL] = OPERATOR("<=", "<=", COMPARISON, RULE(order)),
    [OP_GREATER] = OPERATOR(">", ">", COMPARISON, RULE(order)),
    [OP_GREATER_EQUAL] = OPERATOR(">=", ">=", COMPARISON, RULE(order)),
    [OP_EQUAL] = OPERATOR("==", "==", COMPARISON, RULE(equality)),
    [OP_NOT_EQUAL] = OPERATOR("!=", "!=", COMPARISON, RULE(equality)),
    [OP_ADD] = OPERATOR("add", "+", SUM, RULE(add), COMMUTES),
    [OP_SUBTRACT] = OPERATOR("sub", "-", SUM, RULE(subtract)),
    [OP_MULTIPLY] = OPERATOR("mul", "*", PRODUCT, RULE(multiply), .flags = OPERATION_REPEATS),
    [OP_DIVIDE] = OPERATOR("div", "/", PRODUCT, RULE(divide)),
    [OP_NEGATE] = OPERATOR("neg", "-", UNARY, RULE(negate), .undoes = "neg"),
    [OP_INVERT] = OPERATOR("invert", "~", UNARY, RULE(invert), .undoes = "invert"),
    [OP_MIN] = FUNCTION("min", RULE(min), COMMUTES),
    [OP_MAX] = FUNCTION("max", RULE(max), COMMUTES),
    [OP_ABS] = FUNCTION("abs", RULE(abs), .undoes = "neg"),
    [OP_LENGTH] = FUNCTION("length", RULE(length), .undoes = "neg"),
    [OP_SQRT] = FUNCTION("sqrt", RULE(root)),
    [OP_ATOMIC_ADD] = ATOMIC("atomic_add"),
    [OP_ATOMIC_SUB] = ATOMIC("atomic_sub"),
    OPERATOR("floordiv", "//", PRODUCT, RULE(divide)),
    OPERATOR("mod", "%", PRODUCT, RULE(remainder)),
    OPERATOR("bit_and", "&", BIT_AND, RULE(bit_and), COMMUTES),
    OPERATOR("bit_or", "|", BIT_OR, RULE(bit_merge), COMMUTES),
    OPERATOR("bit_xor", "^", BIT_XOR, RULE(bit_merge), COMMUTES),
    OPERATOR("lshift", "<<", SHIFT, RULE(shift_left)),
    OPERATOR("rshift", ">>", SHIFT, RULE(shift_right)),

    FUNCTION("clamp", RULE(clamp), .undoes = "clamp"),
    FUNCTION("where", RULE(select)),
    FUNCTION("lerp", RULE(lerp)),
    FUNCTION("smoothstep", RULE(smoothstep)),
    FUNCTION("sign", RULE(sign), BOUNDS(-1, 1)),
    FUNCTION("step", RULE(sign), BOUNDS(0, 1)),
    FUNCTION("copysign", RULE(copy_sign)),
    FUNCTION("isfinite", RULE(logic)),
    FUNCTION("isnan", RULE(logic)),
    FUNCTION("bit_count", RULE(fixed), BOUNDS(0, 32)),
    FUNCTION("lower_bound", RULE(fixed), BOUNDS(0, EXTENT_MAX)),
    FUNCTION("nonzero", RULE(nonzero)),
    FUNCTION("floor", RULE(rounding), BOUNDS(-1, 0)),
    FUNCTION("ceil", RULE(rounding), BOUNDS(0, 1)),
    FUNCTION("round", RULE(rounding), BOUNDS(-0.5, 0.5)),
    FUNCTION("rint", RULE(rounding), BOUNDS(-0.5, 0.5)),
    FUNCTION("trunc", RULE(rounding), BOUNDS(0, 0)),
    FUNCTION("frac", RULE(fraction)),
    FUNCTION("cbrt", RULE(cube_root)),
    FUNCTION("pow", RULE(power)),
    FUNCTION("exp", RULE(exp), .undoes = "log"),
    FUNCTION("log", RULE(log), .high = 1, .undoes = "exp"),
    FUNCTION("log2", RULE(log), .high = 1.4427, .undoes = "exp"),
    FUNCTION("log10", RULE(log), .high = 0.4343, .undoes = "exp"),
    FUNCTION("sin", RULE(sine), .undoes = "asin"),
    FUNCTION("cos", RULE(cosine), .undoes = "acos"),
    FUNCTION("tan", RULE(odd), BOUNDS(1.4, 4.2), .undoes = "atan"),
    FUNCTION("asin", RULE(odd), BOUNDS(1, 1.571), .undoes = "sin"),
    FUNCTION("sinh", RULE(sinh)),
    FUNCTION("cosh", RULE(cosh), .undoes = "abs"),
    FUNCTION("erfinv", RULE(odd), BOUNDS(0.999, 2.4), .undoes = "erf"),
    FUNCTION("acos", RULE(arc_cosine), .undoes = "cos"),
    FUNCTION("atan", RULE(saturating), BOUNDS(1, 1.571), .undoes = "tan"),
    FUNCTION("tanh", RULE(saturating), BOUNDS(1, 1)),
    FUNCTION("erf", RULE(saturating), BOUNDS(1.13, 1), .undoes = "erfinv"),
    FUNCTION("erfc", RULE(fixed), BOUNDS(0, 2), .undoes = "erfc"),
    FUNCTION("atan2", RULE(fixed), BOUNDS(-3.1416, 3.1416)),
    FUNCTION("degrees", RULE(scaling), .high = 57.3, .undoes = "radians"),
    FUNCTION("radians", RULE(scaling), .high = 0.01746, .undoes = "degrees"),

    FUNCTION("dot", RULE(dot), .flags = OPERATION_REPEATS),
    FUNCTION("ddot", RULE(dot), .flags = OPERATION_REPEATS),
    FUNCTION("length_sq", RULE(length_squared), .undoes = "neg"),
    FUNCTION("normalize", RULE(normalize)),
    FUNCTION("cross", RULE(bilinear), .high = 2),
    FUNCTION("outer", RULE(outer), .flags = OPERATION_REPEATS),
    FUNCTION("cw_mul", RULE(multiply_components), .flags = OPERATION_REPEATS),
    FUNCTION("cw_div", RULE(divide)),
    FUNCTION("argmin", RULE(position)),
    FUNCTION("argmax", RULE(position)),
    FUNCTION("skew", RULE(linear), .high = 1),
    FUNCTION("diag", RULE(diagonal)),
    FUNCTION("get_diag", RULE(gather), .undoes = "diag"),
    FUNCTION("transpose", RULE(transpose), .undoes = "transpose"),
    FUNCTION("trace", RULE(trace), .undoes = "transpose"),
    FUNCTION("determinant", RULE(determinant), .undoes = "transpose"),
    FUNCTION("inverse", RULE(inverse), .undoes = "inverse"),
    FUNCTION("matrix_from_cols", RULE(gather)),
    FUNCTION("matrix_from_rows", RULE(gather)),
    FUNCTION("svd2", RULE(factors)),
    FUNCTION("svd3", RULE(factors)),
    FUNCTION("qr3", RULE(factors)),
    FUNCTION("eig3", RULE(eigen)),

    FUNCTION("quat_identity", RULE(unit)),
    FUNCTION("quat_rpy", RULE(unit)),
    FUNCTION("quat_from_axis_angle", RULE(of_unit)),
    FUNCTION("quat_from_matrix", RULE(unit), .undoes = "quat_to_matrix"),
    FUNCTION("quat_inverse", RULE(of_unit), .undoes = "quat_inverse"),
    FUNCTION("quat_slerp", RULE(of_unit)),
    FUNCTION("quat_to_matrix", RULE(fixed), BOUNDS(-1, 1), .undoes = "quat_from_matrix"),
    FUNCTION("quat_to_axis_angle", RULE(fixed), BOUNDS(-6.3, 6.3),
             .undoes = "quat_from_axis_angle"),
    FUNCTION("quat_rotate", RULE(rotate)),
    FUNCTION("quat_rotate_inv", RULE(rotate)),
    FUNCTION("transform_identity", RULE(fixed), BOUNDS(0, 1)),
    FUNCTION("transform_get_translation", RULE(gather)),
    FUNCTION("transform_get_rotation", RULE(unit)),
    FUNCTION("transform_vector", RULE(rotate)),
    FUNCTION("transform_point", RULE(rigid)),
    FUNCTION("transform_multiply", RULE(rigid)),
    FUNCTION("transform_inverse", RULE(linear), .high = 1.74, .undoes = "transform_inverse"),
    FUNCTION("spatial_top", RULE(gather)),
    FUNCTION("spatial_bottom", RULE(gather)),
    FUNCTION("spatial_dot", RULE(dot)),
    FUNCTION("spatial_cross", RULE(bilinear), .high = 4),
    FUNCTION("spatial_cross_dual", RULE(bilinear), .high = 4),

    ATOMIC("atomic_min"),
    ATOMIC("atomic_max"),
    ATOMIC("atomic_and"),
    ATOMIC("atomic_or"),
    ATOMIC("atomic_xor"),
    ATOMIC("atomic_exch"),
    ATOMIC("atomic_cas"),

    FUNCTION("rand_init", RULE(fixed), BOUNDS(0, 4294967295.0)),
    FUNCTION("randf", RULE(uniform), BOUNDS(0, 1), DRAWS),
    FUNCTION("randi", RULE(uniform), BOUNDS(-2147483648.0, 2147483647.0), DRAWS),
    FUNCTION("randu", RULE(uniform), BOUNDS(0, 4294967295.0), DRAWS),
    SAMPLER("randn", -6, 6),
    SAMPLER("poisson", 0, 1000),
    SAMPLER("sample_triangle", 0, 1),
    SAMPLER("sample_unit_square", -0.5, 0.5),
    SAMPLER("sample_unit_cube", -0.5, 0.5),
    SAMPLER("sample_unit_disk", -1, 1),
    SAMPLER("sample_unit_sphere", -1, 1),
    SAMPLER("sample_unit_hemisphere", -1, 1),
    FUNCTION("sample_unit_ring", RULE(unit), DRAWS),
    FUNCTION("sample_unit_sphere_surface", RULE(unit), DRAWS),
    FUNCTION("sample_unit_hemisphere_surface", RULE(unit), DRAWS),
    FUNCTION("noise", RULE(noise), BOUNDS(-1, 1)),
    FUNCTION("pnoise", RULE(noise), BOUNDS(-1, 1), .flags = OPERATION_REPEATS),
    FUNCTION("curlnoise", RULE(noise), BOUNDS(-8, 8)),
};

const Operation *operation_opposite(const Operation *comparison) {
    static const OperationId OPPOSITES[] = {
        [OP_LESS] = OP_GREATER_EQUAL, [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL,
        [OP_GREATER_EQUAL] = OP_LESS, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
    return operation_at(OPPOSITES[comparison - OPERATIONS]);
}

const Operation *operation_named(Str name) {
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        if (OPERATIONS[i].binding == BINDS_ATOM && str_equal(OPERATIONS[i].name, name)) {
            return &OPERATIONS[i];
        }
    }
    return NULL;
}

const Operation *operation_infix(Str symbol) {
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        if (OPERATIONS[i].binding < BINDS_UNARY && str_equal(OPERATIONS[i].symbol, symbol)) {
            return &OPERATIONS[i];
        }
    }
    return NULL;
}
