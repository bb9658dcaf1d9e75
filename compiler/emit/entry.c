#include "compiler/emit/entry.h"

#include "compiler/emit/kernel.h"

// In these texts $0 is the kernel, $1 the direction and $2 the type of its bounds. Going backward,
// $3 declares the adjoint arguments and $4 passes them on.
// clang-format off
#define PARAMETERS(bounds) "(\n    $2 " bounds ",\n    wp_args_$0 *_wp_args$3)\n{\n"

#define TILE_MEMORY \
    "    wp::tile_shared_storage_t tile_mem;\n" \
    "#if defined(WP_ENABLE_TILES_IN_STACK_MEMORY)\n" \
    "    wp::shared_tile_storage = &tile_mem;\n" \
    "#endif\n" \
    "\n"

static const Str PLAIN_ENTRY = STR_INIT(
    "WP_API void $0_cpu_$1" PARAMETERS("dim")
    TILE_MEMORY
    "    for (size_t task_index = 0; task_index < dim.size; ++task_index)\n"
    "    {\n"
    "        $0_cpu_kernel_$1(dim, task_index, _wp_args$4);\n"
    "    }\n"
    "}\n");

#define TASKS(prologue, remark, break_line, arguments) \
    "template <bool wp_linear_contiguous>\n" \
    "static WP_FORCEINLINE void $0_cpu_$1_tasks" PARAMETERS("*dim") \
    prologue \
    "    if constexpr (wp_linear_contiguous)\n" \
    "    {\n" \
    remark \
    "        for (int task_index = 0; task_index < (int)bounds.size; ++task_index)\n" \
    "        {\n" \
    "            $0_cpu_kernel_$1<wp_linear_contiguous>(" break_line "bounds, (size_t)task_index, " arguments ");\n" \
    "        }\n" \
    "    }\n" \
    "    else\n" \
    "    {\n" \
    "        for (size_t task_index = 0; task_index < bounds.size; ++task_index)\n" \
    "        {\n" \
    "            $0_cpu_kernel_$1<wp_linear_contiguous>(" break_line "bounds, task_index, " arguments ");\n" \
    "        }\n" \
    "    }\n" \
    "}\n" \
    "\n" \
    "static WP_FORCEINLINE void $0_cpu_$1_dispatch" PARAMETERS("*dim") \
    TILE_MEMORY

static const Str TASK_LOOPS[] = {
    [DIRECTION_FORWARD] = STR_INIT(TASKS(
        "    // Private launch state cannot alias stores through kernel array arguments.\n"
        "    const auto bounds = *dim;\n"
        "    auto args = *_wp_args;\n",
        "        // A signed counter keeps array addresses affine after wp.tid() casts to int.\n",
        "", "&args")),
    [DIRECTION_BACKWARD] = STR_INIT(TASKS(
        "    // Hoist both primal and adjoint descriptors out of the task loop.\n"
        "    const auto bounds = *dim;\n"
        "    auto args = *_wp_args;\n"
        "    auto adj_args = *_wp_adj_args;\n",
        "", "\n                ", "&args, &adj_args")),
};

static const Str DISPATCHING_ENTRY = STR_INIT(
    "WP_API void $0_cpu_$1" PARAMETERS("*dim")
    "    $0_cpu_$1_dispatch(dim, _wp_args$4);\n"
    "}\n");
// clang-format on

void emit_entry_arguments(const Emitter *emitter, const Instance *kernel) {
    Values parameters = kernel->body->parameters;
    EMIT_FILLED(emitter, "struct wp_args_$0 {\n", kernel->symbol);
    for (size_t i = 0; i < parameters.count; i++) {
        EMIT(emitter, "    ");
        emit_type(emitter, parameters.items[i]->type);
        EMIT_FILLED(emitter, " $0;\n", parameters.items[i]->label);
    }
    EMIT(emitter, "};\n");
}

static void emit_dispatch(const Emitter *emitter, const Instance *kernel, Direction direction,
                          const Str *words) {
    static const Str TESTS[] = {STR_INIT("(_wp_args->$0.strides[0] == (int)sizeof("),
                                STR_INIT("(_wp_adj_args->$0.strides[0] == (int)sizeof(")};
    Buffer *out = emitter->out;
    template_append(out, TASK_LOOPS[direction], words);
    if (emit_is_specialised(emitter, kernel)) {
        EMIT(
            emitter,
            "    const bool wp_linear_contiguous = dim->coord_mult == 1 && dim->size <= 0x7fffffff\n        && (");
        emit_for_linear_arrays(emitter, kernel, TESTS, direction == DIRECTION_BACKWARD ? 2 : 1,
                               STR(")) & "));
        out->length -= STR(" & ").length;
        template_append(
            out,
            STR(");\n    if (wp_linear_contiguous)\n        $0_cpu_$1_tasks<true>(dim, _wp_args$4);\n    else\n    "),
            words);
    }
    template_append(out, STR("    $0_cpu_$1_tasks<false>(dim, _wp_args$4);\n}\n\n"), words);
}

void emit_entry(const Emitter *emitter, const Instance *kernel, Direction direction) {
    bool is_backward = direction == DIRECTION_BACKWARD;
    bool dispatches = emitter->target->templated_cpu_kernels;
    Buffer *adjoints = emitter->program->scratch;
    buffer_clear(adjoints);
    template_append(adjoints, is_backward ? STR(",\n    wp_args_$0 *_wp_adj_args") : STR(""),
                    &kernel->symbol);
    const Str *words =
        WORDS(kernel->symbol, direction_name(direction), emit_bounds_type(emitter, kernel),
              arena_copy(emitter->program->arena, buffer_text(adjoints)),
              is_backward ? STR(", _wp_adj_args") : STR(""));
    EMIT(emitter, "\n\n");
    if (dispatches) {
        emit_dispatch(emitter, kernel, direction, words);
    }
    EMIT_FILLED(emitter, "extern \"C\" {\n\n$0",
                is_backward ? STR("") : STR("// Python CPU entry points\n"));
    template_append(emitter->out, dispatches ? DISPATCHING_ENTRY : PLAIN_ENTRY, words);
    EMIT(emitter, "\n} // extern C\n\n");
}
