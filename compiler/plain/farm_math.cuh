// farm_math.cuh: the vector, matrix and quaternion operations that CUDA lacks. MIT licence.
//
// Vectors are CUDA's own float3, int2 and so on, or Vec<T, N> where it has none. Every type is a
// plain aggregate of its components, and matrices are stored by rows. Products and sums are taken
// in the order that gives Warp's rounding.
#pragma once

#include <cuda_runtime.h>

#define FARM_FN __host__ __device__ inline

// Types

template <class T, int N> struct Vec {
    T v[N];
    FARM_FN T& operator[](int i) { return v[i]; }
    FARM_FN const T& operator[](int i) const { return v[i]; }
};

template <class T, int R, int C> struct Mat {
    T m[R][C];
    FARM_FN T* operator[](int row) { return m[row]; }
    FARM_FN const T* operator[](int row) const { return m[row]; }
};

template <class T> struct Quat {
    T x, y, z, w;
};

namespace farm_math {

// What a type is made of. The templates below take only the types that have an entry.
template <class V> struct Parts {};
template <class T, int N> struct VectorOf { using Type = Vec<T, N>; };

template <class T, int N> struct MadeOf {
    using Scalar = T;
    static constexpr int count = N;
};

#define FARM_NATIVE(V, T, N)                       \
    template <> struct Parts<V> : MadeOf<T, N> {}; \
    template <> struct VectorOf<T, N> { using Type = V; };

FARM_NATIVE(float2, float, 2)
FARM_NATIVE(float3, float, 3)
FARM_NATIVE(float4, float, 4)
FARM_NATIVE(double2, double, 2)
FARM_NATIVE(double3, double, 3)
FARM_NATIVE(int2, int, 2)
FARM_NATIVE(int3, int, 3)
FARM_NATIVE(int4, int, 4)
FARM_NATIVE(uint2, unsigned, 2)
FARM_NATIVE(uint3, unsigned, 3)
FARM_NATIVE(uint4, unsigned, 4)
#undef FARM_NATIVE

template <class V> using Scalar = typename Parts<V>::Scalar;
template <class T, int N> using Vector = typename VectorOf<T, N>::Type;

} // namespace farm_math

// A rotation by q, and then a translation by p.
template <class T> struct RigidTransform {
    farm_math::Vector<T, 3> p;
    Quat<T> q;
};

namespace farm_math {
template <class T, int N> struct Parts<Vec<T, N>> : MadeOf<T, N> {};
template <class T, int R, int C> struct Parts<Mat<T, R, C>> : MadeOf<T, R * C> {};
template <class T> struct Parts<Quat<T>> : MadeOf<T, 4> {};
template <class T> struct Parts<RigidTransform<T>> : MadeOf<T, 7> {};
} // namespace farm_math

using float6 = Vec<float, 6>; // a spatial vector: the angular part, then the linear
using float2x2 = Mat<float, 2, 2>;
using float3x3 = Mat<float, 3, 3>;
using float4x4 = Mat<float, 4, 4>;
using float6x6 = Mat<float, 6, 6>;
using double2x2 = Mat<double, 2, 2>;
using double3x3 = Mat<double, 3, 3>;
using double4x4 = Mat<double, 4, 4>;
using quatf = Quat<float>;
using quatd = Quat<double>;
using transformf = RigidTransform<float>;
using transformd = RigidTransform<double>;

// Component by component, for all of these types

#define FARM_ANY template <class V, class T = farm_math::Scalar<V>> FARM_FN
#define FARM_EACH(i) for (int i = 0; i < farm_math::Parts<V>::count; ++i)

FARM_ANY T& component(V& a, int i) { return reinterpret_cast<T*>(&a)[i]; }
FARM_ANY const T& component(const V& a, int i) { return reinterpret_cast<const T*>(&a)[i]; }

// Defines a function whose result has `value` as its component i.
#define FARM_MAP(signature, value)                  \
    FARM_ANY V signature {                          \
        V result;                                   \
        FARM_EACH(i) component(result, i) = value;  \
        return result;                              \
    }
