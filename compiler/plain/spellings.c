#include "compiler/plain/spellings.h"

#include "compiler/plain/study.h"
#include "compiler/plain/types.h"
#include "compiler/plain/words.h"

// clang-format off

#define AS_IN_C(name) {name, "f", "^" name "$f($0)"}
#define AS_IN_HEADER_1(name) {name, "c", "~" name "($0)"}
#define AS_IN_HEADER_2(name) {name, "c.", "~" name "($0, $1)"}
#define EXTREME(name) \
    {name, "ff", "^f" name "$f($0, $1)"}, {name, "ii", "^" name "($0, $1)"}, \
    {name, "cc", "~cw_" name "($0, $1)"}, {name, "c", "~" name "_component($0)"}
#define ATOMIC_EXTREME(name, own) \
    {name, ".i", own "($0, $1)"}, {name, ".F", "@" name "($0, $1)"}, {name, ".C", "~" name "($0, $1)"}
#define UNSIGNED_ADDRESS "reinterpret_cast<unsigned long long*>($0)"
#define SAMPLER(name, own) {"sample_" name, "r", "@" own "($0)"}

static const Spelling SPELLINGS[] = {
    // Scalars
    EXTREME("min"), EXTREME("max"),
    {"clamp", "...", "@clamp($0, $1, $2)"},
    {"abs", "f", "^fabs$f($0)"}, {"abs", "l", "^llabs($0)"}, {"abs", "s", "^abs($0)"},
    {"abs", "u", "($0)"}, {"abs", "c", "~cw_abs($0)"},
    {"sign", "c", "~cw_sign($0)"}, {"sign", "f", "@sign($0)"}, {"sign", "s", "@sign($0)"},
    {"step", "f", "@is_negative($0)"}, {"step", "s", "@is_negative($0)"},
    {"nonzero", ".", "@nonzero($0)"},
    {"copysign", "ff", "^copysign$f($0, $1)"},
    {"bit_count", "L", "__popcll($0)"}, {"bit_count", "w", "__popc($0)"},
    AS_IN_C("sin"), AS_IN_C("cos"), AS_IN_C("tan"), AS_IN_C("atan"),
    AS_IN_C("sinh"), AS_IN_C("cosh"), AS_IN_C("tanh"),
    AS_IN_C("sqrt"), AS_IN_C("cbrt"), AS_IN_C("exp"), AS_IN_C("log"), AS_IN_C("log2"), AS_IN_C("log10"),
    AS_IN_C("erf"), AS_IN_C("erfc"), AS_IN_C("erfinv"), AS_IN_C("erfcinv"),
    AS_IN_C("round"), AS_IN_C("rint"), AS_IN_C("trunc"), AS_IN_C("floor"), AS_IN_C("ceil"),
    {"asin", "f", "^asin$f(@clamp($0, -1.0$f, 1.0$f))"},
    {"acos", "f", "^acos$f(@clamp($0, -1.0$f, 1.0$f))"},
    {"atan2", "ff", "^atan2$f($0, $1)"},
    {"pow", "ff", "^pow$f($0, $1)"},
    {"mod", "ff", "^fmod$f($0, $1)"},
    {"degrees", "f", "@degrees($0)"},
    {"radians", "f", "@radians($0)"},
    {"frac", "f", "@frac($0)"},
    {"smoothstep", "fff", "@smoothstep($0, $1, $2)"},
    {"lerp", "fff", "@mix($0, $1, $2)"}, {"lerp", "ccf", "~mix($0, $1, $2)"},
    {"isnan", "f", "^isnan($0)"}, {"isnan", "c", "~any_nan($0)"},
    {"isinf", "f", "^isinf($0)"}, {"isinf", "C", "~any_inf($0)"},
    {"isfinite", "f", "^isfinite($0)"}, {"isfinite", "c", "~all_finite($0)"},

    // Vectors and matrices
    AS_IN_HEADER_2("dot"), AS_IN_HEADER_2("cross"), AS_IN_HEADER_2("outer"),
    AS_IN_HEADER_2("cw_mul"), AS_IN_HEADER_2("cw_div"),
    AS_IN_HEADER_1("length"), AS_IN_HEADER_1("length_sq"), AS_IN_HEADER_1("normalize"),
    AS_IN_HEADER_1("argmin"), AS_IN_HEADER_1("argmax"),
    AS_IN_HEADER_1("skew"), AS_IN_HEADER_1("diag"), AS_IN_HEADER_1("get_diag"), AS_IN_HEADER_1("trace"),
    AS_IN_HEADER_1("transpose"), AS_IN_HEADER_1("inverse"), AS_IN_HEADER_1("determinant"),
    {"ddot", "cc", "~dot($0, $1)"},

    // Quaternions, transforms and spatial algebra
    AS_IN_HEADER_2("quat_from_axis_angle"), AS_IN_HEADER_2("quat_rotate"), AS_IN_HEADER_2("quat_rotate_inv"),
    AS_IN_HEADER_1("quat_from_matrix"), AS_IN_HEADER_1("quat_to_matrix"),
    {"quat_to_axis_angle", "coo", "~quat_to_axis_angle($0, $1, $2)"},
    {"quat_rpy", "fff", "~quat_rpy($0, $1, $2)"},
    {"quat_inverse", "c", "~conjugate($0)"},
    {"quat_slerp", "ccf", "~quat_slerp($0, $1, $2)"},
    {"transform_get_translation", "c", "$0.p"},
    {"transform_get_rotation", "c", "$0.q"},
    {"transform_set_translation", "oc", "$0.p = $1"},
    {"transform_set_rotation", "oc", "$0.q = $1"},
    {"transform_inverse", "c", "~inverse($0)"},
    AS_IN_HEADER_2("transform_point"), AS_IN_HEADER_2("transform_vector"),
    AS_IN_HEADER_1("spatial_top"), AS_IN_HEADER_1("spatial_bottom"),
    AS_IN_HEADER_2("spatial_cross"), AS_IN_HEADER_2("spatial_cross_dual"), AS_IN_HEADER_2("spatial_adjoint"),
    {"spatial_dot", "cc", "~dot($0, $1)"},

    // Atomics. There is no atomic_sub for the rest: they add the negative.
    {"atomic_add", ".c", "~atomic_add($0, $1)"},
    {"atomic_add", ".l", "@atomic_add_signed($0, $1)"},
    {"atomic_add", "..", "atomicAdd($0, $1)"},
    {"atomic_sub", ".w", "atomicSub($0, $1)"},
    ATOMIC_EXTREME("atomic_min", "atomicMin"), ATOMIC_EXTREME("atomic_max", "atomicMax"),
    {"atomic_and", ".i", "atomicAnd($0, $1)"},
    {"atomic_or", ".i", "atomicOr($0, $1)"},
    {"atomic_xor", ".i", "atomicXor($0, $1)"},
    {"atomic_exch", ".l", "static_cast<long long>(atomicExch(" UNSIGNED_ADDRESS ", $1))"},
    {"atomic_exch", ".i", "atomicExch($0, $1)"}, {"atomic_exch", ".h", "atomicExch($0, $1)"},
    {"atomic_cas", ".ll", "static_cast<long long>(atomicCAS(" UNSIGNED_ADDRESS ", $1, $2))"},
    {"atomic_cas", ".ii", "atomicCAS($0, $1, $2)"},

    // Random numbers
    {"rand_init", "i", "@pcg_hash($0)"}, {"rand_init", "ii", "@rand_init($0, $1)"},
    {"randi", "r", "int(@rand_next($0))"}, {"randi", "rii", "@rand_between($0, $1, $2)"},
    {"randu", "r", "@rand_next($0)"}, {"randu", "rii", "@rand_between($0, $1, $2)"},
    {"randf", "r", "@rand_uniform($0)"}, {"randf", "rff", "@rand_range($0, $1, $2)"},
    {"randn", "r", "@rand_normal($0)"},
    {"sample_cdf", "rA", "@search_sorted($1, @rand_uniform($0))"},
    SAMPLER("triangle", "rand_in_triangle"),
    SAMPLER("unit_square", "rand_in_square"), SAMPLER("unit_cube", "rand_in_cube"),
    SAMPLER("unit_ring", "rand_on_circle"), SAMPLER("unit_disk", "rand_in_disk"),
    SAMPLER("unit_sphere_surface", "rand_on_sphere"), SAMPLER("unit_sphere", "rand_in_sphere"),
    SAMPLER("unit_hemisphere_surface", "rand_on_hemisphere"), SAMPLER("unit_hemisphere", "rand_in_hemisphere"),

    {"lower_bound", "A.", "@search_sorted($0, $1)"},
    {"lower_bound", "a...", "@search_sorted($0, $1, $2, $3)"},
    {0},
};

