// The rest of <math.h>, for Warp's text: its headers declare a part, and clash with the real one.
#pragma once

#define FARM_UNARY(name)                                                                           \
    extern "C" double name(double);                                                                \
    extern "C" float name##f(float);

#define FARM_BINARY(name)                                                                          \
    extern "C" double name(double, double);                                                        \
    extern "C" float name##f(float, float);

FARM_UNARY(exp2);
FARM_UNARY(exp10);
FARM_UNARY(expm1);
FARM_UNARY(log1p);
FARM_UNARY(logb);
FARM_UNARY(asinh);
FARM_UNARY(acosh);
FARM_UNARY(atanh);
FARM_UNARY(nearbyint);
FARM_UNARY(lgamma);
FARM_UNARY(tgamma);
FARM_BINARY(fmin);
FARM_BINARY(fmax);
FARM_BINARY(fdim);
FARM_BINARY(hypot);
FARM_BINARY(copysign);
FARM_BINARY(remainder);
FARM_BINARY(nextafter);

extern "C" {
float ldexpf(float, int);
double ldexp(double, int);
float frexpf(float, int *);
double frexp(double, int *);
float modff(float, float *);
double modf(double, double *);
void sincosf(float, float *, float *);
void sincos(double, double *, double *);
long lroundf(float);
long lrintf(float);
long labs(long);
}

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

// Without these, `abs(x)` of a float would pass through an int.
inline float abs(float x) {
    return fabsf(x);
}
inline double abs(double x) {
    return fabs(x);
}
inline long abs(long x) {
    return labs(x);
}
inline long long abs(long long x) {
    return llabs(x);
}
inline bool signbit(double x) {
    return __builtin_signbit(x);
}

// `sqrt(x)` of a float is a float, and of any other number a double.
#define FARM_OF_FLOATS(name)                                                                       \
    template <class... T, class = farm::Floats<T...>> float name(T... x) {                         \
        return name##f(x...);                                                                      \
    }

namespace farm {
template <class... T> struct AllFloat {};
template <> struct AllFloat<float> { using Type = void; };
template <> struct AllFloat<float, float> { using Type = void; };
template <> struct AllFloat<float, float, float> { using Type = void; };
template <class... T> using Floats = typename AllFloat<T...>::Type;
} // namespace farm

FARM_OF_FLOATS(sqrt);
FARM_OF_FLOATS(cbrt);
FARM_OF_FLOATS(exp);
FARM_OF_FLOATS(exp2);
FARM_OF_FLOATS(log);
FARM_OF_FLOATS(log2);
FARM_OF_FLOATS(log10);
FARM_OF_FLOATS(pow);
FARM_OF_FLOATS(sin);
FARM_OF_FLOATS(cos);
FARM_OF_FLOATS(tan);
FARM_OF_FLOATS(tanh);
FARM_OF_FLOATS(asin);
FARM_OF_FLOATS(acos);
FARM_OF_FLOATS(atan);
FARM_OF_FLOATS(atan2);
FARM_OF_FLOATS(sinh);
FARM_OF_FLOATS(cosh);
FARM_OF_FLOATS(fabs);
FARM_OF_FLOATS(fmod);
FARM_OF_FLOATS(floor);
FARM_OF_FLOATS(ceil);
FARM_OF_FLOATS(round);
FARM_OF_FLOATS(trunc);
FARM_OF_FLOATS(rint);
FARM_OF_FLOATS(fmin);
FARM_OF_FLOATS(fmax);
FARM_OF_FLOATS(fma);
