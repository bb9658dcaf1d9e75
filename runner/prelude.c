#include "runner/prelude.h"

#include "compiler/plain/header.h"
#include "runner/embedded.h"
#include "runner/workshop.h"

#include <errno.h>
#include <unistd.h>

// The prelude declares what these would, so code that includes one gets an empty file. Warp's text
// is compiled without the C library, since Warp's headers declare their own.
static const char *const CUDA_HEADERS[] = {
    "cuda.h",         "cuda_runtime.h",     "cuda_runtime_api.h", "device_launch_parameters.h",
    "vector_types.h", "device_functions.h", "math_constants.h",   NULL,
};
static const char *const C_HEADERS[] = {
    "assert.h", "cassert", "float.h",  "cfloat",  "limits.h", "climits",
    "math.h",   "cmath",   "stddef.h", "cstddef", "stdint.h", "cstdint",
    "stdio.h",  "cstdio",  "stdlib.h", "cstdlib", NULL,
};

// nvcc brings the C library and CUDA's types, which Warp's headers would declare again after the
// first lines of a module. With these settings they leave out tiles, unless asked.
static const char WARP_FOR_NVCC[] = "#include \"crt.h\"\n"
                                    "#define WP_TILE_BLOCK_DIM 256\n"
                                    "#define WP_ENABLE_CUDA 1\n"
                                    "#define WP_ENABLE_MATHDX 0\n"
                                    "#include \"builtin.h\"\n"
                                    "#include \"tile.h\"\n";

static bool write_file(const char *folder, const char *name, const char *text, Error *error) {
    return workshop_write(path_join(folder, name).text, str_from(text), error);
}

static bool write_empty(const char *folder, const char *const *names, Error *error) {
    while (*names && write_file(folder, *names, "", error)) {
        names++;
    }
    return *names == NULL;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

Str prelude_text(const char *name) {
    const char *next = RUNNER_PRELUDES;
    while (*next && strcmp(next, name) != 0) {
        next = after(after(next));
    }
    return str_from(*next ? after(next) : "");
}

static bool write_stand_ins(const char *folder, Error *error) {
    const char *name = RUNNER_PRELUDES;
    while (*name && write_file(folder, name, after(name), error)) {
        name = after(after(name));
    }
    return *name == '\0';
}

// A header looks for others beside itself first, so through these links Warp's find our tile.h.
// Tile queries of meshes would bring the real one in too early, and no launch has a mesh.
static bool intercept_tiles(const char *folder, const char *warp_headers, Error *error) {
    for (const char *const *name = (const char *[]){"builtin.h", "bvh.h", "mesh.h", NULL}; *name;
         name++) {
        Path link = path_join(folder, *name);
        if (symlink(path_join(warp_headers, *name).text, link.text) != 0 && errno != EEXIST) {
            return error_from_errno(error, "cannot create %s", link.text);
        }
    }
    return write_empty(folder, (const char *[]){"tile_bvh.h", "tile_mesh.h", NULL}, error) &&
           write_file(folder, "tile.h", "#include \"tile.hpp\"\n", error) &&
           write_file(folder, "deterministic.h",
                      "#undef __CUDA_ARCH__\n#include_next <deterministic.h>\n", error);
}

static bool write_headers(const char *folder, Convention convention, const char *warp_headers,
                          Error *error) {
    if (convention.is_plain) {
        return write_empty(folder, CUDA_HEADERS, error) &&
               write_file(folder, "cuda_fp16.h", "#include \"half.hpp\"\n", error);
    }
    return write_empty(folder, C_HEADERS, error) &&
           (convention.device == DEVICE_CPU || (write_empty(folder, CUDA_HEADERS, error) &&
                                                intercept_tiles(folder, warp_headers, error)));
}

// A module without kernels is nothing but the header that Warp gives each.
static void append_module_header(Buffer *out, Convention convention) {
    Compiler *compiler = compiler_create(convention.target);
    SourceFile file = {.name = COMPILER_RECORD_FILE, .text = STR(COMPILER_RECORD_PRELUDE)};
    Diagnostic diagnostic;
    if (compiler_build(compiler, file, false, &diagnostic)) {
        compiler_emit_module(compiler, convention.device, out);
    }
    compiler_destroy(compiler);
}

static void append_prelude(Buffer *out, Convention convention, bool for_gpu) {
    if (convention.is_plain) {
        buffer_append_cstring(out, for_gpu ? "" : "#include \"plain.hpp\"\n");
        return;
    }
    buffer_append_cstring(out, for_gpu ? WARP_FOR_NVCC : "");
    append_module_header(out, convention);
    buffer_append_cstring(out, for_gpu ? "" : "#include \"libm.hpp\"\n#include \"entry.hpp\"\n");
}

bool prelude_write(const char *folder, Convention convention, const char *warp_headers,
                   bool for_gpu, Error *error) {
    Buffer text = {0};
    append_prelude(&text, convention, for_gpu);
    bool written = write_file(folder, PRELUDE_FILE, buffer_cstring(&text), error) &&
                   write_file(folder, PLAIN_HEADER_NAME, PLAIN_HEADER, error) &&
                   (for_gpu || (write_stand_ins(folder, error) &&
                                write_headers(folder, convention, warp_headers, error)));
    buffer_free(&text);
    return written;
}