#define FARM_A component(a, i)
#define FARM_B component(b, i)

#define FARM_PAIRWISE(op)                                                   \
    FARM_MAP(operator op(const V& a, const V& b), T(FARM_A op FARM_B))    \
    FARM_ANY V& operator op##=(V& a, const V& b) { return a = a op b; }
#define FARM_SCALING(op)                                                  \
    FARM_MAP(operator op(const V& a, farm_math::Scalar<V> s), T(FARM_A op s))  \
    FARM_MAP(operator op(farm_math::Scalar<V> s, const V& a), T(s op FARM_A))  \
    FARM_ANY V& operator op##=(V& a, farm_math::Scalar<V> s) { return a = a op s; }

FARM_PAIRWISE(+)
FARM_PAIRWISE(-)
FARM_PAIRWISE(%)
FARM_PAIRWISE(&)
FARM_PAIRWISE(|)
FARM_PAIRWISE(^)
FARM_PAIRWISE(<<)
FARM_PAIRWISE(>>)
FARM_SCALING(*)
FARM_SCALING(/)
FARM_MAP(operator-(const V& a), T(-FARM_A))
FARM_MAP(operator~(const V& a), T(~FARM_A))
FARM_MAP(splat(farm_math::Scalar<V> s), s)
FARM_MAP(cw_mul(const V& a, const V& b), T(FARM_A * FARM_B))
FARM_MAP(cw_div(const V& a, const V& b), T(FARM_A / FARM_B))
FARM_MAP(cw_fmod(const V& a, const V& b), fmod(FARM_A, FARM_B))
FARM_MAP(cw_min(const V& a, const V& b), FARM_A < FARM_B ? FARM_A : FARM_B)
FARM_MAP(cw_max(const V& a, const V& b), FARM_A > FARM_B ? FARM_A : FARM_B)
FARM_MAP(cw_abs(const V& a), FARM_A > T(0) ? FARM_A : T(T(0) - FARM_A))
FARM_MAP(cw_sign(const V& a), FARM_A < T(0) ? T(-1) : T(1))

// To a type of the same shape and another scalar.
template <class V, class From> FARM_FN V convert(const From& a) {
    V result;
    FARM_EACH(i) component(result, i) = farm_math::Scalar<V>(FARM_A);
    return result;
}

FARM_ANY bool operator==(const V& a, const V& b) {
    FARM_EACH(i) if (FARM_A != FARM_B) return false;
    return true;
}
FARM_ANY bool operator!=(const V& a, const V& b) { return !(a == b); }

FARM_ANY bool any_nan(const V& a) { return a != a; }
FARM_ANY bool all_finite(const V& a) { return !any_nan(a - a); }
FARM_ANY bool any_inf(const V& a) {
    FARM_EACH(i) if (isinf(FARM_A)) return true;
    return false;
}

FARM_ANY V mix(const V& a, const V& b, farm_math::Scalar<V> t) { return a * (T(1) - t) + b * t; }

FARM_ANY T dot(const V& a, const V& b) {
    T sum = T(farm_math::Parts<V>::count <= 3 ? -0.0f : 0.0f); // a zero gets Warp's sign
    FARM_EACH(i) sum += FARM_A * FARM_B;
    return sum;
}

// Of equal components, the first.
FARM_ANY unsigned argmin(const V& a) {
    int best = 0;
    FARM_EACH(i) if (FARM_A < component(a, best)) best = i;
    return best;
}
FARM_ANY unsigned argmax(const V& a) {
    int best = 0;
    FARM_EACH(i) if (FARM_A > component(a, best)) best = i;
    return best;
}
FARM_ANY T min_component(const V& a) { return component(a, argmin(a)); }
FARM_ANY T max_component(const V& a) { return component(a, argmax(a)); }

// Each component is updated atomically, but not all at once. Returns the old components.
template <class V, class T = farm_math::Scalar<V>> __device__ inline V atomic_add(V* address, const V& a) {
    V old;
    FARM_EACH(i) component(old, i) = atomicAdd(&component(*address, i), FARM_A);
    return old;
}

