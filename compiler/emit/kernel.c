#include "compiler/emit/kernel.h"

#include "compiler/emit/body.h"
#include "compiler/emit/tile.h"

Str emit_bounds_type(const Emitter *emitter, const Instance *kernel) {
    static const Str RANKED[] = {
        STR_INIT("wp::launch_bounds_t"), STR_INIT("wp::launch_bounds_t<1>"),
        STR_INIT("wp::launch_bounds_t<2>"), STR_INIT("wp::launch_bounds_t<3>"),
        STR_INIT("wp::launch_bounds_t<4>")};
    return RANKED[emitter->target->ranked_bounds ? kernel->launch_rank : 0];
}

static bool is_linear(Type type) {
    return type.dimensions == 1 && type_is_strided(type);
}

static bool has_tile(const Body *body) {
    const Value *value = body->values;
    while (value && !emit_is_tile(value->type)) {
        value = value->next;
    }
    return value != NULL;
}

bool emit_is_specialised(const Emitter *emitter, const Instance *kernel) {
    const Body *body = kernel->body;
    bool has_linear = false;
    bool has_others = false;
    for (size_t i = 0; i < body->parameters.count; i++) {
        Type type = body->parameters.items[i]->type;
        has_linear |= is_linear(type);
        has_others |= type_is_strided(type) && !is_linear(type);
    }
    return emitter->target->templated_cpu_kernels && kernel->launch_rank == 1 &&
           body->uses_single_index && has_linear &&
           (!has_others || body->has_long_loop || has_tile(body));
}

void emit_for_linear_arrays(const Emitter *emitter, const Instance *kernel, const Str *befores,
                            size_t count, Str after) {
    Values parameters = kernel->body->parameters;
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *array = parameters.items[i];
        for (size_t j = 0; j < count && is_linear(array->type); j++) {
            template_append(emitter->out, befores[j], &array->label);
            emit_type(emitter, type_element(array->type));
            buffer_append(emitter->out, after);
        }
    }
}

static inline void declare_parameters(const Emitter *emitter, Values parameters,
                                      bool are_adjoints) {
    Str prefix = are_adjoints ? STR(" adj_") : STR(" var_");
    Str separator = emit_separator(emitter);
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *parameter = parameters.items[i];
        Str type = spelling_cpp(emitter->program, emit_parameter_type(parameter, are_adjoints));
        char *pen = buffer_reserve(emitter->out, type.length + parameter->label.length + STR_WORD);
        pen = pen_write_padded(pen_write_padded(pen, separator, 8), type, STR_WORD);
        pen_end(emitter->out,
                pen_write_padded(pen_write_literal(pen, prefix), parameter->label, STR_WORD));
    }
}

static void emit_thread_index(const Emitter *emitter, Str reset) {
    EMIT(
        emitter,
        "    const size_t _idx = static_cast<size_t>(blockIdx.z * gridDim.y + blockIdx.y) * static_cast<size_t>(gridDim.x * blockDim.x) + static_cast<size_t>(blockIdx.x * blockDim.x + threadIdx.x);\n");
    EMIT(emitter, "    if (_idx >= dim.size) return;\n");
    EMIT_FILLED(emitter, "            // reset shared memory allocator\n    $0\n\n", reset);
}

static void emit_thread_loop(const Emitter *emitter, Str reset) {
    EMIT(
        emitter,
        "    for (size_t _idx = static_cast<size_t>(blockDim.x) * static_cast<size_t>(blockIdx.x) + static_cast<size_t>(threadIdx.x);\n");
    EMIT(emitter, "         _idx < dim.size;\n");
    EMIT(emitter,
         "         _idx += static_cast<size_t>(blockDim.x) * static_cast<size_t>(gridDim.x))\n");
    EMIT_FILLED(emitter, "    {\n            // reset shared memory allocator\n        $0\n\n",
                reset);
}

static void emit_cuda_body(const Emitter *emitter, const Instance *kernel, Direction direction) {
    bool has_tile_memory = emit_needs_shared_memory(emitter, kernel, direction);
    Str reset = has_tile_memory ? STR("wp::tile_shared_storage_t::init();") : STR("");
    if (kernel->function->options.spills_to_shared_memory && !has_tile_memory) {
        EMIT(emitter, "    WP_ENABLE_SMEM_SPILLING();\n");
    }
    EMIT_FILLED(emitter, "    $0\n\n",
                has_tile_memory ? STR("wp::tile_shared_storage_t tile_mem;") : STR(""));
    if (emit_has_thread_loop(emitter, kernel)) {
        emit_thread_loop(emitter, reset);
        emit_body(emitter, kernel, direction);
        EMIT(emitter, "    }\n");
    } else {
        emit_thread_index(emitter, reset);
        emit_body(emitter, kernel, direction);
    }
}

