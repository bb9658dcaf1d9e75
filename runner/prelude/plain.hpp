// What nvcc gives every file of plain CUDA, and the standard headers that such files often include.

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <math.h>
#include <stdlib.h>
#include <type_traits>

#define __CUDACC__ 1

#include "cuda.hpp"
#include "intrinsics.hpp"
#include "runtime.hpp"

// The C library has no inverse of erf. Newton's method on log(erfc) closes in from any side.
inline double erfcinv(double y) {
    if (!(y > 0 && y < 2)) {
        return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    }
    double tail = y < 1 ? y : 2 - y;
    double x = sqrt(-log(tail));
    for (int step = 0; step < 8; step++) {
        x += log(erfc(x) / tail) * erfc(x) * exp(x * x) / M_2_SQRTPI;
    }
    return y < 1 ? x : -x;
}

inline double erfinv(double y) {
    return fabs(y) < 1e-6 ? y / M_2_SQRTPI : copysign(erfcinv(1 - fabs(y)), y);
}

inline float erfcinvf(float y) {
    return erfcinv(y);
}
inline float erfinvf(float y) {
    return erfinv(y);
}
inline float normcdfinvf(float y) {
    return -M_SQRT2 * erfcinv(2.0 * y);
}
