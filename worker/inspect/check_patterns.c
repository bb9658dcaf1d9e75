#include "worker/inspect/check.h"

#include "common/text.h"

enum { MAX_PATTERNS = 7 };

static const char *const REQUIRED_PATTERNS[RECORD_DEVICES][MAX_PATTERNS] = {
    [DEVICE_CUDA] = {"_cuda_kernel_forward(", "wp::launch_bounds_t", "blockDim.x", "blockIdx.x",
                     "threadIdx.x", "gridDim.x"},
    [DEVICE_CPU] = {"_cpu_kernel_forward(", "wp::launch_bounds_t", "task_index"},
};

static bool require_pattern(Visit *visit, Device device, Str pattern) {
    if (!str_contains(visit->record->code[device][CODE_FORWARD], pattern)) {
        error_set(&visit->reason, "the %s kernel lacks `%.*s`",
                  device == DEVICE_CUDA ? "CUDA" : "CPU", STR_ARGS(text_trim(pattern)));
        return visit_fail(visit, PROBLEM_PATTERN);
    }
    return true;
}

bool check_patterns(Visit *visit) {
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        if (!record_has(visit->record, device, CODE_FORWARD)) {
            continue;
        }
        // Older data cut kernels out of their files from `void` on.
        if (device == DEVICE_CUDA && visit->request->is_dataset &&
            !(require_pattern(visit, device, STR("extern \"C\" ")) &&
              require_pattern(visit, device, STR(" __global__ ")))) {
            return false;
        }
        for (const char *const *pattern = REQUIRED_PATTERNS[device]; *pattern; pattern++) {
            if (!require_pattern(visit, device, str_from(*pattern))) {
                return false;
            }
        }
    }
    return true;
}