// clang-format on

void spellings_enter(Table **vocabulary, Arena *arena) {
    for (const Spelling *row = SPELLINGS; row->name; row++) {
        Word *word = words_enter(vocabulary, arena, str_from(row->name));
        word->spelling = word->spelling ? word->spelling : row;
    }
}

static bool scalar_fits(char letter, Scalar scalar) {
    bool is_integer = scalar_is_integer(scalar);
    // clang-format off
    switch (letter) {
    case 'f': return scalar_is_float(scalar) && scalar != SCALAR_BFLOAT16;
    case 'h': return scalar == SCALAR_FLOAT32;
    case 'F': return scalar == SCALAR_FLOAT32 || scalar == SCALAR_FLOAT64;
    case 's': return types_is_signed(scalar);
    case 'u': return is_integer && !types_is_signed(scalar);
    case 'i': return is_integer;
    case 'w': return is_integer && scalar_size(scalar) == sizeof(int32_t);
    case 'l': return scalar == SCALAR_INT64;
    case 'L': return is_integer && scalar_size(scalar) == sizeof(int64_t);
    default:  return letter == 'r';
    }
    // clang-format on
}

// Warp rounds each step of an operation on vectors of float16, which the header cannot promise.
static bool fits(char letter, Type type) {
    if (type_is_array(type)) {
        return (letter == 'a' || letter == 'A') && type.dimensions == 1 &&
               type.scalar != SCALAR_FLOAT16;
    }
    if (type_is_composite(type)) {
        return type.scalar != SCALAR_FLOAT16 && (letter == '.' || letter == 'o' || letter == 'c' ||
                                                 (letter == 'C' && type.scalar == SCALAR_FLOAT32));
    }
    return type.kind == TYPE_SCALAR &&
           (letter == '.' || letter == 'o' || scalar_fits(letter, type.scalar));
}

