#include "compiler/plain/words.h"

#include "compiler/plain/helpers.h"
#include "compiler/plain/spellings.h"

static const char RESERVED[] =
    "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t "
    "compl concept const const_cast consteval constexpr constinit co_await co_return co_yield "
    "decltype default delete do double dynamic_cast enum explicit export extern false float friend "
    "goto inline int long mutable namespace new noexcept not_eq nullptr operator or_eq private "
    "protected public register reinterpret_cast requires short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true typedef typeid typename typeof "
    "union unsigned using virtual void volatile wchar_t xor xor_eq "
    // Macros
    "BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CHAR_MAX CHAR_MIN CLOCKS_PER_SEC DBL_EPSILON DBL_MAX "
    "DBL_MIN EOF EXIT_FAILURE EXIT_SUCCESS FLT_EPSILON FLT_MAX FLT_MIN HUGE_VAL INFINITY INT_MAX "
    "INT_MIN INT8_MAX INT8_MIN INT16_MAX INT16_MIN INT32_MAX INT32_MIN INT64_MAX INT64_MIN "
    "LINE_MAX LITTLE_ENDIAN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN MAXFLOAT MAX_INPUT M_1_PI M_2_PI "
    "M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 NAME_MAX NAN "
    "NULL NZERO PATH_MAX RAND_MAX SHRT_MAX SHRT_MIN SIZE_MAX UINT_MAX UINT8_MAX UINT16_MAX "
    "UINT32_MAX UINT64_MAX ULONG_MAX WORD_BIT errno linux offsetof stderr stdin stdout unix "
    // CUDA's types and variables, and those of farm_math.cuh
    "blockDim blockIdx gridDim threadIdx warpSize cudaStream_t dim3 int8_t uint8_t int16_t uint16_t "
    "float2 float3 float4 double2 double3 int2 int3 int4 uint2 uint3 uint4 float6 float2x2 "
    "float3x3 float4x4 float6x6 double2x2 double3x3 double4x4 quatf quatd transformf transformd "
    "Vec Mat Quat RigidTransform make_float2 make_float3 make_float4 make_double2 make_double3 "
    "make_int2 make_int3 make_int4 make_uint2 make_uint3 make_uint4 atomicAdd atomicAnd atomicCAS "
    "cudaError_t cudaFreeAsync cudaMallocAsync cudaMemsetAsync cudaSuccess "
    "atomicExch atomicMax atomicMin atomicOr atomicSub atomicXor";

// Each is also taken with an `f`.
static const char MATHEMATICS[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi drem erf erfc "
    "erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma "
    "hypot j0 j1 jn ldexp lgamma log log10 log1p log2 logb modf nan nearbyint nextafter norm norm3d "
    "norm4d normcdf normcdfinv pow rcbrt remainder rhypot rint rnorm round rsqrt scalb significand "
    "sin sincos sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn";

static const char GLOBALS[] =
    "FILE abort abs clock div double4 exit free half half2 index isfinite isinf isnan labs llabs "
    "main malloc max memcpy memset min printf rand random remove rename saturate select signbit "
    "size_t std system time timezone uint ulong umax umin ushort "
    // farm_math.cuh
    "all_finite any_inf any_nan argmax argmin atomic_add cofactor component conjugate convert "
    "cross cw_abs cw_div cw_fmod cw_max cw_min cw_mul cw_sign determinant diag dot farm_math "
    "from_cols from_rows get_diag get_row identity imaginary inverse length length_sq make_quat "
    "make_spatial max_component min_component mix normalize outer quat_from_axis_angle "
    "quat_from_matrix quat_rotate quat_rotate_inv quat_rpy quat_slerp quat_to_axis_angle "
    "quat_to_matrix set_row skew spatial_adjoint spatial_bottom spatial_cross spatial_cross_dual "
    "spatial_top splat trace transform_point transform_vector transpose";

Word *words_enter(Table **vocabulary, Arena *arena, Str text) {
    void **word = table_at(vocabulary, text, arena);
    return *word ? *word : (*word = ARENA_NEW(arena, Word));
}

static void enter_list(Table **vocabulary, Arena *arena, const char *list, const char *suffix,
                       WordUse use) {
    while (*list) {
        size_t length = strcspn(list, " ");
        char *text = arena_take_text(arena, length + strlen(suffix) + 1);
        memcpy(text, list, length);
        memcpy(text + length, suffix, strlen(suffix) + 1);
        words_enter(vocabulary, arena, str_from(text))->use = use;
        list += length + (list[length] == ' ');
    }
}

Table *words_create(Arena *arena) {
    Table *vocabulary = NULL;
    enter_list(&vocabulary, arena, RESERVED, "", WORD_RESERVED);
    enter_list(&vocabulary, arena, MATHEMATICS, "", WORD_GLOBAL);
    enter_list(&vocabulary, arena, MATHEMATICS, "f", WORD_GLOBAL);
    enter_list(&vocabulary, arena, GLOBALS, "", WORD_GLOBAL);
    helpers_enter(&vocabulary, arena);
    spellings_enter(&vocabulary, arena);
    return vocabulary;
}
