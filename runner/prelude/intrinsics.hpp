// CUDA's intrinsics and its small vector types. The fast approximations are exact here.

// The C library may have declared a function of this name.
#define FARM_ALSO_IN_LIBC extern "C" inline

FARM_ALSO_IN_LIBC float rsqrtf(float x) noexcept {
    return 1.0f / sqrtf(x);
}
inline float rsqrt(float x) {
    return rsqrtf(x);
}
FARM_ALSO_IN_LIBC double rsqrt(double x) noexcept {
    return 1.0 / sqrt(x);
}
inline float rcbrtf(float x) {
    return 1.0f / cbrtf(x);
}
FARM_ALSO_IN_LIBC float sinpif(float x) noexcept {
    return sin(M_PI * x);
}
FARM_ALSO_IN_LIBC float cospif(float x) noexcept {
    return cos(M_PI * x);
}
inline float norm3df(float x, float y, float z) {
    return hypotf(hypotf(x, y), z);
}
inline float rnorm3df(float x, float y, float z) {
    return 1.0f / norm3df(x, y, z);
}
inline float normcdff(float x) {
    return 0.5 * erfc(-x / sqrt(2.0));
}
inline float fdividef(float x, float y) {
    return x / y;
}

FARM_ALSO_IN_LIBC float __expf(float x) noexcept {
    return expf(x);
}
FARM_ALSO_IN_LIBC float __exp10f(float x) noexcept {
    return exp10f(x);
}
FARM_ALSO_IN_LIBC float __logf(float x) noexcept {
    return logf(x);
}
FARM_ALSO_IN_LIBC float __log2f(float x) noexcept {
    return log2f(x);
}
FARM_ALSO_IN_LIBC float __log10f(float x) noexcept {
    return log10f(x);
}
FARM_ALSO_IN_LIBC float __sinf(float x) noexcept {
    return sinf(x);
}
FARM_ALSO_IN_LIBC float __cosf(float x) noexcept {
    return cosf(x);
}
FARM_ALSO_IN_LIBC float __tanf(float x) noexcept {
    return tanf(x);
}
FARM_ALSO_IN_LIBC float __powf(float x, float y) noexcept {
    return exp2f(y * log2f(x));
}
FARM_ALSO_IN_LIBC void __sincosf(float x, float *sine, float *cosine) noexcept {
    sincosf(x, sine, cosine);
}
inline float __fdividef(float x, float y) {
    return x / y;
}
inline float __saturatef(float x) {
    return fminf(fmaxf(x, 0.0f), 1.0f);
}

inline float __fadd_rn(float x, float y) {
    return x + y;
}
inline float __fsub_rn(float x, float y) {
    return x - y;
}
inline float __fmul_rn(float x, float y) {
    return x * y;
}
inline float __fdiv_rn(float x, float y) {
    return x / y;
}
inline float __fmaf_rn(float x, float y, float z) {
    return fmaf(x, y, z);
}
inline float __frcp_rn(float x) {
    return 1.0f / x;
}
inline float __fsqrt_rn(float x) {
    return sqrtf(x);
}
inline float __frsqrt_rn(float x) {
    return rsqrtf(x);
}
inline double __dadd_rn(double x, double y) {
    return x + y;
}
inline double __dmul_rn(double x, double y) {
    return x * y;
}
inline double __fma_rn(double x, double y, double z) {
    return fma(x, y, z);
}

inline int __float2int_rn(float x) {
    return rintf(x);
}
inline int __float2int_rz(float x) {
    return x;
}
inline int __float2int_rd(float x) {
    return floorf(x);
}
inline int __float2int_ru(float x) {
    return ceilf(x);
}
inline float __int2float_rn(int x) {
    return x;
}
inline float __uint2float_rn(unsigned x) {
    return x;
}

#define FARM_SAME_BITS(name, To, From)                                                             \
    inline To name(From x) {                                                                       \
        return __builtin_bit_cast(To, x);                                                          \
    }

FARM_SAME_BITS(__float_as_int, int, float)
FARM_SAME_BITS(__float_as_uint, unsigned, float)
FARM_SAME_BITS(__int_as_float, float, int)
FARM_SAME_BITS(__uint_as_float, float, unsigned)
FARM_SAME_BITS(__double_as_longlong, long long, double)
FARM_SAME_BITS(__longlong_as_double, double, long long)

inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}
inline int __clzll(long long x) {
    return x ? __builtin_clzll(x) : 64;
}
inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}
inline int __mulhi(int x, int y) {
    return static_cast<long long>(x) * y >> 32;
}
inline unsigned __umulhi(unsigned x, unsigned y) {
    return static_cast<uint64_t>(x) * y >> 32;
}

inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++) {
        reversed = reversed << 1 | (x >> bit & 1);
    }
    return reversed;
}

namespace farm {
template <class T> using Number = char[__is_class(T) ? -1 : 1];
}

// Mixed types meet as they do in `a + b`.
template <class A, class B, class T = decltype(A() + B()), class = farm::Number<T>>
T min(A a, B b) {
    return T(b) < T(a) || a != a ? T(b) : T(a);
}

template <class A, class B, class T = decltype(A() + B()), class = farm::Number<T>>
T max(A a, B b) {
    return T(b) > T(a) || a != a ? T(b) : T(a);
}

#define CUDART_PI_F 3.141592654f
#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("")

// clang-format off
#define FARM_VECTORS(name, T)                                                                      \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                             \
    struct name##3 { T x, y, z; };                                                                 \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                     \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                             \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on

FARM_VECTORS(float, float);
FARM_VECTORS(double, double);
FARM_VECTORS(int, int);
FARM_VECTORS(uint, unsigned);
FARM_VECTORS(short, short);
FARM_VECTORS(ushort, unsigned short);
FARM_VECTORS(char, signed char);
FARM_VECTORS(uchar, unsigned char);
FARM_VECTORS(longlong, long long);
FARM_VECTORS(ulonglong, unsigned long long);
