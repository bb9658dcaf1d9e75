// Makes a run on the GPU, through the driver's library, which is loaded only when it is needed.
#include "runner/host/host.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

// A write this near an array is noticed.
enum { MARGIN_BYTES = 4096, MARGIN_BYTE = 0xff };

typedef uint64_t Address;

// Each returns 0, or the code of an error.
struct Gpu {
    int (*initialise)(unsigned flags);
    int (*get_device)(int *device, int ordinal);
    int (*retain_context)(void **context, int device);
    int (*set_context)(void *context);
    int (*load_module)(void **module, const char *path);
    int (*get_function)(void **function, void *module, const char *name);
    int (*allocate)(Address *address, size_t size);
    int (*release)(Address address);
    int (*fill)(Address address, unsigned char byte, size_t size);
    int (*upload)(Address to, const void *from, size_t size);
    int (*download)(void *to, Address from, size_t size);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **parameters, uintptr_t *extra);
    int (*synchronise)(void);
    int (*describe)(int error, const char **text);
    void *module;
};

static const struct {
    const char *name;
    size_t offset;
} FUNCTIONS[] = {
    {"cuInit", offsetof(Gpu, initialise)},
    {"cuDeviceGet", offsetof(Gpu, get_device)},
    {"cuDevicePrimaryCtxRetain", offsetof(Gpu, retain_context)},
    {"cuCtxSetCurrent", offsetof(Gpu, set_context)},
    {"cuModuleLoad", offsetof(Gpu, load_module)},
    {"cuModuleGetFunction", offsetof(Gpu, get_function)},
    {"cuMemAlloc_v2", offsetof(Gpu, allocate)},
    {"cuMemFree_v2", offsetof(Gpu, release)},
    {"cuMemsetD8_v2", offsetof(Gpu, fill)},
    {"cuMemcpyHtoD_v2", offsetof(Gpu, upload)},
    {"cuMemcpyDtoH_v2", offsetof(Gpu, download)},
    {"cuLaunchKernel", offsetof(Gpu, launch)},
    {"cuCtxSynchronize", offsetof(Gpu, synchronise)},
    {"cuGetErrorString", offsetof(Gpu, describe)},
};

static void check(const Gpu *gpu, int error, HostEnd end) {
    if (error != 0) {
        const char *text = NULL;
        gpu->describe(error, &text);
        report_end(end, "CUDA says: %s", text ? text : "unknown error");
    }
}

static Gpu *load_driver(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    char *gpu = memory_map(sizeof(Gpu), PROT_READ | PROT_WRITE);
    for (size_t i = 0; i < sizeof(FUNCTIONS) / sizeof(FUNCTIONS[0]); i++) {
        void *function = driver ? dlsym(driver, FUNCTIONS[i].name) : NULL;
        if (!function) {
            report_end(HOST_BROKEN, "NVIDIA's driver cannot be loaded: %s", dlerror());
        }
        memcpy(gpu + FUNCTIONS[i].offset, (void *)&function, sizeof(function));
    }
    return (void *)gpu;
}

Gpu *gpu_open(void) {
    Gpu *gpu = load_driver();
    int device = 0;
    void *context = NULL;
    check(gpu, gpu->initialise(0), HOST_BROKEN);
    check(gpu, gpu->get_device(&device, 0), HOST_BROKEN);
    check(gpu, gpu->retain_context(&context, device), HOST_BROKEN);
    check(gpu, gpu->set_context(context), HOST_BROKEN);
    return gpu;
}

// Any other failure is the driver's: it may be too old for what nvcc wrote.
void gpu_load(Gpu *gpu, const char *ptx_path) {
    enum { INVALID_PTX = 218 };
    int error = gpu->load_module(&gpu->module, ptx_path);
    check(gpu, error, error == INVALID_PTX ? HOST_NOT_LOADED : HOST_BROKEN);
}

static Address upload(const Gpu *gpu, Span array) {
    Address start = 0;
    size_t size = MARGIN_BYTES + array.size + MARGIN_BYTES;
    check(gpu, gpu->allocate(&start, size), HOST_BROKEN);
    check(gpu, gpu->fill(start, MARGIN_BYTE, size), HOST_BROKEN);
    check(gpu, gpu->upload(start + MARGIN_BYTES, array.bytes, array.size), HOST_BROKEN);
    return start + MARGIN_BYTES;
}

static void check_margin(const Gpu *gpu, Address address, size_t array, int64_t offset) {
    unsigned char margin[MARGIN_BYTES];
    check(gpu, gpu->download(margin, address + (Address)offset, sizeof(margin)), HOST_CRASHED);
    for (int i = 0; i < MARGIN_BYTES; i++) {
        if (margin[i] != MARGIN_BYTE) {
            report_end_at(HOST_STRAY_WRITE, (int64_t)array, offset + i);
        }
    }
}

static void launch(const Gpu *gpu, const Run *run) {
    enum { END, BUFFER_POINTER, BUFFER_SIZE };
    const HostLaunch *header = run->launches;
    size_t size = run->header->parameter_bytes;
    uintptr_t extra[] = {BUFFER_POINTER, (uintptr_t)run->parameters, BUFFER_SIZE, (uintptr_t)&size,
                         END};
    void *function = NULL;
    check(gpu, gpu->get_function(&function, gpu->module, header->entry), HOST_NOT_LOADED);
    check(
        gpu,
        gpu->launch(function, header->blocks, 1, 1, header->block_size, 1, 1, 0, NULL, NULL, extra),
        HOST_CRASHED);
}

void gpu_run(Gpu *gpu, const Run *run, Entry *launcher) {
    size_t count = run->header->array_count;
    Address *addresses = memory_map((count + 1) * sizeof(Address), PROT_READ | PROT_WRITE);
    for (size_t i = 0; i < count; i++) {
        addresses[i] = upload(gpu, run->arrays[i]);
    }
    for (size_t i = 0; i < run->header->pointer_count; i++) {
        HostPointer pointer = run->pointers[i];
        memcpy(run->parameters + pointer.offset, &addresses[pointer.array], sizeof(Address));
    }
    if (launcher) {
        launcher(run->parameters, 0);
    } else {
        launch(gpu, run);
    }
    check(gpu, gpu->synchronise(), HOST_CRASHED);
    for (size_t i = 0; i < count; i++) {
        Span array = run->arrays[i];
        check_margin(gpu, addresses[i], i, -MARGIN_BYTES);
        check_margin(gpu, addresses[i], i, (int64_t)array.size);
        check(gpu, gpu->download(array.bytes, addresses[i], array.size), HOST_CRASHED);
        check(gpu, gpu->release(addresses[i] - MARGIN_BYTES), HOST_BROKEN);
    }
}