namespace farm_math {
// The bits of floats compare as integers do, but in reverse if they are negative. A NaN is ignored.
__device__ inline float atomic_extreme(float* address, float value, bool is_max) {
    if (isnan(value)) return *address;
    if (signbit(value)) {
        unsigned *bits = reinterpret_cast<unsigned*>(address), own = __float_as_uint(value);
        return __uint_as_float(is_max ? atomicMin(bits, own) : atomicMax(bits, own));
    }
    int *bits = reinterpret_cast<int*>(address), own = __float_as_int(value);
    return __int_as_float(is_max ? atomicMax(bits, own) : atomicMin(bits, own));
}

__device__ inline double atomic_extreme(double* address, double value, bool is_max) {
    if (isnan(value)) return *address;
    if (signbit(value)) {
        unsigned long long *bits = reinterpret_cast<unsigned long long*>(address), own = __double_as_longlong(value);
        return __longlong_as_double(is_max ? atomicMin(bits, own) : atomicMax(bits, own));
    }
    long long *bits = reinterpret_cast<long long*>(address), own = __double_as_longlong(value);
    return __longlong_as_double(is_max ? atomicMax(bits, own) : atomicMin(bits, own));
}

template <class T> using Real = decltype(atomic_extreme(static_cast<T*>(nullptr), T(), true));
} // namespace farm_math

// The least and the greatest, of floats and doubles and of their vectors.
template <class T> __device__ inline farm_math::Real<T> atomic_min(T* address, farm_math::Real<T> value) {
    return farm_math::atomic_extreme(address, value, false);
}

template <class T> __device__ inline farm_math::Real<T> atomic_max(T* address, farm_math::Real<T> value) {
    return farm_math::atomic_extreme(address, value, true);
}

template <class V, class T = farm_math::Scalar<V>> __device__ inline V atomic_min(V* address, const V& a) {
    V old;
    FARM_EACH(i) component(old, i) = atomic_min(&component(*address, i), FARM_A);
    return old;
}

template <class V, class T = farm_math::Scalar<V>> __device__ inline V atomic_max(V* address, const V& a) {
    V old;
    FARM_EACH(i) component(old, i) = atomic_max(&component(*address, i), FARM_A);
    return old;
}

// Vectors

FARM_ANY T length_sq(const V& a) { return dot(a, a); }
FARM_ANY T length(const V& a) { return sqrt(dot(a, a)); }

// Zero stays zero.
FARM_ANY V normalize(const V& a) {
    const T norm = length(a);
    return norm > T(0) ? a / norm : V{};
}

FARM_ANY V cross(const V& a, const V& b) {
    V result;
    FARM_EACH(i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        component(result, i) = component(a, j) * component(b, k) - component(a, k) * component(b, j);
    }
    return result;
}

// Matrices

#define FARM_MATRIX template <class T, int R, int C> FARM_FN
#define FARM_SQUARE template <class T, int N> FARM_FN
#define FARM_CELLS(rows, columns) for (int i = 0; i < rows; ++i) for (int j = 0; j < columns; ++j)

namespace farm_math {
template <class T> FARM_FN T multiply_add(T a, T b, T c) { return a * b + c; }
FARM_FN float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
FARM_FN double multiply_add(double a, double b, double c) { return fma(a, b, c); }
} // namespace farm_math

FARM_MATRIX farm_math::Vector<T, C> get_row(const Mat<T, R, C>& a, int i) {
    farm_math::Vector<T, C> row;
    for (int j = 0; j < C; ++j) component(row, j) = a[i][j];
    return row;
}

FARM_MATRIX void set_row(Mat<T, R, C>& a, int i, const farm_math::Vector<T, C>& row) {
    for (int j = 0; j < C; ++j) a[i][j] = component(row, j);
}

FARM_MATRIX T dot(const Mat<T, R, C>& a, const Mat<T, R, C>& b) {
    T sum = T(0);
    FARM_CELLS(R, C) sum = farm_math::multiply_add(a[i][j], b[i][j], sum);
    return sum;
}