static const Spelling *first_row(const Printer *printer, Str name) {
    const Word *word = table_get(printer->vocabulary, name);
    return word ? word->spelling : NULL;
}

bool spellings_has(const Printer *printer, Str name) {
    return first_row(printer, name) != NULL;
}

const Spelling *spellings_find(const Printer *printer, Str name, const Type *types, size_t count) {
    for (const Spelling *row = first_row(printer, name);
         row && row->name && str_is(name, row->name); row++) {
        size_t fitted = 0;
        while (fitted < count && row->arguments[fitted] &&
               fits(row->arguments[fitted], types[fitted])) {
            fitted++;
        }
        if (fitted == count && !row->arguments[count]) {
            return row;
        }
    }
    return NULL;
}

static bool takes(const Signature *signature, const Node *call) {
    size_t given = 0;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        bool is_given = study_argument(call, signature, i) != NULL;
        if (!is_given && i < signature->required_count) {
            return false;
        }
        given += is_given;
    }
    return given == node_child_count(call) - 1;
}

const Signature *spellings_signature(const Node *call, const Builtin *builtin) {
    size_t i = 0;
    while (i + 1 < builtin->overload_count && !takes(&builtin->overloads[i].signature, call)) {
        i++;
    }
    return &builtin->overloads[i].signature;
}

Effect spellings_effect(const Printer *printer, const Node *call, const Builtin *builtin) {
    size_t count = node_child_count(call) - 1;
    Effect effect = {0, builtin->overloads->form == FORM_PRINTF};
    if (str_starts_with(builtin->name, STR("tile_"))) {
        bool has_out = str_is(builtin->name, "tile_matmul") &&
                       spellings_signature(call, builtin)->result_count == 0;
        effect.changed = has_out ? 1 << 2
                         : str_is(builtin->name, "tile_sort")
                             ? 1 | 2
                             : str_is_listed(builtin->name, " tile_store tile_atomic_add ");
        return effect;
    }
    effect.changed = str_starts_with(builtin->name, STR("atomic_"));
    const Spelling *row = first_row(printer, builtin->name);
    for (size_t i = 0; row && i < count && row->arguments[i]; i++) {
        effect.changed |= (unsigned)(row->arguments[i] == 'r' || row->arguments[i] == 'o') << i;
    }
    return effect;
}
