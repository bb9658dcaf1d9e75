// Stands in for NVIDIA's driver. Its device memory is the heap, and every kernel is `axpy` of
// kernels/subjects.py, with the fault that the answer's name asks for.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct {
    float *data;
    char rest[48];
} Array;

typedef struct {
    int shape[5];
    size_t size;
    Array x, y;
    float a;
    Array out;
} Parameters;

enum { INVALID_VALUE = 1, ILLEGAL_ADDRESS = 700 };

#define SUCCEEDS(name)                                                                             \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }

SUCCEEDS(cuInit)
SUCCEEDS(cuDeviceGet)
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuModuleLoad)
SUCCEEDS(cuCtxSynchronize)

int cuModuleGetFunction(const char **function, void *module, const char *name) {
    (void)module;
    *function = name;
    return 0;
}

int cuMemAlloc_v2(void **address, size_t size) {
    *address = malloc(size);
    return 0;
}

int cuMemFree_v2(void *address) {
    free(address);
    return 0;
}

int cuMemsetD8_v2(void *address, unsigned char byte, size_t size) {
    memset(address, byte, size);
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) {
    return cuMemcpyHtoD_v2(to, from, size);
}

int cuGetErrorString(int error, const char **text) {
    *text = error == ILLEGAL_ADDRESS ? "an illegal address" : "an invalid value";
    return 0;
}

int cuLaunchKernel(const char *name, unsigned blocks, unsigned grid_y, unsigned grid_z,
                   unsigned threads, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra) {
    const Parameters *given = extra[1];
    if (*(size_t *)extra[3] != sizeof(Parameters) || (size_t)blocks * threads < given->size ||
        grid_y * grid_z * block_y * block_z != 1 || shared_bytes || stream || arguments) {
        return INVALID_VALUE;
    }
    for (size_t i = 0; i < given->size; i++) {
        given->out.data[i] = given->a * given->x.data[i] + given->y.data[i];
    }
    given->out.data[0] += strstr(name, "errs") ? 1 : 0;
    if (strstr(name, "strays")) {
        given->out.data[given->size] = 0;
    }
    return strstr(name, "faults") ? ILLEGAL_ADDRESS : 0;
}
