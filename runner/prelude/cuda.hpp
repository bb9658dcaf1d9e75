// CUDA's keywords, thread functions and atomics, for a compiler that knows none of them.
// runner/host/threads.c has the other half.

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// One block runs at a time, so one copy will do. The host spoils it before each block.
#define __shared__ thread_local

// `alignas` may follow `__shared__`, but may not follow `thread_local` unless it is an attribute.
#define alignas(...) __attribute__((aligned(::farm::alignment<__VA_ARGS__>())))

namespace farm {
template <class T> constexpr size_t alignment() {
    return alignof(T);
}
template <size_t Bytes> constexpr size_t alignment() {
    return Bytes;
}
} // namespace farm

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
    }
};

extern "C" {
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;

// Waits for the block, and returns the sum of its threads' values.
uint64_t farm_barrier(uint64_t value);

// Waits for the lanes of the mask, fills in their values, and returns the lanes that took part.
unsigned farm_exchange(unsigned mask, uint64_t value, uint64_t *seen);

void *farm_dynamic_shared();

// The host finds shared memory through this.
thread_local char farm_shared_anchor;
}

namespace farm {
// What an `extern __shared__` array is rewritten to point at.
struct DynamicShared {
    template <class T> operator T *() const {
        return static_cast<T *>(farm_dynamic_shared());
    }
};
} // namespace farm

constexpr int warpSize = 32;

// Barriers

inline void __syncthreads() {
    farm_barrier(0);
}
inline int __syncthreads_count(int test) {
    return farm_barrier(test != 0);
}
inline int __syncthreads_or(int test) {
    return farm_barrier(test != 0) != 0;
}
inline int __syncthreads_and(int test) {
    return farm_barrier(test == 0) == 0;
}
inline void __threadfence() {
}
inline void __threadfence_block() {
}
inline void __threadfence_system() {
}
inline void __trap() {
    __builtin_trap();
}

// Warp functions

namespace farm {

template <class T> struct Exchange {
    uint64_t seen[warpSize];
    unsigned lanes;

    Exchange(unsigned mask, T value) {
        static_assert(sizeof(T) <= sizeof(uint64_t), "a warp function takes a number");
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof(T));
        lanes = farm_exchange(mask, bits, seen);
    }

    T of(int lane) const {
        T value;
        __builtin_memcpy(&value, &seen[lane], sizeof(T));
        return value;
    }

    unsigned lanes_with(T value) const {
        unsigned found = 0;
        for (int lane = 0; lane < warpSize; lane++) {
            found |= static_cast<unsigned>((lanes >> lane & 1) && of(lane) == value) << lane;
        }
        return found;
    }

    template <class Combine> T reduced(Combine combine) const {
        T result = of(__builtin_ctz(lanes));
        for (unsigned rest = lanes & (lanes - 1); rest; rest &= rest - 1) {
            result = combine(result, of(__builtin_ctz(rest)));
        }
        return result;
    }
};

inline int lane() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

// `source` counts from the start of the lane's group. Outside the group, a lane keeps its value.
template <class T> T shuffle(unsigned mask, T value, int source, int width) {
    Exchange<T> exchange(mask, value);
    return source >= 0 && source < width ? exchange.of(lane() / width * width + source) : value;
}

} // namespace farm

template <class T> T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    return farm::shuffle(mask, value, source & (width - 1), width);
}

template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned by, int width = warpSize) {
    return farm::shuffle(mask, value, farm::lane() % width - static_cast<int>(by), width);
}

template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = warpSize) {
    return farm::shuffle(mask, value, farm::lane() % width + static_cast<int>(by), width);
}

// This one may reach into an earlier group, but not into a later one.
template <class T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
    farm::Exchange<T> exchange(mask, value);
    int source = (farm::lane() ^ bits) % warpSize;
    return source / width <= farm::lane() / width ? exchange.of(source) : value;
}

