#include "compiler/emit/module.h"

#include "compiler/emit/entry.h"
#include "compiler/emit/kernel.h"
#include "compiler/emit/support.h"

// clang-format off
static const char BREAKPOINT_MACRO[] =
    "// Map wp.breakpoint() to a device brkpt at the call site so cuda-gdb attributes the stop to the generated .cu line\n"
    "#if defined(__CUDACC__) && !defined(_MSC_VER)\n"
    "#define __debugbreak() __brkpt()\n"
    "#endif\n"
    "\n";

static const char CAST_MACROS[] =
    "// avoid namespacing of float type for casting to float type, this is to avoid wp::float(x), which is not valid in C++\n"
    "#define float(x) cast_float(x)\n"
    "#define adj_float(x, adj_x, adj_ret) adj_cast_float(x, adj_x, adj_ret)\n"
    "\n"
    "#define int(x) cast_int(x)\n"
    "#define adj_int(x, adj_x, adj_ret) adj_cast_int(x, adj_x, adj_ret)\n"
    "\n";

static const Str THREAD_MACROS = STR_INIT(
    "#define builtin_tid1d() wp::$1($0, dim)\n"
    "#define builtin_tid2d(x, y) wp::tid(x, y, $0, dim)\n"
    "#define builtin_tid3d(x, y, z) wp::tid(x, y, z, $0, dim)\n"
    "#define builtin_tid4d(x, y, z, w) wp::tid(x, y, z, w, $0, dim)\n"
    "\n"
    "#define builtin_block_dim() wp::block_dim()\n"
    "\n");

static const char CUDA_FEATURE_MACROS[] =
    "// CUDA Thread Block Cluster shape declaration. Expands to __cluster_dims__\n"
    "// only on devices that support clusters (compute capability 9.0+); otherwise\n"
    "// expands to nothing so the same source compiles cleanly for any target arch.\n"
    "#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 900)\n"
    "#define WP_CLUSTER_DIMS(x, y, z) __cluster_dims__(x, y, z)\n"
    "#else\n"
    "#define WP_CLUSTER_DIMS(x, y, z)\n"
    "#endif\n"
    "\n"
    "// Maximum registers per thread. __maxnreg__ was added in CUDA Toolkit 12.4;\n"
    "// older toolkits ignore the opt-in so the same source remains compilable.\n"
    "#if defined(__CUDACC_VER_MAJOR__) && (__CUDACC_VER_MAJOR__ > 12 || (__CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ >= 4))\n"
    "#define WP_MAXNREG(n) __maxnreg__(n)\n"
    "#else\n"
    "#define WP_MAXNREG(n)\n"
    "#endif\n"
    "\n"
    "// Allow PTXAS to spill registers into shared memory. CUDA Toolkit 13.0\n"
    "// introduced the pragma, which is unavailable in device-debug compilation.\n"
    "#if defined(__CUDACC_VER_MAJOR__) && (__CUDACC_VER_MAJOR__ >= 13) && !defined(_DEBUG)\n"
    "#define WP_ENABLE_SMEM_SPILLING() asm volatile(\".pragma \\\"enable_smem_spilling\\\";\");\n"
    "#else\n"
    "#define WP_ENABLE_SMEM_SPILLING()\n"
    "#endif\n"
    "\n";
// clang-format on

static void emit_header(const Emitter *emitter) {
    Buffer *out = emitter->out;
    bool is_cuda = emitter->device == DEVICE_CUDA;
    bool is_long = emitter->target->feature_macros;
    bool is_linear = !is_cuda && emitter->target->templated_cpu_kernels;
    buffer_printf(out, "\n#define WP_TILE_BLOCK_DIM %u\n",
                  is_cuda ? emitter->program->settings->block_dim : 1);
    EMIT_FILLED(emitter, "#define WP_NO_CRT\n#include \"builtin.h\"\n$0\n",
                is_long ? STR("#include \"deterministic.h\"\n") : STR(""));
    buffer_append_cstring(out, is_cuda ? BREAKPOINT_MACRO : "");
    buffer_append_cstring(out, is_long ? "" : CAST_MACROS);
    template_append(out, THREAD_MACROS,
                    WORDS(is_cuda ? STR("_idx") : STR("task_index"),
                          is_linear ? STR("linear_tid<wp_linear_tid>") : STR("tid")));
    if (is_long) {
        buffer_append_cstring(out, is_cuda ? CUDA_FEATURE_MACROS : "");
        EMIT(emitter, "\n");
        buffer_append_cstring(out, CAST_MACROS);
    }
}

static void emit_kernel_and_entries(const Emitter *emitter, const Instance *kernel) {
    Direction last = kernel->has_adjoint ? DIRECTION_BACKWARD : DIRECTION_FORWARD;
    bool is_cpu = emitter->device == DEVICE_CPU;
    if (is_cpu) {
        emit_entry_arguments(emitter, kernel);
    }
    for (Direction direction = DIRECTION_FORWARD; direction <= last; direction++) {
        EMIT(emitter, "\n\n");
        emit_kernel(emitter, kernel, direction);
        EMIT(emitter, "\n\n");
    }
    for (Direction direction = DIRECTION_FORWARD; is_cpu && direction <= last; direction++) {
        emit_entry(emitter, kernel, direction);
    }
}

static void remove_text(Buffer *out, size_t start, size_t length) {
    out->length -= length;
    memmove(out->data + start, out->data + start + length, out->length - start);
}

// Warp leaves its bfloat16 support out unless that word stands anywhere, even in a comment.
void emit_module(const Emitter *emitter) {
    Buffer *out = emitter->out;
    Str without_bfloat =
        emitter->target->feature_macros ? STR("#define WP_NO_BFLOAT16\n") : STR("");
    size_t start = out->length;
    buffer_append(out, without_bfloat);
    emit_header(emitter);
    emit_support(emitter);
    for (size_t i = 0; i < emitter->program->kernels.count; i++) {
        emit_kernel_and_entries(emitter, emitter->program->kernels.items[i]);
    }
    if (str_contains((Str){out->data + start, out->length - start}, STR("bfloat16"))) {
        remove_text(out, start, without_bfloat.length);
    }
}

// Without the newlines around it.
static void emit_trimmed_support(const Emitter *emitter) {
    Buffer *out = emitter->out;
    size_t start = out->length;
    Str newline = EMIT_TEXT(emitter, "\n");
    emit_support(emitter);
    if (out->length > start) {
        while (
            str_equal((Str){out->data + out->length - newline.length, newline.length}, newline)) {
            out->length -= newline.length;
        }
        if (str_starts_with(str_between(out->data + start, out->data + out->length), newline)) {
            // A template has no newline before it.
            bool starts_line =
                str_starts_with((Str){out->data + start, out->length - start}, newline);
            remove_text(out, start, starts_line ? newline.length : 0);
        }
    }
}

void emit_part(const Emitter *emitter, CodePart part) {
    if (part == CODE_SUPPORT) {
        emit_trimmed_support(emitter);
        return;
    }
    for (size_t i = 0; i < emitter->program->kernels.count; i++) {
        if (i > 0) {
            EMIT(emitter, "\n\n");
        }
        emit_kernel(emitter, emitter->program->kernels.items[i],
                    part == CODE_FORWARD ? DIRECTION_FORWARD : DIRECTION_BACKWARD);
    }
}