FARM_MATRIX Mat<T, C, R> transpose(const Mat<T, R, C>& a) {
    Mat<T, C, R> result;
    FARM_CELLS(R, C) result[j][i] = a[i][j];
    return result;
}

template <class V, class... Rest> FARM_FN auto from_rows(const V& first, const Rest&... rest) {
    const V rows[] = {first, rest...};
    Mat<farm_math::Scalar<V>, 1 + sizeof...(Rest), farm_math::Parts<V>::count> result;
    for (int i = 0; i <= int(sizeof...(Rest)); ++i) set_row(result, i, rows[i]);
    return result;
}

template <class... V> FARM_FN auto from_cols(const V&... columns) {
    return transpose(from_rows(columns...));
}

FARM_MATRIX farm_math::Vector<T, R> operator*(const Mat<T, R, C>& a, const farm_math::Vector<T, C>& v) {
    farm_math::Vector<T, R> result;
    for (int i = 0; i < R; ++i) component(result, i) = dot(get_row(a, i), v);
    return result;
}

FARM_MATRIX farm_math::Vector<T, C> operator*(const farm_math::Vector<T, R>& v, const Mat<T, R, C>& a) {
    return transpose(a) * v;
}

template <class T, int R, int K, int C>
FARM_FN Mat<T, R, C> operator*(const Mat<T, R, K>& a, const Mat<T, K, C>& b) {
    Mat<T, R, C> result{};
    FARM_CELLS(R, C) for (int k = 0; k < K; ++k) {
        result[i][j] = farm_math::multiply_add(a[i][k], b[k][j], result[i][j]);
    }
    return result;
}

template <class V, class W> FARM_FN auto outer(const V& a, const W& b) {
    Mat<farm_math::Scalar<V>, farm_math::Parts<V>::count, farm_math::Parts<W>::count> result;
    FARM_EACH(i) set_row(result, i, FARM_A * b);
    return result;
}

FARM_ANY auto diag(const V& a) {
    Mat<T, farm_math::Parts<V>::count, farm_math::Parts<V>::count> result{};
    FARM_EACH(i) result[i][i] = FARM_A;
    return result;
}

namespace farm_math {
FARM_SQUARE void put_ones(Mat<T, N, N>& a) { for (int i = 0; i < N; ++i) a[i][i] = T(1); }
template <class T> FARM_FN void put_ones(Quat<T>& q) { q.w = T(1); }
template <class T> FARM_FN void put_ones(RigidTransform<T>& a) { a.q.w = T(1); }
} // namespace farm_math

// As in identity<float3x3>(), identity<quatf>() or identity<transformf>().
FARM_ANY V identity() {
    V result{};
    farm_math::put_ones(result);
    return result;
}

FARM_SQUARE farm_math::Vector<T, N> get_diag(const Mat<T, N, N>& a) {
    farm_math::Vector<T, N> result;
    for (int i = 0; i < N; ++i) component(result, i) = a[i][i];
    return result;
}

FARM_SQUARE T trace(const Mat<T, N, N>& a) {
    T sum = T(0);
    for (int i = 0; i < N; ++i) sum += a[i][i];
    return sum;
}

// skew(a) * b is cross(a, b).
FARM_ANY Mat<T, 3, 3> skew(const V& a) {
    const T x = component(a, 0), y = component(a, 1), z = component(a, 2);
    return {T(0), T(-z), y, z, T(0), T(-x), T(-y), x, T(0)};
}

template <class T> FARM_FN T determinant(const Mat<T, 1, 1>& a) { return a[0][0]; }
FARM_SQUARE T determinant(const Mat<T, N, N>& a);

FARM_SQUARE T cofactor(const Mat<T, N, N>& a, int row, int column) {
    Mat<T, N - 1, N - 1> rest;
    FARM_CELLS(N - 1, N - 1) rest[i][j] = a[i + (i >= row)][j + (j >= column)];
    return (row + column) % 2 ? -determinant(rest) : determinant(rest);
}

FARM_SQUARE T determinant(const Mat<T, N, N>& a) {
    T sum = T(0);
    for (int j = 0; j < N; ++j) sum += a[0][j] * cofactor(a, 0, j);
    return sum;
}

