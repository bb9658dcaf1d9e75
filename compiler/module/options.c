#include "compiler/module/options.h"

#include "compiler/module/library.h"
#include "compiler/module/refusal.h"

enum { DEFAULT_MAX_UNROLL = 16, LARGEST_MAX_UNROLL = 1 << 20 };

// A module copies these from wp.config when it is made. It reads the others when it is built.
static const char COPIED[] = " max_unroll enable_backward lineinfo deterministic ";

// These are read where they matter, or change nothing in the generated text.
static const char ACCEPTED[] =
    " enable_backward max_unroll default_grid_stride strip_hash enable_mathdx_gemm "
    "enable_mathdx_solver enable_mathdx_fft quiet verbose verbose_warnings log_level "
    "print_launches verify_cuda verify_fp cache_kernels kernel_cache_dir cuda_output fast_math "
    "fuse_fp ptx_target_arch optimization_level block_dim compile_time_trace cpu_compiler_flags "
    "cuda_arch_suffix enable_graph_capture_module_load_by_default enable_mempools_at_init "
    "track_memory use_precompiled_headers load_module_max_workers deterministic_max_records "
    "launch_array_access_mode ";

// These are accepted while they are off.
static const char OFF_BY_DEFAULT[] = " lineinfo deterministic verify_autograd_array_access "
                                     "enable_vector_component_overwrites llvm_cuda ";

const Object *unit_options(Program *program, Unit *unit) {
    return unit->options ? unit->options
                         : (unit->options = object_dictionary(program, (Objects){0}));
}

Unit *unit_create(Program *program) {
    Unit *unit = ARENA_NEW(program->arena, Unit);
    const NameMap *config = &program->config.bindings;
    for (size_t i = 0; i < config->capacity; i++) {
        const NameEntry *entry = &config->slots[i];
        if (entry->name && entry->object && str_is_listed(entry->name->text, COPIED)) {
            Objects *options = unit_options(program, unit)->items;
            objects_add(options, program, object_string(program, entry->name->text));
            objects_add(options, program, entry->object);
        }
    }
    return unit;
}

Unit *unit_named(Program *program, Str name) {
    NameEntry *entry = name_map_enter(&program->units, program->arena, program_name(program, name));
    return entry->pointer ? entry->pointer : (entry->pointer = unit_create(program));
}

const Object *unit_option(Program *program, const Unit *unit, const char *name) {
    const Object *value = unit->options ? object_at_key(unit->options, name) : NULL;
    if (value && value->kind != OBJECT_NONE) {
        return value;
    }
    return program->config.bindings.count == 0 || str_is_listed(str_from(name), COPIED)
               ? NULL
               : environment_own(&program->config, program_name(program, str_from(name)));
}

static _Noreturn void refuse_option(Program *program, const Node *where, Str name) {
    refuse_unsupported(program, where, "the option '%.*s', as it is set for this kernel",
                       STR_ARGS(name));
}

static void check_option(Program *program, const Node *where, Str name, const Object *value) {
    bool is_off = object_is_number(value) && !number_is_true(value->constant.number);
    bool is_release =
        str_is(name, "mode") && (value->kind == OBJECT_NONE ||
                                 (value->kind == OBJECT_STRING && str_is(value->text, "release")));
    if (str_is(name, "deterministic_max_records") && !object_is_int(value, 0, INT32_MAX)) {
        refuse_option(program, where, name);
    }
    if (!str_is_listed(name, ACCEPTED) && !(is_off && str_is_listed(name, OFF_BY_DEFAULT)) &&
        !is_release) {
        refuse_option(program, where, name);
    }
}

static void check_options(Program *program, const Unit *unit, const Node *where) {
    if (unit->options && unit->options->kind != OBJECT_DICTIONARY) {
        refuse_unsupported(program, where, "module options that depend on host code");
    }
    for (size_t i = 0; unit->options && i < unit->options->items->count; i += 2) {
        const Object *const *pair = &unit->options->items->items[i];
        check_option(program, where, pair[0]->kind == OBJECT_STRING ? pair[0]->text : STR("?"),
                     pair[1]);
    }
    const NameMap *config = &program->config.bindings;
    for (size_t i = 0; i < config->capacity; i++) {
        const NameEntry *entry = &config->slots[i];
        if (entry->name && entry->object && !str_is_listed(entry->name->text, COPIED)) {
            check_option(program, where, entry->name->text, entry->object);
        }
    }
}

static bool read_switch(Program *program, const Unit *unit, const Node *where, const char *name,
                        bool otherwise) {
    const Object *value = unit_option(program, unit, name);
    if (value && !object_is_plain_number(value)) {
        refuse_option(program, where, str_from(name));
    }
    return value ? number_is_true(value->constant.number) : otherwise;
}

Options options_resolve(Program *program, const Unit *unit, const Node *where) {
    check_options(program, unit, where);
    const Object *max_unroll = unit_option(program, unit, "max_unroll");
    if (max_unroll && !object_is_int(max_unroll, 0, LARGEST_MAX_UNROLL)) {
        refuse_option(program, where, STR("max_unroll"));
    }
    return (Options){
        .backward = read_switch(program, unit, where, "enable_backward", program->backward),
        .grid_stride = !program->target->kernel_options ||
                       read_switch(program, unit, where, "default_grid_stride", true),
        .strips_hash = read_switch(program, unit, where, "strip_hash", false),
        .max_unroll = max_unroll ? max_unroll->constant.number.magnitude : DEFAULT_MAX_UNROLL,
    };
}