static void emit_cuda_kernel(const Emitter *emitter, const Instance *kernel, Direction direction) {
    const KernelOptions *options = &kernel->function->options;
    EMIT(emitter, "extern \"C\" ");
    if (options->launch_bounds.length > 0) {
        EMIT_FILLED(emitter, "__launch_bounds__($0) ", options->launch_bounds);
    }
    if (options->cluster_size.length > 0 && !str_is(options->cluster_size, "1")) {
        EMIT_FILLED(emitter, "WP_CLUSTER_DIMS($0, 1, 1) ", options->cluster_size);
    }
    EMIT(emitter, "__global__ void ");
    if (options->max_registers.length > 0) {
        EMIT_FILLED(emitter, "WP_MAXNREG($0) ", options->max_registers);
    }
    EMIT_FILLED(emitter, "$0_cuda_kernel_$1(\n    $2 dim", kernel->symbol,
                direction_name(direction), emit_bounds_type(emitter, kernel));
    declare_parameters(emitter, kernel->body->parameters, false);
    if (direction == DIRECTION_BACKWARD) {
        declare_parameters(emitter, kernel->body->parameters, true);
    }
    EMIT(emitter, ")\n{\n");
    emit_cuda_body(emitter, kernel, direction);
    EMIT(emitter, "}");
}

static void emit_contiguous_setup(const Emitter *emitter, const Instance *kernel,
                                  Direction direction) {
    static const Str STRIDES[] = {
        STR_INIT("        wp_contiguous_args.$0.strides[0] = sizeof("),
        STR_INIT("        wp_contiguous_adj_args.$0.strides[0] = sizeof(")};
    const Str *kinds = WORDS(STR("args"), STR("adj_args"));
    size_t count = direction == DIRECTION_BACKWARD ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        EMIT_FILLED(emitter, "    wp_args_$0 wp_contiguous_$1;\n", kernel->symbol, kinds[i]);
    }
    EMIT(emitter, "    if constexpr (wp_linear_contiguous)\n    {\n");
    for (size_t i = 0; i < count; i++) {
        EMIT_FILLED(emitter, "        wp_contiguous_$0 = *_wp_$0;\n", kinds[i]);
    }
    emit_for_linear_arrays(emitter, kernel, STRIDES, count, EMIT_TEXT(emitter, ");\n"));
    for (size_t i = 0; i < count; i++) {
        EMIT_FILLED(emitter, "        _wp_$0 = &wp_contiguous_$0;\n", kinds[i]);
    }
    EMIT(emitter, "    }");
}

static void emit_cpu_kernel(const Emitter *emitter, const Instance *kernel, Direction direction) {
    bool is_template = emitter->target->templated_cpu_kernels;
    if (is_template) {
        EMIT(emitter, "template <bool wp_linear_contiguous>\nstatic ");
    }
    EMIT_FILLED(
        emitter,
        "void $0_cpu_kernel_$1(\n    $2 dim,\n    size_t task_index,\n    wp_args_$0 *_wp_args",
        kernel->symbol, direction_name(direction), emit_bounds_type(emitter, kernel));
    if (direction == DIRECTION_BACKWARD) {
        EMIT_FILLED(emitter, ",\n    wp_args_$0 *_wp_adj_args", kernel->symbol);
    }
    EMIT(emitter, ")\n{\n");
    if (is_template) {
        EMIT(emitter, "    static constexpr bool wp_linear_tid = wp_linear_contiguous;\n");
        if (emit_is_specialised(emitter, kernel)) {
            emit_contiguous_setup(emitter, kernel, direction);
        }
        EMIT(emitter, "\n");
    }
    emit_body(emitter, kernel, direction);
    EMIT(emitter, "}");
}

void emit_kernel(const Emitter *emitter, const Instance *kernel, Direction direction) {
    if (emitter->device == DEVICE_CUDA) {
        emit_cuda_kernel(emitter, kernel, direction);
    } else {
        emit_cpu_kernel(emitter, kernel, direction);
    }
}
