// CUDA's half-precision number. Each operation is done in single precision, and rounded.
#pragma once

extern "C" uint16_t wp_float_to_half_bits(float value);
extern "C" float wp_half_bits_to_float(uint16_t bits);

struct __half {
    uint16_t bits;

    __half() = default;
    template <class T, class = char[__is_class(T) ? -1 : 1]>
    __half(T value) : bits(wp_float_to_half_bits(static_cast<float>(value))) {
    }
    operator float() const {
        return wp_half_bits_to_float(bits);
    }
};

using half = __half;

inline __half __float2half(float x) {
    return x;
}
inline __half __float2half_rn(float x) {
    return x;
}
inline __half __double2half(double x) {
    return x;
}
inline __half __int2half_rn(int x) {
    return x;
}
inline float __half2float(__half x) {
    return x;
}

#define FARM_HALF_ARITHMETIC(name, op)                                                             \
    inline __half operator op(__half a, __half b) {                                                \
        return float(a) op float(b);                                                               \
    }                                                                                              \
    inline __half &operator op##=(__half &a, __half b) {                                           \
        return a = a op b;                                                                         \
    }                                                                                              \
    inline __half name(__half a, __half b) {                                                       \
        return a op b;                                                                             \
    }

#define FARM_HALF_COMPARISON(name, op)                                                             \
    inline bool operator op(__half a, __half b) {                                                  \
        return float(a) op float(b);                                                               \
    }                                                                                              \
    inline bool name(__half a, __half b) {                                                         \
        return a op b;                                                                             \
    }

FARM_HALF_ARITHMETIC(__hadd, +);
FARM_HALF_ARITHMETIC(__hsub, -);
FARM_HALF_ARITHMETIC(__hmul, *);
FARM_HALF_ARITHMETIC(__hdiv, /);
FARM_HALF_COMPARISON(__heq, ==);
FARM_HALF_COMPARISON(__hne, !=);
FARM_HALF_COMPARISON(__hlt, <);
FARM_HALF_COMPARISON(__hle, <=);
FARM_HALF_COMPARISON(__hgt, >);
FARM_HALF_COMPARISON(__hge, >=);

inline __half operator-(__half x) {
    return -float(x);
}
inline __half __hneg(__half x) {
    return -x;
}
inline __half __habs(__half x) {
    return fabsf(x);
}
inline __half __hmin(__half a, __half b) {
    return fminf(a, b);
}
inline __half __hmax(__half a, __half b) {
    return fmaxf(a, b);
}
inline __half __hfma(__half a, __half b, __half c) {
    return fmaf(a, b, c);
}
inline __half hsqrt(__half x) {
    return sqrtf(x);
}
inline __half hexp(__half x) {
    return expf(x);
}
inline __half hlog(__half x) {
    return logf(x);
}

inline __half atomicAdd(__half *address, __half value) {
    return wp::atomic_update(address, [=](__half old) { return old + value; });
}
