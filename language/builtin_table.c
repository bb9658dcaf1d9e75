#include "language/builtin_table.h"

#include "common/memory.h"
#include "language/builtin_rows.h"

// clang-format off

#define ON_MATRICES(name, ...) ROW(name "(a: matNM<T>, b: matNM<T>) -> matNM<T>", __VA_ARGS__)
#define ON_VECTORS(name, ...) ROW(name "(a: vecN<T>, b: vecN<T>) -> vecN<T>", __VA_ARGS__)
#define ON_SCALARS(name, ...) ROW(name "(a: T, b: T) -> T", __VA_ARGS__)

#define ON_TILES(name, cpp, ...) \
    ROW(name "(a: tile, b: tile) -> tile", ANY, __VA_ARGS__, .spelling = (cpp), BY(TILE_OPERATOR))
#define SCALING_TILES(name, cpp) \
    ON_TILES(name, cpp "_elementwise", WITH(more_tiles)), \
    ROW(name "(a: tile, b: _) -> tile", ANY, .spelling = (cpp), BY(TILE_SCALED), WITH(more_tiles)), \
    ROW(name "(a: _, b: tile) -> tile", ANY, .spelling = (cpp), BY(TILE_SCALED), WITH(more_tiles))

#define CAST(name, result, how) ROW(name "(a: T) -> " result, SCALARS, .flags = (how), .form = FORM_CAST)

#define ADDITIVE(name) \
    ON_SCALARS(name, NUMBERS), ON_VECTORS(name, NUMBERS), ON_MATRICES(name, NUMBERS), \
    ROW(name "(a: quat<T>, b: quat<T>) -> quat<T>", FLOATS), \
    ROW(name "(a: transform<T>, b: transform<T>) -> transform<T>", FLOATS)

#define SCALING(name, type, allowed) \
    ROW(name "(a: " type ", b: T) -> " type, allowed), ROW(name "(a: T, b: " type ") -> " type, allowed)

#define APPROXIMATE(text, name, how) ROW(text, FLOATS, how, .spelling = (name), WITH(approximate_builtins))
#define APPROXIMATE_SCALING(type) \
    APPROXIMATE("div_approx(a: " type ", b: T) -> " type, "approx_div", 0), \
    APPROXIMATE("div_approx(a: T, b: " type ") -> " type, "approx_div", 0)

#define BITWISE(name) \
    ON_SCALARS(name, INTEGERS, NO_ADJOINT), ON_VECTORS(name, INTEGERS, NO_ADJOINT), \
    ON_MATRICES(name, INTEGERS, NO_ADJOINT)

#define SIGNED(name) \
    ROW(name "(x: T) -> T", NUMBERS), ROW(name "(x: vecN<T>) -> vecN<T>", NUMBERS), \
    ROW(name "(x: quat<T>) -> quat<T>", FLOATS), ROW(name "(x: matNM<T>) -> matNM<T>", NUMBERS)

#define EXTREME(name) \
    ON_SCALARS(name, NUMBERS), ON_VECTORS(name, NUMBERS), ROW(name "(a: vecN<T>) -> T", NUMBERS)

#define CLASSIFY_AS(name, type) \
    ROW(name "(a: " type ") -> bool", FLOATS, NO_ADJOINT), \
    ROW(name "(a: " type ") -> bool", INTEGERS, NO_ADJOINT, WITHOUT(classifies_floats_only))
#define CLASSIFY(name) \
    CLASSIFY_AS(name, "T"), CLASSIFY_AS(name, "vecN<T>"), CLASSIFY_AS(name, "matNM<T>"), \
    ROW(name "(a: quat<T>) -> bool", FLOATS, NO_ADJOINT)

#define ATOMIC_4D(name, values, ...) \
    ROW(name "(arr: A[4], i: I, j: I, k: I, l: I, " values ") -> A", __VA_ARGS__)