inline void __syncwarp(unsigned mask = ~0U) {
    farm::Exchange<int>(mask, 0);
}
inline unsigned __activemask() {
    return farm::Exchange<int>(0, 0).lanes;
}

inline unsigned __ballot_sync(unsigned mask, int test) {
    return farm::Exchange<bool>(mask, test != 0).lanes_with(true);
}

inline int __any_sync(unsigned mask, int test) {
    return __ballot_sync(mask, test) != 0;
}
inline int __all_sync(unsigned mask, int test) {
    return __ballot_sync(mask, !test) == 0;
}

template <class T> unsigned __match_any_sync(unsigned mask, T value) {
    return farm::Exchange<T>(mask, value).lanes_with(value);
}

#define FARM_REDUCE(name, combined)                                                                \
    template <class T> T __reduce_##name##_sync(unsigned mask, T value) {                          \
        static_assert(static_cast<T>(0.5) == 0, "a warp reduction takes an integer");              \
        return farm::Exchange<T>(mask, value).reduced([](T a, T b) { return combined; });          \
    }

FARM_REDUCE(add, a + b)
FARM_REDUCE(min, a < b ? a : b)
FARM_REDUCE(max, a > b ? a : b)
FARM_REDUCE(and, a &b)
FARM_REDUCE(or, a | b)
FARM_REDUCE(xor, a ^ b)

// Atomics. The host knows an atomic access by a function in `wp` whose name has `atomic_`.

namespace wp {

template <class T, class Update> T atomic_update(T *address, Update update) {
    T old = *address;
    *address = update(old);
    return old;
}

template <class T, class Update> T atomic_exchange(T *address, Update update) {
    T old = *address;
    *address = update(old);
    return old;
}

} // namespace wp

namespace farm {

// CUDA has each atomic for certain types only: there is no atomicMax of floats.
template <class T, class... Allowed> struct OneOf {};
template <class T, class... Rest> struct OneOf<T, T, Rest...> { using Type = T; };
template <class T, class Other, class... Rest>
struct OneOf<T, Other, Rest...> : OneOf<T, Rest...> {};

} // namespace farm

#define FARM_INTEGERS int, unsigned, unsigned long long
#define FARM_ATOMIC(name, through, updated, ...)                                                   \
    template <class T> T name(T *address, typename farm::OneOf<T, __VA_ARGS__>::Type value) {      \
        return wp::through(address, [=](T old) -> T { return updated; });                          \
    }

FARM_ATOMIC(atomicAdd, atomic_update, old + value, FARM_INTEGERS, float, double)
FARM_ATOMIC(atomicSub, atomic_update, old - value, int, unsigned)
FARM_ATOMIC(atomicMin, atomic_update, value < old ? value : old, FARM_INTEGERS, long long)
FARM_ATOMIC(atomicMax, atomic_update, value > old ? value : old, FARM_INTEGERS, long long)
FARM_ATOMIC(atomicAnd, atomic_update, old &value, FARM_INTEGERS, long long)
FARM_ATOMIC(atomicOr, atomic_update, old | value, FARM_INTEGERS, long long)
FARM_ATOMIC(atomicXor, atomic_update, old ^ value, FARM_INTEGERS, long long)
FARM_ATOMIC(atomicInc, atomic_update, old >= value ? 0 : old + 1, unsigned)
FARM_ATOMIC(atomicDec, atomic_update, old == 0 || old > value ? value : old - 1, unsigned)
FARM_ATOMIC(atomicExch, atomic_exchange, value, FARM_INTEGERS, float)

template <class T>
T atomicCAS(T *address, typename farm::OneOf<T, FARM_INTEGERS, unsigned short>::Type expected,
            typename farm::OneOf<T, T>::Type value) {
    return wp::atomic_exchange(address, [=](T old) { return old == expected ? value : old; });
}

template <class T> T __ldg(const T *address) {
    return *address;
}
