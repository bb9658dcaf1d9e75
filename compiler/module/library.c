#include "compiler/module/library.h"

#include "common/memory.h"
#include "compiler/host/decorators.h"
#include "compiler/host/import.h"
#include "compiler/host/numpy.h"
#include "compiler/host/standard.h"
#include "compiler/host/warp_types.h"
#include "language/generic.h"
#include "language/native.h"

#include <math.h>

typedef struct {
    const char *names; // separated and surrounded by spaces
    Object object;
} Entry;

#define HELPER(which, function)                                                                    \
    { .kind = OBJECT_HELPER, .helper = HELPER_##which, .run = (function) }
#define TYPE_FACTORY(which) HELPER(which, warp_make_type)
#define HOST_DATA HELPER(OTHER, warp_make_host_data)
#define MATH(caller, function)                                                                     \
    { .kind = OBJECT_HELPER, .run = (caller), .compute = (function) }
#define LIBRARY(which)                                                                             \
    { .kind = OBJECT_LIBRARY, .library = LIBRARY_##which }
#define UNSUPPORTED(what)                                                                          \
    { .kind = OBJECT_UNSUPPORTED, .feature = (what) }
#define NUMPY_TYPE(which)                                                                          \
    {                                                                                              \
        .kind = OBJECT_HELPER, .run = numpy_convert, .array = {.scalar = SCALAR_##which }          \
    }
#define GENERIC(which)                                                                             \
    {                                                                                              \
        .kind = OBJECT_TYPE, .type = {.kind = TYPE_SCALAR, .scalar = GENERIC_##which }             \
    }
#define OTHER_ARRAY(which, rank)                                                                   \
    {                                                                                              \
        .kind = OBJECT_HELPER, .helper = HELPER_OTHER_ARRAY, .run = warp_make_type, .array = {     \
            .array_kind = ARRAY_##which,                                                           \
            .dimensions = (rank)                                                                   \
        }                                                                                          \
    }
#define INT(value)                                                                                 \
    {                                                                                              \
        .kind = OBJECT_CONSTANT, .constant = {                                                     \
            .type = {.kind = TYPE_SCALAR, .scalar = SCALAR_INT32},                                 \
            .is_plain = true,                                                                      \
            .number = {.kind = NUMBER_INT, .magnitude = (value)}                                   \
        }                                                                                          \
    }
#define REAL(value)                                                                                \
    {                                                                                              \
        .kind = OBJECT_CONSTANT, .constant = {                                                     \
            .type = {.kind = TYPE_SCALAR, .scalar = SCALAR_FLOAT32},                               \
            .is_plain = true,                                                                      \
            .number = {.kind = NUMBER_FLOAT, .real = (value)}                                      \
        }                                                                                          \
    }

static const Entry WARP[] = {
    {" array array1d ", TYPE_FACTORY(ARRAY)},
    {" kernel ", HELPER(DEFINES, decorator_kernel)},
    {" array2d ", TYPE_FACTORY(ARRAY_2D)},
    {" func ", HELPER(DEFINES, decorator_func)},
    {" array3d ", TYPE_FACTORY(ARRAY_3D)},
    {" struct ", HELPER(OTHER, decorator_struct)},
    {" constant ", HELPER(OTHER, warp_constant)},
    {" pi PI ", REAL(M_PI)},
    {" array4d ", TYPE_FACTORY(ARRAY_4D)},
    {" half_pi HALF_PI ", REAL(M_PI_2)},
    {" tau TAU ", REAL(2 * M_PI)},
    {" e E ", REAL(M_E)},
    {" log2e LOG2E ", REAL(M_LOG2E)},
    {" log10e LOG10E ", REAL(M_LOG10E)},
    {" ln2 LN2 ", REAL(M_LN2)},
    {" ln10 LN10 ", REAL(M_LN10)},
    {" phi PHI ", REAL(1.618033988749895)},
    {" inf INF ", REAL(INFINITY)},
    {" nan NAN ", REAL(NAN)},
    {" types ", LIBRARY(WARP_TYPES)},
    {" _src ", LIBRARY(WARP_SOURCES)},
    {" Module ", HELPER(OTHER, decorator_create_module)},
    {" config ", LIBRARY(WARP_CONFIG)},
    {" vec ", TYPE_FACTORY(VECTOR_TYPE)},
    {" mat ", TYPE_FACTORY(MATRIX_TYPE)},
    {" set_module_options ", HELPER(DEFINES, decorator_set_module_options)},
    {" get_module_options ", HELPER(OTHER, decorator_get_module_options)},
    {" get_module ", HELPER(OTHER, decorator_get_module)},
    {" overload ", HELPER(DEFINES, decorator_overload)},
    {" func_native ", HELPER(DEFINES, decorator_func_native)},
    {" func_grad ", HELPER(DEFINES, decorator_func_grad)},
    {" func_replay ", HELPER(DEFINES, decorator_func_replay)},
    {" static ", HELPER(STATIC, warp_static)},
    {" DeterministicMode ", LIBRARY(WARP_DETERMINISM)},
    {" Kernel ", HELPER(DEFINES, decorator_unknown)},
    {" Function ",
     {.kind = OBJECT_HELPER,
      .helper = HELPER_DEFINES,
      .run = decorator_unknown_function,
      .array.kind = TYPE_FUNCTION}},
    {" zeros ones empty full clone copy zeros_like ones_like empty_like full_like from_numpy "
     "from_torch from_jax from_dlpack get_device get_devices get_preferred_device launch launch_tiled init "
     "synchronize Tape Mesh HashGrid Bvh ",
     HOST_DATA},
    {" Scalar ", GENERIC(SCALAR)},
    {" Float ", GENERIC(FLOAT)},
    {" Int ", GENERIC(INT)},
    {" indexedarray indexedarray1d ", OTHER_ARRAY(INDEXED, 1)},
    {" indexedarray2d ", OTHER_ARRAY(INDEXED, 2)},
    {" indexedarray3d ", OTHER_ARRAY(INDEXED, 3)},
    {" indexedarray4d ", OTHER_ARRAY(INDEXED, 4)},
    {" fabricarray ", OTHER_ARRAY(FABRIC, 1)},
    {" fabricarrayarray ", OTHER_ARRAY(FABRIC, 2)},
    {" indexedfabricarray ", OTHER_ARRAY(INDEXED_FABRIC, 1)},
    {" indexedfabricarrayarray ", OTHER_ARRAY(INDEXED_FABRIC, 2)},
    {" fixedarray ", OTHER_ARRAY(FIXED, 1)},
    {" tile tile_stack ", TYPE_FACTORY(TILE_TYPE)},
    {" Volume ", LIBRARY(WARP_VOLUME)},
    {" ref ", HELPER(REFERENCE_TYPE, NULL)},
    {" address_of ", HELPER(ADDRESS_OF, NULL)},
    {" grad ", HELPER(GRAD, NULL)},
    {" adjoint ", UNSUPPORTED("this part of Warp")},
    {" math utils ", HELPER(WARPS_MODULE, NULL)},
    {" build builtins codegen constants context fabric map tape ", {.kind = OBJECT_HOST}},
};

static const Entry WARP_TYPES[] = {
    {" vector ", TYPE_FACTORY(VECTOR_TYPE)},
    {" matrix ", TYPE_FACTORY(MATRIX_TYPE)},
    {" type_size_in_bytes ", HELPER(OTHER, warp_size_of)},
    {" quaternion ", TYPE_FACTORY(QUATERNION_TYPE)},
    {" transformation ", TYPE_FACTORY(TRANSFORM_TYPE)},
};

static const Entry WARP_DETERMINISM[] = {
    {" NOT_GUARANTEED ", INT(0)},
    {" RUN_TO_RUN GPU_TO_GPU ", UNSUPPORTED("deterministic modes")},
};

static const Entry WARP_VOLUME[] = {
    {" CLOSEST ", INT(0)},
    {" LINEAR ", INT(1)},
};

static double degrees(double angle) {
    return angle * (180.0 / M_PI);
}

static double radians(double angle) {
    return angle * (M_PI / 180.0);
}

static const Entry MATH_MODULE[] = {
    {" pi ", REAL(M_PI)},
    {" e ", REAL(M_E)},
    {" tau ", REAL(2 * M_PI)},
    {" inf ", REAL(INFINITY)},
    {" nan ", REAL(NAN)},
    {" sqrt ", MATH(warp_call_math, sqrt)},
    {" sin ", MATH(warp_call_math, sin)},
    {" cos ", MATH(warp_call_math, cos)},
    {" tan ", MATH(warp_call_math, tan)},
    {" asin ", MATH(warp_call_math, asin)},
    {" acos ", MATH(warp_call_math, acos)},
    {" atan ", MATH(warp_call_math, atan)},
    {" exp ", MATH(warp_call_math, exp)},
    {" log ", MATH(warp_call_math, log)},
    {" tanh ", MATH(warp_call_math, tanh)},
    {" degrees ", MATH(warp_call_math, degrees)},
    {" radians ", MATH(warp_call_math, radians)},
    {" floor ", MATH(warp_call_rounding, floor)},
    {" ceil ", MATH(warp_call_rounding, ceil)},
    {" log2 ", MATH(warp_call_math, log2)},
    {" fabs ", MATH(warp_call_math, fabs)},
    {" atan2 sinh cosh pow log10 trunc erf erfc isnan isinf isfinite copysign ",
     {.kind = OBJECT_HOST}},
};

static const Entry NUMPY[] = {
    {" finfo ", HELPER(OTHER, numpy_finfo)},
    {" iinfo ", HELPER(OTHER, numpy_iinfo)},
    {" sqrt ", HELPER(OTHER, numpy_sqrt)},
    {" float32 ", NUMPY_TYPE(FLOAT32)},
    {" float64 ", NUMPY_TYPE(FLOAT64)},
    {" int8 ", NUMPY_TYPE(INT8)},
    {" int16 ", NUMPY_TYPE(INT16)},
    {" int32 ", NUMPY_TYPE(INT32)},
    {" int64 ", NUMPY_TYPE(INT64)},
    {" uint8 ", NUMPY_TYPE(UINT8)},
    {" uint16 ", NUMPY_TYPE(UINT16)},
    {" uint32 ", NUMPY_TYPE(UINT32)},
    {" uint64 ", NUMPY_TYPE(UINT64)},
    {" pi ", REAL(M_PI)},
    {" e ", REAL(M_E)},
    {" inf ", REAL(INFINITY)},
    {" nan ", REAL(NAN)},
    {" abs sign sin cos tan sinh cosh tanh cbrt exp log log2 log10 floor ceil trunc rint "
     "round "
     "min max dot cross outer trace transpose where isnan isinf isfinite degrees radians "
     "float16 ",
     {.kind = OBJECT_HOST}},
    {" array asarray zeros ones empty full arange linspace eye stack concatenate meshgrid "
     "zeros_like ones_like default_rng ",
     HOST_DATA},
};

static const Entry ENUM[] = {
    {" IntEnum ", HELPER(INT_ENUM, NULL)},
    {" IntFlag ", HELPER(INT_FLAG, NULL)},
    {" auto ", HELPER(OTHER, host_next_enumerator)},
};

static const Entry TYPING[] = {
    {" Tuple ", HELPER(TUPLE_TYPE, NULL)},
    {" Literal ", HELPER(LITERAL, NULL)},
    {" Any ", GENERIC(ANY)},
};

// Built-in functions that a kernel may call as `wp.<name>` although Warp exports no such name.
static const char UNEXPORTED[] = " tid int float range len reversed print breakpoint identity "
                                 "vector matrix quaternion transformation spatial_adjoint cast "
                                 "expect_neq div_approx inverse_approx untile intersect_tri_tri "
                                 "closest_point_edge_edge volume_sample volume_sample_grad "
                                 "volume_lookup volume_store volume_store_f volume_store_v "
                                 "volume_store_i volume_sample_index volume_sample_grad_index ";

// Warp writes these in Python.
static const char PYTHON_FUNCTIONS[] = " norm_l1 norm_l2 norm_huber norm_pseudo_huber "
                                       "smooth_normalize quat_between_vectors ";
static const char PYTHON_OVERLOADS[] = " transform_from_matrix transform_to_matrix "
                                       "transform_compose transform_decompose ";
static const char RIGID_BODY_FUNCTIONS[] = " velocity_at_point quat_twist quat_twist_angle "
                                           "quat_twist_angle_signed quat_to_rpy quat_to_euler "
                                           "quat_from_euler transform_twist transform_wrench "
                                           "_component_index _quat_mul_parts _quat_rotate_parts ";
static const char SPARSE_FUNCTIONS[] = " bsr_row_index bsr_block_index _bsr_mm_use_triplets ";

static const Object *find(const Entry *entries, size_t count, Str name, const Object *otherwise) {
    for (size_t i = 0; i < count; i++) {
        if (str_is_listed(name, entries[i].names)) {
            return &entries[i].object;
        }
    }
    return otherwise;
}

const Object *library_import(Str dotted_name) {
    static const Entry MODULES[] = {
        {" warp ", LIBRARY(WARP)},
        {" math ", LIBRARY(MATH)},
        {" numpy ", LIBRARY(NUMPY)},
        {" typing typing_extensions ", LIBRARY(TYPING)},
        {" enum ", LIBRARY(ENUM)},
        {" functools importlib dataclasses abc ctypes itertools ", LIBRARY(STANDARD)},
        {" warp._src ", LIBRARY(WARP_SOURCES)},
        {" warp.types warp._src.types ", LIBRARY(WARP_TYPES)},
        {" warp.config warp._src.config ", LIBRARY(WARP_CONFIG)},
        {" warp._src.context warp._src.codegen warp._src.builtins warp._src.constants "
         "warp._src.build warp._src.tape warp._src.texture warp._src.fabric warp._src.logger "
         "warp._src.deterministic warp.context warp.codegen warp.constants ",
         LIBRARY(WARP_CORE)},
    };
    return find(MODULES, COUNT_OF(MODULES), dotted_name, NULL);
}

static unsigned count_in_math(const Program *program, Str name) {
    if (str_is_listed(name, PYTHON_OVERLOADS)) {
        return 3;
    }
    return str_is_listed(name, PYTHON_FUNCTIONS) ||
           (program->target->rigid_body_library && str_is_listed(name, RIGID_BODY_FUNCTIONS));
}

unsigned library_function_count(const Program *program, Str name) {
    return count_in_math(program, name) +
           (!program->target->imports_sparse_on_demand && str_is_listed(name, SPARSE_FUNCTIONS));
}

const char *library_unsupported_function(const Program *program, Str name) {
    if (str_is_listed(
            name,
            " address array_store assign copy extract index indexref load slice store tuple view ")) {
        return "direct calls of Warp's internal functions";
    }
    if (!program->target->more_tiles && builtin_hashed_description(name)) {
        return "this version of Warp writes such code only for a GPU of a known architecture";
    }
    return NULL;
}

// Warp exports its hidden functions too, and a field of such a name can be mistaken for one.
static bool is_exported_but_unsupported(const Program *program, Str name) {
    return str_is_listed(name, " address array_store index indexref load store view select ") ||
           (memchr(name.data, '_', name.length) && library_unsupported_function(program, name));
}

// It lasts as long as the name does.
static const Object *lasting(Program *program, Object object) {
    return memcpy(arena_take(&program->storage->names.arena, sizeof object), &object,
                  sizeof object);
}

static bool is_exported(Str name) {
    static const Str FAMILIES[] = {STR_INIT("tile_"), STR_INIT("mesh_"), STR_INIT("bvh_"),
                                   STR_INIT("hash_grid_"), STR_INIT("texture_")};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (str_starts_with(name, FAMILIES[i])) {
            return false;
        }
    }
    return !str_is_listed(name, UNEXPORTED);
}

static bool names_type(const Target *target, Str name, Type *type) {
    if (str_is(name, "handle")) {
        *type = type_handle();
        return target->handle_type;
    }
    const Native *native = native_from_name(name, type) ? native_find(target, *type) : NULL;
    return native ? native->code && !str_is_listed(name, " HashGridQueryH HashGridQueryD ")
                  : type_from_name(name, type);
}

static bool is_absent(const Target *target, Str name) {
    return (target->drops_short_factories && str_is_listed(name, " vec mat ")) ||
           (!target->brain_floats && str_is(name, "bfloat16")) ||
           (!target->references && str_is_listed(name, " ref address_of ")) ||
           (!target->derivatives && str_is(name, "grad"));
}

static const Object *warp_member(Program *program, Str name, const Builtin *builtin) {
    Type type;
    if (is_absent(program->target, name)) {
        return NULL;
    }
    if (names_type(program->target, name, &type)) {
        return lasting(program, (Object){.kind = OBJECT_TYPE, .type = type});
    }
    // Outside a kernel, these names are something else.
    if (builtin && !str_is_listed(name, " array tile tile_stack zeros empty ")) {
        return is_exported(name)
                   ? lasting(program, (Object){.kind = OBJECT_BUILTIN, .builtin = builtin})
                   : NULL;
    }
    if (name.data[0] != '_' && count_in_math(program, name) > 0) {
        return lasting(program, (Object){.kind = OBJECT_HELPER, .helper = HELPER_WARPS_FUNCTION});
    }
    if (!program->target->imports_sparse_on_demand && str_is(name, "sparse")) {
        return lasting(program, (Object){.kind = OBJECT_HELPER, .helper = HELPER_WARPS_MODULE});
    }
    const Object *listed = find(WARP, COUNT_OF(WARP), name, NULL);
    if (listed || !is_exported_but_unsupported(program, name)) {
        return listed;
    }
    const char *feature = library_unsupported_function(program, name);
    return feature ? lasting(program, (Object){.kind = OBJECT_UNSUPPORTED, .feature = feature})
                   : object_host();
}

const Object *library_unknown_member(Program *program, const Name *name) {
    const char *feature = library_unsupported_function(program, name->text);
    if (!feature) {
        // The refusal may come far from here, at something that was made with this name.
        feature = program_format(program, "farm knows no name '%s' in this version of Warp",
                                 name->text.data)
                      .data;
    }
    return object_create(program, (Object){.kind = OBJECT_UNSUPPORTED, .feature = feature});
}

static const Object *member_of_warp(Program *program, const Name *name) {
    const Meanings *meanings = library_meanings(program, name);
    const Object *member = meanings->in_warp;
    if (object_is_helper(member, HELPER_WARPS_FUNCTION)) {
        return import_warps_function(program, name);
    }
    bool is_imported = object_is_helper(member, HELPER_WARPS_MODULE);
    return is_imported || (!member && !meanings->builtin)
               ? import_warps_module(program, name, is_imported)
               : member;
}

const Object *library_bare_meaning(Program *program, const Name *name) {
    const Meanings *meanings = library_meanings(program, name);
    const Object *member = meanings->in_warp;
    return !member                                           ? meanings->in_python
           : object_is_helper(member, HELPER_WARPS_FUNCTION) ? import_warps_function(program, name)
                                                             : member;
}

// What is not in its table is unknown, by a name that the user can define.
static const Object *listed(Program *program, const char *library, const Object *found,
                            const Name *name) {
    return found ? found
                 : import_unknown_member(program,
                                         &(Object){.kind = OBJECT_UNKNOWN,
                                                   .cause = str_from(library),
                                                   .is_path = true,
                                                   .is_foreign = true},
                                         name);
}

// Warp's inner modules have much of what Warp itself exports.
static const Object *inner_member(Program *program, const Name *name) {
    const Object *member = library_meanings(program, name)->in_warp;
    bool is_shared = object_is(member, OBJECT_TYPE) || object_is(member, OBJECT_CONSTANT) ||
                     (object_is(member, OBJECT_HELPER) && member->run);
    return is_shared ? member : object_unknown();
}

static const Object *config_member(Program *program, const Name *name) {
    static const Str FAMILIES[] = {
        STR_INIT("enable_"), STR_INIT("verify_"),       STR_INIT("verbose"), STR_INIT("cuda_"),
        STR_INIT("legacy_"), STR_INIT("deterministic"), STR_INIT("_")};
    static const char OTHERS[] =
        " cache_kernels compile_time_trace cpu_compiler_flags default_grid_stride kernel_cache_dir "
        "launch_array_access_mode line_directives lineinfo llvm_cuda load_module_max_workers "
        "log_level max_unroll mode optimization_level print_launches ptx_target_arch quiet "
        "track_memory use_precompiled_headers ";
    const Object *found = environment_own(&program->config, name);
    if (!found && str_is(name->text, "version")) {
        return object_string(program, str_from(program->target->version));
    }
    bool exists = found || str_is_listed(name->text, OTHERS);
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        exists |= str_starts_with(name->text, FAMILIES[i]);
    }
    return exists ? listed(program, "warp.config", found, name) : NULL;
}

#define FIND(entries, name) find(entries, COUNT_OF(entries), (name)->text, NULL)

const Object *library_member(Program *program, Library library, const Name *name) {
    const Object *found = NULL;
    switch (library) {
    case LIBRARY_WARP:
        return member_of_warp(program, name);
    case LIBRARY_WARP_SOURCES:
        return import_module(program, NULL, STR("warp._src"),
                             program_format(program, ".%s", name->text.data));
    case LIBRARY_WARP_TYPES:
        found = FIND(WARP_TYPES, name);
        return found ? found : inner_member(program, name);
    case LIBRARY_WARP_CORE:
        return inner_member(program, name);
    case LIBRARY_WARP_CONFIG:
        return config_member(program, name);
    case LIBRARY_WARP_DETERMINISM:
        return listed(program, "warp.DeterministicMode", FIND(WARP_DETERMINISM, name), name);
    case LIBRARY_WARP_VOLUME:
        return listed(program, "warp.Volume", FIND(WARP_VOLUME, name), name);
    case LIBRARY_MATH:
        return listed(program, "math", FIND(MATH_MODULE, name), name);
    case LIBRARY_NUMPY:
        return listed(program, "numpy", FIND(NUMPY, name), name);
    case LIBRARY_ENUM:
        found = FIND(ENUM, name);
        break;
    case LIBRARY_TYPING:
        found = str_is(name->text, "TYPE_CHECKING") ? object_bool(false) : FIND(TYPING, name);
        break;
    case LIBRARY_STANDARD:
        break;
    }
    found = found ? found : standard_member(name->text);
    return found ? found : object_unknown();
}

const Meanings *library_look_up(Program *program, const Name *name) {
    Arena *arena = &program->storage->names.arena;
    Meanings *meanings = ARENA_NEW(arena, Meanings);
    meanings->builtin = builtins_find(program->builtins, name->text);
    meanings->in_warp = warp_member(program, name->text, meanings->builtin);
    meanings->in_python = host_python_builtin(name->text);
    return name_map_enter(&program->storage->meanings, arena, name)->pointer = meanings;
}
