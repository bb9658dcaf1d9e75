#include "runner/prelude.h"

#include "common/memory.h"
#include "runner/embedded.h"
#include "runner/workshop.h"

// The prelude declares what these would, so an answer that includes one gets an empty file.
static const char *const STANDARD_HEADERS[] = {
    "cuda.h",   "cuda_runtime.h", "device_launch_parameters.h",
    "assert.h", "cassert",        "float.h",
    "cfloat",   "limits.h",       "climits",
    "math.h",   "cmath",          "stddef.h",
    "cstddef",  "stdint.h",       "cstdint",
    "stdio.h",  "cstdio",         "stdlib.h",
    "cstdlib",
};

// A module without kernels is nothing but that header.
static void append_module_header(Buffer *out, const Target *target, Device device) {
    Compiler *compiler = compiler_create(target);
    SourceFile file = {.name = COMPILER_RECORD_FILE, .text = STR(COMPILER_RECORD_PRELUDE)};
    Diagnostic diagnostic;
    if (compiler_build(compiler, file, false, &diagnostic)) {
        compiler_emit_module(compiler, device, out);
    }
    compiler_destroy(compiler);
}

static void append_for_host(Buffer *out, const Target *target, Device device) {
    BUFFER_LITERAL(out, "#define printf farm_printf\n");
    append_module_header(out, target, device);
    buffer_append_cstring(out, RUNNER_MATH);
    buffer_append_cstring(out, device == DEVICE_CUDA ? RUNNER_CUDA : "");
    buffer_append_cstring(out, device == DEVICE_CUDA ? RUNNER_INTRINSICS : "");
    buffer_append_cstring(out, RUNNER_ENTRY);
}

// nvcc brings the C library, which Warp's header would declare again if it came first.
static void append_for_gpu(Buffer *out, const Target *target) {
    BUFFER_LITERAL(out, "#include \"builtin.h\"\n");
    append_module_header(out, target, DEVICE_CUDA);
}

bool prelude_write(const char *folder, const Target *target, Device device, bool for_gpu,
                   Error *error) {
    Buffer text = {0};
    if (for_gpu) {
        append_for_gpu(&text, target);
    } else {
        append_for_host(&text, target, device);
    }
    bool written = workshop_write(path_join(folder, PRELUDE_FILE).text, buffer_text(&text), error);
    buffer_free(&text);
    for (size_t i = 0; written && !for_gpu && i < COUNT_OF(STANDARD_HEADERS); i++) {
        written = workshop_write(path_join(folder, STANDARD_HEADERS[i]).text, STR(""), error);
    }
    return written;
}
