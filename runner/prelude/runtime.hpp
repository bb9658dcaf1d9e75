// The part of CUDA's runtime that a launcher needs. runner/host/runtime.c has the other half.
// Work is done at once and in order, which is one of the orders that streams allow. A call that
// would fail ends the run with its reason.

extern "C" {
void farm_start_kernel(const dim3 *grid, const dim3 *block, size_t shared_bytes,
                       void (*thread)(char *, size_t), const void *closure, size_t closure_bytes);
void *farm_allocate(size_t size);
void farm_release(void *memory);
void farm_copy(void *to, const void *from, size_t size);
void farm_fill(void *to, int byte, size_t size);
}

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue };
using cudaError = cudaError_t;
using cudaStream_t = struct CUstream_st *;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault,
};

namespace farm {

template <class Call> struct Launch {
    Call call;
    dim3 grid, block;
    size_t shared_bytes;

    template <class... Arguments> void operator()(Arguments... arguments) const {
        auto closure = [arguments..., call = call] { call(arguments...); };
        auto thread = [](char *bytes, size_t) {
            (*reinterpret_cast<decltype(closure) *>(bytes))();
        };
        farm_start_kernel(&grid, &block, shared_bytes, thread, &closure, sizeof(closure));
    }
};

// What `kernel<<<grid, block>>>` is rewritten to.
template <class Call>
Launch<Call> configure(Call call, dim3 grid, dim3 block, size_t shared_bytes = 0,
                       cudaStream_t = nullptr) {
    return {call, grid, block, shared_bytes};
}

} // namespace farm

inline cudaError_t cudaGetLastError() {
    return cudaSuccess;
}
inline cudaError_t cudaPeekAtLastError() {
    return cudaSuccess;
}
inline cudaError_t cudaDeviceSynchronize() {
    return cudaSuccess;
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return cudaSuccess;
}
inline const char *cudaGetErrorString(cudaError_t) {
    return "no error";
}
inline const char *cudaGetErrorName(cudaError_t) {
    return "cudaSuccess";
}

template <class T> cudaError_t cudaMalloc(T **memory, size_t size) {
    *memory = static_cast<T *>(farm_allocate(size));
    return cudaSuccess;
}

inline cudaError_t cudaFree(void *memory) {
    farm_release(memory);
    return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind) {
    farm_copy(to, from, size);
    return cudaSuccess;
}

inline cudaError_t cudaMemset(void *to, int byte, size_t size) {
    farm_fill(to, byte, size);
    return cudaSuccess;
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpy(reinterpret_cast<char *>(&symbol) + offset, from, size, kind);
}

template <class T> cudaError_t cudaMallocAsync(T **memory, size_t size, cudaStream_t) {
    return cudaMalloc(memory, size);
}

inline cudaError_t cudaFreeAsync(void *memory, cudaStream_t) {
    return cudaFree(memory);
}

inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                                   cudaStream_t = nullptr) {
    return cudaMemcpy(to, from, size, kind);
}

inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t = nullptr) {
    return cudaMemset(to, byte, size);
}

// The device is a small one, so that a grid sized by it has to stride.

enum cudaDeviceAttr {
    cudaDevAttrMultiProcessorCount = 2,
    cudaDevAttrWarpSize = 32,
    cudaDevAttrMaxThreadsPerBlock = 1024,
    cudaDevAttrMaxGridDimX = INT_MAX,
};

struct cudaDeviceProp {
    int multiProcessorCount = cudaDevAttrMultiProcessorCount;
    int warpSize = cudaDevAttrWarpSize;
    int maxThreadsPerBlock = cudaDevAttrMaxThreadsPerBlock;
    int maxThreadsPerMultiProcessor = cudaDevAttrMaxThreadsPerBlock;
    int maxGridSize[3] = {INT_MAX, 65535, 65535};
    size_t sharedMemPerBlock = 48 << 10;
};

inline cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    *value = attribute;
    return cudaSuccess;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    *properties = {};
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, Kernel, size_t = 0,
                                               int limit = 0) {
    *grid = cudaDevAttrMultiProcessorCount;
    *block = limit > 0 && limit < 256 ? limit : 256;
    return cudaSuccess;
}
