// What a launcher asks of CUDA's runtime. runner/prelude/runtime.hpp has the other half.
#include "runner/host/host.h"

#include <string.h>

enum { MOST_BLOCK_DEPTH = 64, MOST_GRID_HEIGHT = 65535, MOST_PARAMETER_BYTES = 4096 };

// Enough to read a count or a few partial sums, and too little to do the work on the host.
enum { MOST_DOWNLOADED_BYTES = 256 };

static struct {
    const Run *run;
    size_t downloaded;
} self;

HOST_EXPORT void farm_start_kernel(const Dimensions *grid, const Dimensions *block,
                                   size_t shared_bytes, Entry *thread, const void *closure,
                                   size_t closure_bytes);
HOST_EXPORT void *farm_allocate(size_t size);
HOST_EXPORT void farm_release(void *memory);
HOST_EXPORT void farm_copy(void *to, const void *from, size_t size);
HOST_EXPORT void farm_fill(void *to, int byte, size_t size);

void runtime_run(const Run *run, Entry *launcher) {
    self.run = run;
    self.downloaded = 0;
    memory_open(false);
    launcher(run->parameters, 0);
    memory_open(true);
}

static void require_host_code(void) {
    if (!self.run || threads_are_running()) {
        report_end(HOST_CRASHED, "it calls CUDA's runtime from outside the launcher");
    }
}

static double volume(Dimensions size) {
    return (double)size.x * size.y * size.z;
}

static void check_limits(Dimensions grid, Dimensions block) {
    if (volume(block) < 1 || volume(block) > HOST_MAX_BLOCK || block.z > MOST_BLOCK_DEPTH) {
        report_end(HOST_CRASHED, "CUDA refuses a block of %u x %u x %u threads", block.x, block.y,
                   block.z);
    }
    if (volume(grid) < 1 || grid.x > INT32_MAX || grid.y > MOST_GRID_HEIGHT ||
        grid.z > MOST_GRID_HEIGHT) {
        report_end(HOST_CRASHED, "CUDA refuses a grid of %u x %u x %u blocks", grid.x, grid.y,
                   grid.z);
    }
}

// The parameters are copied, since a kernel cannot reach the launcher's stack.
void farm_start_kernel(const Dimensions *grid, const Dimensions *block, size_t shared_bytes,
                       Entry *thread, const void *closure, size_t closure_bytes) {
    static _Alignas(64) char parameters[MOST_PARAMETER_BYTES + 64];
    require_host_code();
    check_limits(*grid, *block);
    if (closure_bytes > sizeof(parameters)) {
        report_end(HOST_CRASHED, "a kernel's parameters take more than 4 KiB");
    }
    memory_set_dynamic_shared(shared_bytes);
    memory_open(true);
    threads_launch(&(Grid){.blocks = *grid,
                           .threads = *block,
                           .tasks = UINT64_MAX,
                           .last_to_first = self.run->header->last_to_first,
                           .entry = thread,
                           .parameters = memcpy(parameters, closure, closure_bytes)});
    memory_open(false);
}

void *farm_allocate(size_t size) {
    require_host_code();
    return memory_add_temporary(size);
}

void farm_release(void *memory) {
    require_host_code();
    if (memory && !memory_drop_temporary(memory)) {
        report_end(HOST_CRASHED, "it frees memory that it did not allocate");
    }
}

void farm_copy(void *to, const void *from, size_t size) {
    require_host_code();
    bool writes_device = memory_check_device(to, size, true);
    if (memory_check_device(from, size, false) && !writes_device) {
        self.downloaded += size;
    }
    if (self.downloaded > MOST_DOWNLOADED_BYTES) {
        report_end(HOST_WRONG, "it copies more than %d bytes to the host: kernels must do the work",
                   MOST_DOWNLOADED_BYTES);
    }
    memory_open(true);
    memmove(to, from, size);
    memory_open(false);
}

void farm_fill(void *to, int byte, size_t size) {
    require_host_code();
    if (!memory_check_device(to, size, true) && size > 0) {
        report_end(HOST_CRASHED, "cudaMemset is given host memory");
    }
    memory_open(true);
    memset(to, byte, size);
    memory_open(false);
}