#define ATOMIC_UP_TO_3D(name, values, allowed, how) \
    ROW(name "(arr: A[1], i: I, " values ") -> A", allowed, CALL_NOT_REPLAYED | (how)), \
    ROW(name "(arr: A[2], i: I, j: I, " values ") -> A", allowed, CALL_NOT_REPLAYED | (how)), \
    ROW(name "(arr: A[3], i: I, j: I, k: I, " values ") -> A", allowed, CALL_NOT_REPLAYED | (how))
#define ATOMICS(name, values, allowed, how) \
    ATOMIC_UP_TO_3D(name, values, allowed, how), ATOMIC_4D(name, values, allowed, CALL_NOT_REPLAYED | (how))

#define CURLNOISE(point, result, ...) \
    ROW("curlnoise(state: uint32, " point ", octaves: uint32 = 1, lacunarity: float32 = 2, " \
        "gain: float32 = 0.5) -> " result, ANY, __VA_ARGS__)
#define CURLNOISES(...) \
    CURLNOISE("xy: vec2f", "vec2f", __VA_ARGS__), CURLNOISE("xyz: vec3f", "vec3f", __VA_ARGS__), \
    CURLNOISE("xyzt: vec4f", "vec3f", __VA_ARGS__)

static const BuiltinRow ROWS[] = {
    // Operators
    ADDITIVE("add"),
    ON_TILES("add", "tile_add", 0),
    ADDITIVE("sub"),
    ON_TILES("sub", "tile_sub", 0),
    ON_SCALARS("mul", NUMBERS),
    SCALING("mul", "vecN<T>", NUMBERS),
    ROW("mul(a: matNM<T>, b: vecM<T>) -> vecN<T>", NUMBERS),
    ROW("mul(a: vecN<T>, b: matNM<T>) -> vecM<T>", NUMBERS),
    ROW("mul(a: matNM<T>, b: matMK<T>) -> matNK<T>", NUMBERS),
    SCALING("mul", "matNM<T>", NUMBERS),
    ROW("mul(a: quat<T>, b: quat<T>) -> quat<T>", FLOATS),
    SCALING("mul", "quat<T>", FLOATS),
    ROW("mul(a: transform<T>, b: transform<T>) -> transform<T>", FLOATS),
    SCALING("mul", "transform<T>", FLOATS),
    SCALING_TILES("mul", "tile_mul"),
    ROW("mul(x: tile, y: T) -> tile", NUMBERS, .spelling = "tile_mul", BY(TILE_SCALED), WITHOUT(more_tiles)),
    ROW("mul(x: T, y: tile) -> tile", NUMBERS, .spelling = "tile_mul", BY(TILE_SCALED), WITHOUT(more_tiles)),
    ON_SCALARS("div", NUMBERS, TAKES_RESULT),
    SCALING("div", "vecN<T>", NUMBERS),
    SCALING("div", "matNM<T>", NUMBERS),
    SCALING("div", "quat<T>", FLOATS),
    SCALING_TILES("div", "tile_div"),
    APPROXIMATE("div_approx(a: T, b: T) -> T", "approx_div", TAKES_RESULT),
    APPROXIMATE_SCALING("vecN<T>"),
    APPROXIMATE_SCALING("matNM<T>"),
    APPROXIMATE_SCALING("quat<T>"),
    ON_SCALARS("floordiv", NUMBERS, NO_ADJOINT),
    ON_SCALARS("mod", NUMBERS),
    ON_VECTORS("mod", NUMBERS, NO_ADJOINT),
    ROW("pow(x: T, y: T) -> T", FLOATS, TAKES_RESULT),
    SIGNED("pos"),
    SIGNED("neg"),
    ROW("neg(x: tile) -> tile", ANY, .spelling = "tile_neg", BY(TILE_OPERATOR)),
    BITWISE("bit_and"),
    ON_TILES("bit_and", "tile_bit_and", NO_ADJOINT),
    BITWISE("bit_or"),
    ON_TILES("bit_or", "tile_bit_or", NO_ADJOINT),
    BITWISE("bit_xor"),
    ON_TILES("bit_xor", "tile_bit_xor", NO_ADJOINT),
    BITWISE("lshift"),
    BITWISE("rshift"),
    ROW("invert(a: T) -> T", INTEGERS, NO_ADJOINT),
    ROW("invert(a: vecN<T>) -> vecN<T>", INTEGERS, NO_ADJOINT),
    ROW("invert(a: matNM<T>) -> matNM<T>", INTEGERS, NO_ADJOINT),
    ROW("unot(a: T) -> bool", INTEGERS | BIT(BOOL), NO_ADJOINT),
    ROW("unot(a: _[]) -> bool", ANY, NO_ADJOINT),

    // Casts
    CAST("bool", "bool", CALL_INTEGER_WORK | CALL_NO_NAMESPACE),
    CAST("int", "int32", CALL_INTEGER_WORK),
    CAST("int8", "int8", CALL_INTEGER_WORK),
    CAST("uint8", "uint8", CALL_INTEGER_WORK),
    CAST("int16", "int16", CALL_INTEGER_WORK),
    CAST("uint16", "uint16", CALL_INTEGER_WORK),
    CAST("int32", "int32", CALL_INTEGER_WORK),
    CAST("uint32", "uint32", CALL_INTEGER_WORK),
    CAST("int64", "int64", CALL_INTEGER_WORK),
    CAST("uint64", "uint64", CALL_INTEGER_WORK),
    CAST("float", "float32", 0),
    CAST("float16", "float16", 0),
    ROW("bfloat16(a: T) -> bfloat16", SCALARS, .form = FORM_CAST, WITH(brain_floats)),
    CAST("float32", "float32", 0),
    CAST("float64", "float64", 0),
    ROW("cast(a: _, dtype: _) -> _", ANY, NO_ADJOINT, FORM_REINTERPRET),

    // Scalars
    EXTREME("min"),
    EXTREME("max"),
    ROW("clamp(x: T, low: T, high: T) -> T", NUMBERS),
    ROW("abs(x: T) -> T", NUMBERS),
    ROW("abs(x: vecN<T>) -> vecN<T>", NUMBERS),
    ROW("sign(x: T) -> T", NUMBERS, NO_ADJOINT),
    ROW("sign(x: vecN<T>) -> vecN<T>", NUMBERS, CALL_INTEGER_WORK),
    ROW("copysign(x: T, y: T) -> T", FLOATS, WITH(bit_builtins)),
    ROW("bit_count(x: T) -> int32", INTEGERS, NO_ADJOINT, WITH(bit_builtins)),
    ROW("value(x: T) -> T", FLOATS, WITH(approximate_builtins)),
    ROW("step(x: T) -> T", NUMBERS, NO_ADJOINT),
    ROW("nonzero(x: T) -> T", NUMBERS, NO_ADJOINT),
    ROW("sin(x: T) -> T", FLOATS),
    ROW("cos(x: T) -> T", FLOATS),
    ROW("tan(x: T) -> T", FLOATS),
    ROW("asin(x: T) -> T", FLOATS),
    ROW("acos(x: T) -> T", FLOATS),
    ROW("atan(x: T) -> T", FLOATS),
    ROW("atan2(y: T, x: T) -> T", FLOATS),
    ROW("sinh(x: T) -> T", FLOATS),
    ROW("cosh(x: T) -> T", FLOATS),
    ROW("tanh(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("degrees(x: T) -> T", FLOATS),
    ROW("radians(x: T) -> T", FLOATS),
    ROW("sqrt(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("cbrt(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("exp(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("log(x: T) -> T", FLOATS),
    ROW("log2(x: T) -> T", FLOATS),
    ROW("log10(x: T) -> T", FLOATS),
    ROW("erf(x: T) -> T", FLOATS),
    ROW("erfc(x: T) -> T", FLOATS),
    ROW("erfinv(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("erfcinv(x: T) -> T", FLOATS, TAKES_RESULT),
    ROW("round(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("rint(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("trunc(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("floor(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("ceil(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("frac(x: T) -> T", FLOATS, NO_ADJOINT),
    ROW("smoothstep(a: T, b: T, x: T) -> T", FLOATS),
    ROW("lerp(a: T, b: T, t: T) -> T", FLOATS),
    ROW("lerp(a: vecN<T>, b: vecN<T>, t: T) -> vecN<T>", FLOATS),
    ROW("lerp(a: matNM<T>, b: matNM<T>, t: T) -> matNM<T>", FLOATS),
    ROW("lerp(a: quat<T>, b: quat<T>, t: T) -> quat<T>", FLOATS),
    ROW("lerp(a: transform<T>, b: transform<T>, t: T) -> transform<T>", FLOATS),
    CLASSIFY("isfinite"),
    CLASSIFY("isnan"),
    CLASSIFY("isinf"),

    // Vectors
    ROW("vector(x: T, y: T, z: T) -> vec3<T>", SCALARS, .form = FORM_VECTOR),
    ROW("dot(a: vecN<T>, b: vecN<T>) -> T", NUMBERS),
    ROW("dot(a: quat<T>, b: quat<T>) -> T", FLOATS),
    ROW("cross(a: vec3<T>, b: vec3<T>) -> vec3<T>", NUMBERS),
    ROW("length(a: vecN<T>) -> T", FLOATS, TAKES_RESULT),
    ROW("length(a: quat<T>) -> T", FLOATS, TAKES_RESULT),
    ROW("length_sq(a: vecN<T>) -> T", NUMBERS),
    ROW("length_sq(a: quat<T>) -> T", FLOATS),
    ROW("normalize(a: vecN<T>) -> vecN<T>", FLOATS, TAKES_RESULT),
    ROW("normalize(a: quat<T>) -> quat<T>", FLOATS),
    ROW("argmin(a: vecN<T>) -> uint32", NUMBERS, NO_ADJOINT),
    ROW("argmax(a: vecN<T>) -> uint32", NUMBERS, NO_ADJOINT),
    ON_VECTORS("cw_mul", NUMBERS),
    ON_MATRICES("cw_mul", NUMBERS),
    ON_VECTORS("cw_div", NUMBERS, TAKES_RESULT),
    ON_MATRICES("cw_div", NUMBERS, TAKES_RESULT),

    // Matrices
    ROW("matrix(a: matNM<T>) -> matNM<T>", SCALARS, .form = FORM_MATRIX),
    ROW("matrix_from_cols(a: vec2<T>, b: vec2<T>) -> mat22<T>", NUMBERS, .form = FORM_FROM_COLUMNS),
    ROW("matrix_from_cols(a: vec3<T>, b: vec3<T>, c: vec3<T>) -> mat33<T>", NUMBERS, .form = FORM_FROM_COLUMNS),
    ROW("matrix_from_rows(a: vec2<T>, b: vec2<T>) -> mat22<T>", NUMBERS, .form = FORM_FROM_ROWS),
    ROW("matrix_from_rows(a: vec3<T>, b: vec3<T>, c: vec3<T>) -> mat33<T>", NUMBERS, .form = FORM_FROM_ROWS),
    ROW("identity(n: int32, dtype: _) -> _", ANY, NO_ADJOINT, FORM_IDENTITY),
    ROW("outer(a: vecN<T>, b: vecM<T>) -> matNM<T>", NUMBERS),
    ROW("skew(vec: vec3<T>) -> mat33<T>", NUMBERS),
    ROW("diag(vec: vecN<T>) -> matNN<T>", NUMBERS),
    ROW("get_diag(mat: matNN<T>) -> vecN<T>", NUMBERS),
    ROW("trace(a: matNN<T>) -> T", NUMBERS),
    ROW("ddot(a: matNM<T>, b: matNM<T>) -> T", NUMBERS),
    ROW("transpose(a: matNM<T>) -> matMN<T>", NUMBERS),
    ROW("inverse(a: mat22<T>) -> mat22<T>", FLOATS, TAKES_RESULT),
    ROW("inverse(a: mat33<T>) -> mat33<T>", FLOATS, TAKES_RESULT),
    ROW("inverse(a: mat44<T>) -> mat44<T>", FLOATS, TAKES_RESULT),
    APPROXIMATE("inverse_approx(a: mat22<T>) -> mat22<T>", "approx_inverse", TAKES_RESULT),
    APPROXIMATE("inverse_approx(a: mat33<T>) -> mat33<T>", "approx_inverse", TAKES_RESULT),
    APPROXIMATE("inverse_approx(a: mat44<T>) -> mat44<T>", "approx_inverse", TAKES_RESULT),
    ROW("determinant(a: mat22<T>) -> T", FLOATS),
    ROW("determinant(a: mat33<T>) -> T", FLOATS),
    ROW("determinant(a: mat44<T>) -> T", FLOATS),
    ROW("svd2(A: mat22<T>) -> mat22<T>, vec2<T>, mat22<T>", FLOATS),
    ROW("svd2(A: mat22<T>, U: mat22<T>, sigma: vec2<T>, V: mat22<T>)", FLOATS),
    ROW("svd3(A: mat33<T>) -> mat33<T>, vec3<T>, mat33<T>", FLOATS),
    ROW("svd3(A: mat33<T>, U: mat33<T>, sigma: vec3<T>, V: mat33<T>)", FLOATS),
    ROW("qr3(A: mat33<T>) -> mat33<T>, mat33<T>", FLOATS),
    ROW("qr3(A: mat33<T>, Q: mat33<T>, R: mat33<T>)", FLOATS),
    ROW("eig3(A: mat33<T>) -> mat33<T>, vec3<T>", FLOATS),
    ROW("eig3(A: mat33<T>, Q: mat33<T>, d: vec3<T>)", FLOATS),

    // Quaternions
    ROW("quaternion() -> quatf", ANY, .form = FORM_QUATERNION),
    ROW("quaternion(x: T, y: T, z: T, w: T) -> quat<T>", FLOATS, .form = FORM_QUATERNION),
    ROW("quaternion(ijk: vec3<T>, real: T) -> quat<T>", FLOATS, .form = FORM_QUATERNION),
    ROW("quaternion(quat: quat<T>) -> quat<T>", FLOATS, .form = FORM_QUATERNION),
    ROW("quat_identity() -> quatf", ANY, NO_ADJOINT, FORM_QUATERNION_IDENTITY),
    ROW("quat_from_axis_angle(axis: vec3<T>, angle: T) -> quat<T>", FLOATS),
    ROW("quat_to_axis_angle(quat: quat<T>) -> vec3<T>, T", FLOATS),
    ROW("quat_to_axis_angle(quat: quat<T>, axis: vec3<T>, angle: T)", FLOATS),
    ROW("quat_from_matrix(mat: mat33<T>) -> quat<T>", FLOATS),
    ROW("quat_from_matrix(mat: mat44<T>) -> quat<T>", FLOATS),
    ROW("quat_to_matrix(quat: quat<T>) -> mat33<T>", FLOATS),
    ROW("quat_rpy(roll: T, pitch: T, yaw: T) -> quat<T>", FLOATS),
    ROW("quat_inverse(quat: quat<T>) -> quat<T>", FLOATS),
    ROW("quat_rotate(quat: quat<T>, vec: vec3<T>) -> vec3<T>", FLOATS),
    ROW("quat_rotate_inv(quat: quat<T>, vec: vec3<T>) -> vec3<T>", FLOATS),
    ROW("quat_slerp(a: quat<T>, b: quat<T>, t: T) -> quat<T>", FLOATS, TAKES_RESULT),

    // Transforms
    ROW("transformation(p: vec3<T>, q: quat<T>) -> transform<T>", FLOATS, .form = FORM_TRANSFORM),
    ROW("transformation(p: vec3<T>) -> transform<T>", FLOATS, .form = FORM_TRANSFORM),
    ROW("transform_identity() -> transformf", ANY, NO_ADJOINT, FORM_TRANSFORM_IDENTITY),
    ROW("transform_get_translation(xform: transform<T>) -> vec3<T>", FLOATS),
    ROW("transform_get_rotation(xform: transform<T>) -> quat<T>", FLOATS),
    ROW("transform_set_translation(xform: transform<T>, p: vec3<T>)", FLOATS),
    ROW("transform_set_rotation(xform: transform<T>, q: quat<T>)", FLOATS),
    ROW("transform_multiply(a: transform<T>, b: transform<T>) -> transform<T>", FLOATS),
    ROW("transform_inverse(xform: transform<T>) -> transform<T>", FLOATS),
    ROW("transform_point(xform: transform<T>, point: vec3<T>) -> vec3<T>", FLOATS),
    ROW("transform_point(mat: mat44<T>, point: vec3<T>) -> vec3<T>", FLOATS),
    ROW("transform_vector(xform: transform<T>, vec: vec3<T>) -> vec3<T>", FLOATS),
    ROW("transform_vector(mat: mat44<T>, vec: vec3<T>) -> vec3<T>", FLOATS),

    // Spatial algebra
    ROW("spatial_vector() -> spatial_vectorf", ANY, .form = FORM_SPATIAL_VECTOR),
    ROW("spatial_vector(w: vec3<T>, v: vec3<T>) -> vec6<T>", BIT(FLOAT32), .form = FORM_SPATIAL_VECTOR),
    ROW("spatial_vector(wx: T, wy: T, wz: T, vx: T, vy: T, vz: T) -> vec6<T>", BIT(FLOAT32), CALL_BRACED, FORM_SPATIAL_VECTOR),
    ROW("spatial_top(svec: vec6<T>) -> vec3<T>", FLOATS),
    ROW("spatial_bottom(svec: vec6<T>) -> vec3<T>", FLOATS),
    ROW("spatial_dot(a: vec6<T>, b: vec6<T>) -> T", FLOATS),
    ROW("spatial_cross(a: vec6<T>, b: vec6<T>) -> vec6<T>", FLOATS),
    ROW("spatial_cross_dual(a: vec6<T>, b: vec6<T>) -> vec6<T>", FLOATS),
    ROW("spatial_adjoint(r: mat33<T>, s: mat33<T>) -> mat66<T>", FLOATS),
    ROW("spatial_jacobian(S: vec6<T>[], joint_parents: int32[], joint_qd_start: int32[], joint_start: int32, "
        "joint_count: int32, J_start: int32, J_out: T[])", FLOATS, WITHOUT(drops_spatial_solvers)),
    ROW("spatial_mass(I_s: mat66<T>[], joint_start: int32, joint_count: int32, M_start: int32, M: T[])",
        FLOATS, WITHOUT(drops_spatial_solvers)),

    // Atomics
    ATOMICS("atomic_add", "value: A", ATOMIC | BIT(FLOAT16) | BIT(BFLOAT16), 0),
    ATOMICS("atomic_sub", "value: A", ATOMIC | BIT(FLOAT16) | BIT(BFLOAT16), 0),
    ATOMICS("atomic_min", "value: A", ATOMIC | BIT(BFLOAT16), 0),
    ATOMICS("atomic_max", "value: A", ATOMIC | BIT(BFLOAT16), 0),
    ATOMICS("atomic_cas", "compare: A, value: A", ATOMIC, NO_ADJOINT),
    ATOMIC_UP_TO_3D("atomic_exch", "value: A", ATOMIC, NO_ADJOINT),
    ATOMIC_4D("atomic_exch", "value: A", ATOMIC, CALL_NOT_REPLAYED | CALL_INTEGER_WORK),
    ATOMICS("atomic_and", "value: A", WORDS, NO_ADJOINT),
    ATOMICS("atomic_or", "value: A", WORDS, NO_ADJOINT),
    ATOMICS("atomic_xor", "value: A", WORDS, NO_ADJOINT),

    // Random numbers and noise
    ROW("rand_init(seed: int32) -> uint32", ANY, NO_ADJOINT),
    ROW("rand_init(seed: int32, offset: int32) -> uint32", ANY, NO_ADJOINT),
    ROW("randi(state: uint32) -> int32", ANY, NO_ADJOINT),
    ROW("randi(state: uint32, low: int32, high: int32) -> int32", ANY, NO_ADJOINT),
    ROW("randu(state: uint32) -> uint32", ANY, NO_ADJOINT),
    ROW("randu(state: uint32, low: uint32, high: uint32) -> uint32", ANY, NO_ADJOINT),
    ROW("randf(state: uint32) -> float32", ANY, NO_ADJOINT),
    ROW("randf(state: uint32, low: float32, high: float32) -> float32", ANY, NO_ADJOINT),
    ROW("randn(state: uint32) -> float32", ANY, NO_ADJOINT),
    ROW("poisson(state: uint32, lam: float32) -> uint32", ANY, NO_ADJOINT),
    ROW("sample_cdf(state: uint32, cdf: float32[]) -> int32", ANY, NO_ADJOINT),
    ROW("sample_triangle(state: uint32) -> vec2f", ANY, NO_ADJOINT),
    ROW("sample_unit_ring(state: uint32) -> vec2f", ANY, NO_ADJOINT),
    ROW("sample_unit_disk(state: uint32) -> vec2f", ANY, NO_ADJOINT),
    ROW("sample_unit_square(state: uint32) -> vec2f", ANY, NO_ADJOINT),
    ROW("sample_unit_sphere(state: uint32) -> vec3f", ANY, NO_ADJOINT),
    ROW("sample_unit_sphere_surface(state: uint32) -> vec3f", ANY, NO_ADJOINT),
    ROW("sample_unit_hemisphere(state: uint32) -> vec3f", ANY, NO_ADJOINT),
    ROW("sample_unit_hemisphere_surface(state: uint32) -> vec3f", ANY, NO_ADJOINT),
    ROW("sample_unit_cube(state: uint32) -> vec3f", ANY, NO_ADJOINT),
    ROW("noise(state: uint32, x: float32) -> float32", ANY),
    ROW("noise(state: uint32, xy: vec2f) -> float32", ANY),
    ROW("noise(state: uint32, xyz: vec3f) -> float32", ANY),
    ROW("noise(state: uint32, xyzt: vec4f) -> float32", ANY),
    ROW("pnoise(state: uint32, x: float32, px: int32) -> float32", ANY),
    ROW("pnoise(state: uint32, xy: vec2f, px: int32, py: int32) -> float32", ANY),
    ROW("pnoise(state: uint32, xyz: vec3f, px: int32, py: int32, pz: int32) -> float32", ANY),
    ROW("pnoise(state: uint32, xyzt: vec4f, px: int32, py: int32, pz: int32, pt: int32) -> float32", ANY),
    CURLNOISES(NO_ADJOINT, WITHOUT(curlnoise_adjoint)),
    CURLNOISES(WITH(curlnoise_adjoint)),

    // Threads, ranges and choice
    ROW("tid() -> int32", ANY, MACRO, FORM_THREAD_INDEX, "builtin_tid1d"),
    ROW("tid() -> int32, int32", ANY, MACRO, FORM_THREAD_INDEX, "builtin_tid2d"),
    ROW("tid() -> int32, int32, int32", ANY, MACRO, FORM_THREAD_INDEX, "builtin_tid3d"),
    ROW("tid() -> int32, int32, int32, int32", ANY, MACRO, FORM_THREAD_INDEX, "builtin_tid4d"),
    ROW("block_dim() -> int32", ANY, MACRO, .spelling = "builtin_block_dim"),
    ROW("range(end: int32) -> range", ANY, CALL_INTEGER_WORK),
    ROW("range(start: int32, end: int32) -> range", ANY, CALL_INTEGER_WORK),
    ROW("range(start: int32, end: int32, step: int32) -> range", ANY, CALL_INTEGER_WORK),
    ROW("reversed(range: range) -> range", ANY, NO_ADJOINT, .spelling = "iter_reverse"),
    ROW("where(cond: bool, value_if_true: A, value_if_false: A) -> A", ANY, BY(CHOICE)),
    ROW("where(cond: I, value_if_true: A, value_if_false: A) -> A", ANY, BY(CHOICE)),
    ROW("where(arr: _[], value_if_true: A, value_if_false: A) -> A", ANY, BY(CHOICE)),
    ROW("len(a: _[]) -> int32", ANY, NO_ADJOINT, FORM_LENGTH),
    ROW("len(a: tile) -> int32", ANY, NO_ADJOINT, FORM_LENGTH, BY(TILE_LENGTH)),
    ROW("lower_bound(arr: T[], value: T) -> int32", NUMBERS, NO_ADJOINT),
    ROW("lower_bound(arr: T[], arr_begin: int32, arr_end: int32, value: T) -> int32", NUMBERS, NO_ADJOINT),

    // Arrays that a kernel makes
    ROW("array(ptr: uint64, shape: ints, dtype: type) -> _[]", ANY, NO_ADJOINT, .spelling = "array_t", BY(ARRAY_AT)),
    ROW("zeros(shape: ints, dtype: type) -> _[]", ANY, NO_ADJOINT, .spelling = "fixedarray_t", BY(FIXED_ARRAY), WITHOUT(fixed_array_factories)),
    ROW("zeros(shape: ints, dtype: type) -> _[]", ANY, NO_ADJOINT, .spelling = "fixedarray_zeros", BY(FIXED_ARRAY), WITH(fixed_array_factories)),
    ROW("empty(shape: ints, dtype: type) -> _[]", ANY, NO_ADJOINT, .spelling = "fixedarray_empty", BY(FIXED_ARRAY), WITH(fixed_array_factories)),

    // Dense matrices in flat arrays
    ROW("dense_gemm(m: int32, n: int32, p: int32, t1: int32, t2: int32, A: float32[], B: float32[], C: float32[])", ANY),
    ROW("dense_gemm_batched(m: int32[], n: int32[], p: int32[], t1: int32, t2: int32, A_start: int32[], B_start: int32[], "
        "C_start: int32[], A: float32[], B: float32[], C: float32[])", ANY, CALL_INTEGER_WORK),
    ROW("dense_chol(n: int32, A: float32[], regularization: float32, L: float32[])", ANY, NO_ADJOINT),
    ROW("dense_chol_batched(A_start: int32[], A_dim: int32[], A: float32[], regularization: float32, L: float32[])", ANY, NO_ADJOINT),
    ROW("dense_subs(n: int32, L: float32[], b: float32[], x: float32[])", ANY, NO_ADJOINT),
    ROW("dense_solve(n: int32, A: float32[], L: float32[], b: float32[], x: float32[])", ANY),
    ROW("dense_solve_batched(b_start: int32[], A_start: int32[], A_dim: int32[], A: float32[], L: float32[], b: float32[], "
        "x: float32[])", ANY, CALL_INTEGER_WORK),

    // Debugging
    ROW("print(value: _)", ANY),
    ROW("printf(fmt: _)", ANY, MACRO, FORM_PRINTF),
    ROW("breakpoint()", ANY, MACRO, .spelling = "__debugbreak"),
    ROW("expect_eq(a: A, b: A)", SCALARS, NO_ADJOINT),
    ROW("expect_neq(a: A, b: A)", SCALARS, NO_ADJOINT),
    ROW("expect_near(a: T, b: F, tolerance: F = 1e-6)", FLOATS, NO_ADJOINT),
    ROW("expect_near(a: vecN<T>, b: vecN<T>, tolerance: F = 1e-6)", FLOATS, NO_ADJOINT),
    ROW("expect_near(a: quat<T>, b: quat<T>, tolerance: F = 1e-6)", FLOATS, NO_ADJOINT),
    ROW("expect_near(a: matNM<T>, b: matNM<T>, tolerance: F = 1e-6)", FLOATS, NO_ADJOINT),
};

// clang-format on

BuiltinRows builtin_table(size_t part) {
    const BuiltinRows parts[BUILTIN_TABLE_PARTS] = {
        {ROWS, COUNT_OF(ROWS)}, builtin_geometry_rows(), builtin_tile_rows()};
    return parts[part];
}