// Zero for a singular matrix.
FARM_SQUARE Mat<T, N, N> inverse(const Mat<T, N, N>& a) {
    const T det = determinant(a);
    Mat<T, N, N> result{};
    if (det != T(0)) FARM_CELLS(N, N) result[j][i] = cofactor(a, i, j) * (T(1) / det);
    return result;
}

// Quaternions

#define FARM_REAL template <class T> FARM_FN
#define FARM_VEC3 farm_math::Vector<T, 3>

FARM_ANY Quat<T> make_quat(const V& imaginary, farm_math::Scalar<V> real) {
    return {component(imaginary, 0), component(imaginary, 1), component(imaginary, 2), real};
}

FARM_REAL FARM_VEC3 imaginary(const Quat<T>& q) { return {q.x, q.y, q.z}; }
FARM_REAL Quat<T> conjugate(const Quat<T>& q) { return {-q.x, -q.y, -q.z, q.w}; }

// Zero becomes the identity.
FARM_REAL Quat<T> normalize(const Quat<T>& q) {
    const T norm = length(q);
    return norm > T(0) ? q * (T(1) / norm) : Quat<T>{T(0), T(0), T(0), T(1)};
}

FARM_REAL Quat<T> operator*(const Quat<T>& a, const Quat<T>& b) {
    Quat<T> result = a.w * b;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        component(result, i) += FARM_A * b.w;
        component(result, i) += component(a, j) * component(b, k);
        component(result, i) -= component(a, k) * component(b, j);
        result.w -= FARM_A * FARM_B;
    }
    return result;
}

FARM_REAL FARM_VEC3 quat_rotate(const Quat<T>& q, const FARM_VEC3& v) {
    const auto u = imaginary(q);
    return (2 * q.w * q.w - 1) * v + 2 * dot(u, v) * u + 2 * q.w * cross(u, v);
}

FARM_REAL FARM_VEC3 quat_rotate_inv(const Quat<T>& q, const FARM_VEC3& v) {
    return quat_rotate(conjugate(q), v);
}

FARM_ANY Quat<T> quat_from_axis_angle(const V& axis, farm_math::Scalar<V> angle) {
    return make_quat(axis * sin(angle / 2), cos(angle / 2));
}

// The shorter way round: the angle is at most pi.
FARM_REAL void quat_to_axis_angle(const Quat<T>& q, FARM_VEC3& axis, T& angle) {
    const Quat<T> shorter = q.w < T(0) ? -q : q;
    axis = normalize(imaginary(shorter));
    angle = 2 * atan2(length(imaginary(shorter)), fabs(shorter.w));
}

// About x, then y, then z.
FARM_REAL Quat<T> quat_rpy(T roll, T pitch, T yaw) {
    return Quat<T>{0, 0, sin(yaw / 2), cos(yaw / 2)} * Quat<T>{0, sin(pitch / 2), 0, cos(pitch / 2)} *
           Quat<T>{sin(roll / 2), 0, 0, cos(roll / 2)};
}

FARM_REAL Quat<T> quat_slerp(const Quat<T>& a, const Quat<T>& b, farm_math::Scalar<Quat<T>> t) {
    FARM_VEC3 axis;
    T angle;
    quat_to_axis_angle(conjugate(a) * b, axis, angle);
    return a * quat_from_axis_angle(axis, angle * t);
}

FARM_REAL Mat<T, 3, 3> quat_to_matrix(const Quat<T>& q) {
    const auto u = imaginary(q);
    return (2 * q.w * q.w - 1) * identity<Mat<T, 3, 3>>() + outer(2 * u, u) + 2 * q.w * skew(u);
}

// From the upper left 3 by 3, by Shoemake's method: it solves for a large component first.
FARM_SQUARE Quat<T> quat_from_matrix(const Mat<T, N, N>& a) {
    const FARM_VEC3 diagonal = {a[0][0], a[1][1], a[2][2]};
    const FARM_VEC3 twist = {a[2][1] - a[1][2], a[0][2] - a[2][0], a[1][0] - a[0][1]};
    const T sum = a[0][0] + a[1][1] + a[2][2];
    if (sum >= T(0)) return normalize(make_quat(twist, 1 + sum));
    const int i = argmax(diagonal);
    FARM_VEC3 u;
    for (int j = 0; j < 3; ++j) component(u, j) = j == i ? 1 + 2 * a[i][i] - sum : a[i][j] + a[j][i];
    return normalize(make_quat(u, component(twist, i)));
}

// Transforms

FARM_REAL FARM_VEC3 transform_vector(const RigidTransform<T>& a, const FARM_VEC3& v) {
    return quat_rotate(a.q, v);
}

FARM_REAL FARM_VEC3 transform_point(const RigidTransform<T>& a, const FARM_VEC3& point) {
    return a.p + quat_rotate(a.q, point);
}

FARM_REAL FARM_VEC3 transform_vector(const Mat<T, 4, 4>& a, const FARM_VEC3& v) {
    Mat<T, 3, 3> linear;
    FARM_CELLS(3, 3) linear[i][j] = a[i][j];
    return linear * v;
}

FARM_REAL FARM_VEC3 transform_point(const Mat<T, 4, 4>& a, const FARM_VEC3& point) {
    return transform_vector(a, point) + FARM_VEC3{a[0][3], a[1][3], a[2][3]};
}

FARM_REAL RigidTransform<T> operator*(const RigidTransform<T>& a, const RigidTransform<T>& b) {
    return {transform_point(a, b.p), a.q * b.q};
}

FARM_REAL RigidTransform<T> inverse(const RigidTransform<T>& a) {
    return {-quat_rotate_inv(a.q, a.p), conjugate(a.q)};
}

// Spatial algebra, as in Featherstone's Rigid Body Dynamics Algorithms

FARM_ANY Vec<T, 6> make_spatial(const V& top, const V& bottom) {
    Vec<T, 6> result;
    FARM_EACH(i) result[i] = component(top, i), result[i + 3] = component(bottom, i);
    return result;
}

FARM_REAL FARM_VEC3 spatial_top(const Vec<T, 6>& a) { return {a[0], a[1], a[2]}; }
FARM_REAL FARM_VEC3 spatial_bottom(const Vec<T, 6>& a) { return {a[3], a[4], a[5]}; }

FARM_REAL Vec<T, 6> spatial_cross(const Vec<T, 6>& velocity, const Vec<T, 6>& motion) {
    const auto omega = spatial_top(velocity), v = spatial_bottom(velocity);
    const auto top = spatial_top(motion), bottom = spatial_bottom(motion);
    return make_spatial(cross(omega, top), cross(omega, bottom) + cross(v, top));
}

FARM_REAL Vec<T, 6> spatial_cross_dual(const Vec<T, 6>& velocity, const Vec<T, 6>& force) {
    const auto omega = spatial_top(velocity), v = spatial_bottom(velocity);
    const auto top = spatial_top(force), bottom = spatial_bottom(force);
    return make_spatial(cross(omega, top) + cross(v, bottom), cross(omega, bottom));
}

// The blocks are [rotation, 0; coupling, rotation].
FARM_REAL Mat<T, 6, 6> spatial_adjoint(const Mat<T, 3, 3>& rotation, const Mat<T, 3, 3>& coupling) {
    Mat<T, 6, 6> result;
    for (int i = 0; i < 3; ++i) {
        set_row(result, i, make_spatial(get_row(rotation, i), FARM_VEC3{}));
        set_row(result, i + 3, make_spatial(get_row(coupling, i), get_row(rotation, i)));
    }
    return result;
}

#undef FARM_A
#undef FARM_ANY
#undef FARM_B
#undef FARM_PAIRWISE
#undef FARM_CELLS
#undef FARM_EACH
#undef FARM_FN
#undef FARM_MAP
#undef FARM_MATRIX
#undef FARM_REAL
#undef FARM_SCALING
#undef FARM_SQUARE
#undef FARM_VEC3
