#include "compiler/module/library.h"

#include "common/memory.h"
#include "language/native.h"

#include <math.h>

typedef struct {
    const char *names; // separated and surrounded by spaces
    Object object;
} Entry;

#define HELPER(which)                                                                              \
    { .kind = OBJECT_HELPER, .helper = HELPER_##which }
#define MATH(function)                                                                             \
    { .kind = OBJECT_HELPER, .helper = HELPER_MATH, .compute = (function) }
#define LIBRARY(which)                                                                             \
    { .kind = OBJECT_LIBRARY, .library = LIBRARY_##which }
#define UNSUPPORTED(what)                                                                          \
    { .kind = OBJECT_UNSUPPORTED, .feature = (what) }
#define PYTHON_TYPE(which)                                                                         \
    {                                                                                              \
        .kind = OBJECT_TYPE, .type = {.kind = TYPE_SCALAR, .scalar = SCALAR_##which},              \
        .spelling = SPELLED_IN_PYTHON                                                              \
    }
#define OTHER_ARRAY(which, rank)                                                                   \
    {                                                                                              \
        .kind = OBJECT_HELPER, .helper = HELPER_OTHER_ARRAY, .array = {                            \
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
    {" array array1d ", HELPER(ARRAY)},
    {" kernel ", HELPER(KERNEL)},
    {" array2d ", HELPER(ARRAY_2D)},
    {" func ", HELPER(FUNC)},
    {" array3d ", HELPER(ARRAY_3D)},
    {" struct ", HELPER(STRUCT)},
    {" constant ", HELPER(CONSTANT)},
    {" pi PI ", REAL(M_PI)},
    {" array4d ", HELPER(ARRAY_4D)},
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
    {" config ", LIBRARY(WARP_CONFIG)},
    {" vec ", HELPER(VECTOR_TYPE)},
    {" mat ", HELPER(MATRIX_TYPE)},
    {" set_module_options ", HELPER(SET_OPTIONS)},
    {" func_grad func_replay func_native overload Kernel Function ", HELPER(OTHER_DEFINITION)},
    {" zeros ones empty full clone copy zeros_like ones_like empty_like full_like from_numpy "
     "from_torch from_jax from_dlpack get_device get_devices get_preferred_device launch init "
     "synchronize Tape Mesh HashGrid Bvh ",
     HELPER(MAKE_HOST_DATA)},
    {" Scalar Float Int ", UNSUPPORTED("generics")},
    {" indexedarray indexedarray1d ", OTHER_ARRAY(INDEXED, 1)},
    {" indexedarray2d ", OTHER_ARRAY(INDEXED, 2)},
    {" indexedarray3d ", OTHER_ARRAY(INDEXED, 3)},
    {" indexedarray4d ", OTHER_ARRAY(INDEXED, 4)},
    {" fabricarray ", OTHER_ARRAY(FABRIC, 1)},
    {" fabricarrayarray ", OTHER_ARRAY(FABRIC, 2)},
    {" indexedfabricarray ", OTHER_ARRAY(INDEXED_FABRIC, 1)},
    {" indexedfabricarrayarray ", OTHER_ARRAY(INDEXED_FABRIC, 2)},
    {" fixedarray ", OTHER_ARRAY(FIXED, 1)},
    {" tile tile_stack ", HELPER(TILE_TYPE)},
    {" Volume ", LIBRARY(WARP_VOLUME)},
    {" ref bfloat16 address_of grad adjoint ", UNSUPPORTED("this part of Warp")},
    {" build builtins codegen constants context fabric map math sparse tape utils ",
     {.kind = OBJECT_HOST}},
};

static const Entry WARP_TYPES[] = {
    {" vector ", HELPER(VECTOR_TYPE)},
    {" matrix ", HELPER(MATRIX_TYPE)},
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
    {" sqrt ", MATH(sqrt)},
    {" sin ", MATH(sin)},
    {" cos ", MATH(cos)},
    {" tan ", MATH(tan)},
    {" asin ", MATH(asin)},
    {" acos ", MATH(acos)},
    {" atan ", MATH(atan)},
    {" exp ", MATH(exp)},
    {" log ", MATH(log)},
    {" tanh ", MATH(tanh)},
    {" degrees ", MATH(degrees)},
    {" radians ", MATH(radians)},
    {" atan2 sinh cosh pow log2 log10 floor ceil trunc erf erfc isnan isinf isfinite copysign ",
     {.kind = OBJECT_HOST}},
};

static const Entry NUMPY[] = {
    {" pi ", REAL(M_PI)},
    {" e ", REAL(M_E)},
    {" inf ", REAL(INFINITY)},
    {" nan ", REAL(NAN)},
    {" random ", LIBRARY(NUMPY)},
    {" abs sign sin cos tan sinh cosh tanh sqrt cbrt exp log log2 log10 floor ceil trunc rint "
     "round "
     "min max dot cross outer trace transpose where isnan isinf isfinite degrees radians "
     "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 ",
     {.kind = OBJECT_HOST}},
    {" array asarray zeros ones empty full arange linspace eye stack concatenate meshgrid "
     "zeros_like ones_like default_rng ",
     HELPER(MAKE_HOST_DATA)},
};

static const Entry ENUM[] = {
    {" IntEnum ", HELPER(INT_ENUM)},
    {" IntFlag ", HELPER(INT_FLAG)},
    {" auto ", HELPER(AUTO)},
};

static const Entry TYPING[] = {
    {" Tuple ", HELPER(TUPLE_TYPE)},
    {" Any ", UNSUPPORTED("generics")},
};

static const Entry PYTHON[] = {
    {" float ", PYTHON_TYPE(FLOAT32)},
    {" int ", PYTHON_TYPE(INT32)},
    {" bool ", PYTHON_TYPE(BOOL)},
    {" tuple ", HELPER(TUPLE_TYPE)},
    {" type ", UNSUPPORTED("generics")},
    {" list dict set str print range ", HELPER(MAKE_HOST_DATA)},
    {" len reversed abs all any bin bytes callable chr compile complex credits dir divmod "
     "enumerate eval exec exit filter format hash help hex id input iter license locals max min "
     "next object oct open ord pow property quit repr round slice sorted sum super vars zip "
     "breakpoint ",
     {.kind = OBJECT_HOST}},
};

// Built-in functions that a kernel may call as `wp.<name>` although Warp exports no such name.
static const char UNEXPORTED[] = " tid int float range len reversed print breakpoint identity "
                                 "vector matrix quaternion transformation spatial_adjoint cast "
                                 "expect_neq div_approx inverse_approx untile intersect_tri_tri "
                                 "closest_point_edge_edge volume_sample volume_sample_grad "
                                 "volume_lookup volume_store volume_store_f volume_store_v "
                                 "volume_store_i volume_sample_index volume_sample_grad_index ";

// Warp writes these in Python. Their C++ quotes Warp's own files, by path and line by line.
static const char PYTHON_FUNCTIONS[] = " norm_l1 norm_l2 norm_huber norm_pseudo_huber "
                                       "smooth_normalize quat_between_vectors ";
static const char PYTHON_OVERLOADS[] = " transform_from_matrix transform_to_matrix "
                                       "transform_compose transform_decompose ";
static const char RIGID_BODY_FUNCTIONS[] = " velocity_at_point quat_twist quat_twist_angle "
                                           "quat_twist_angle_signed quat_to_rpy quat_to_euler "
                                           "quat_from_euler transform_twist transform_wrench "
                                           "_component_index _quat_mul_parts _quat_rotate_parts ";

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
        {" typing ", LIBRARY(TYPING)},
        {" enum ", LIBRARY(ENUM)},
        {" warp.types ", LIBRARY(WARP_TYPES)},
        {" warp.config ", LIBRARY(WARP_CONFIG)},
    };
    return find(MODULES, COUNT_OF(MODULES), dotted_name, object_unknown());
}

unsigned library_function_count(const Module *module, Str name) {
    if (str_is_listed(name, PYTHON_OVERLOADS)) {
        return 3;
    }
    return str_is_listed(name, PYTHON_FUNCTIONS) ||
           (module->target->rigid_body_library && str_is_listed(name, RIGID_BODY_FUNCTIONS));
}

const char *library_unsupported_function(const Module *module, Str name) {
    if (library_function_count(module, name) > 0) {
        return "functions that Warp writes in Python, since their C++ quotes Warp's own files";
    }
    if (str_is_listed(
            name,
            " address array_store assign copy extract index indexref load slice store tuple view ")) {
        return "direct calls of Warp's internal functions";
    }
    if (!module->target->more_tiles && builtin_hashed_description(name)) {
        return "this version of Warp writes such code only for a GPU of a known architecture";
    }
    return str_is(name, "static") ? "compile-time expressions" : NULL;
}

// Warp exports its hidden functions too, and a field of such a name can be mistaken for one.
static bool is_exported_but_unsupported(const Module *module, Str name) {
    return str_is_listed(name,
                         " address array_store index indexref load store view select static ") ||
           (memchr(name.data, '_', name.length) && library_unsupported_function(module, name));
}

// It lasts as long as the name does.
static const Object *lasting(Module *module, Object object) {
    return memcpy(arena_take(&module->names->arena, sizeof object), &object, sizeof object);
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
    return native ? native->code != NULL : type_from_name(name, type);
}

static const Object *warp_member(Module *module, Str name, const Builtin *builtin) {
    Type type;
    if (names_type(module->target, name, &type)) {
        return lasting(module, (Object){.kind = OBJECT_TYPE, .type = type});
    }
    // Outside a kernel, these names are something else.
    if (builtin && !str_is_listed(name, " array tile tile_stack zeros empty ")) {
        return is_exported(name)
                   ? lasting(module, (Object){.kind = OBJECT_BUILTIN, .builtin = builtin})
                   : NULL;
    }
    if (module->target->drops_short_factories && str_is_listed(name, " vec mat ")) {
        return NULL;
    }
    const Object *listed = find(WARP, COUNT_OF(WARP), name, NULL);
    if (listed || !is_exported_but_unsupported(module, name)) {
        return listed;
    }
    const char *feature = library_unsupported_function(module, name);
    return feature ? lasting(module, (Object){.kind = OBJECT_UNSUPPORTED, .feature = feature})
                   : object_host();
}

const Object *library_unknown_member(Module *module, Name *name) {
    static const Object UNKNOWN = UNSUPPORTED("farm knows no such name in this version of Warp");
    const char *feature = library_unsupported_function(module, name->text);
    return feature ? module_object(module, (Object){.kind = OBJECT_UNSUPPORTED, .feature = feature})
                   : &UNKNOWN;
}

const Object *library_find_member(Module *module, Library library, Name *name) {
    switch (library) {
    case LIBRARY_WARP:
        return library_meanings(module, name)->in_warp;
    case LIBRARY_WARP_TYPES:
        return find(WARP_TYPES, COUNT_OF(WARP_TYPES), name->text, object_unknown());
    case LIBRARY_WARP_VOLUME:
        return find(WARP_VOLUME, COUNT_OF(WARP_VOLUME), name->text, object_unknown());
    case LIBRARY_MATH:
        return find(MATH_MODULE, COUNT_OF(MATH_MODULE), name->text, object_unknown());
    case LIBRARY_NUMPY:
        return find(NUMPY, COUNT_OF(NUMPY), name->text, object_unknown());
    case LIBRARY_ENUM:
        return find(ENUM, COUNT_OF(ENUM), name->text, object_unknown());
    case LIBRARY_TYPING:
        return find(TYPING, COUNT_OF(TYPING), name->text, object_host());
    case LIBRARY_WARP_CONFIG:
        break;
    }
    return object_unknown();
}

const Meanings *library_look_up(Module *module, Name *name) {
    Meanings *meanings = ARENA_NEW(&module->names->arena, Meanings);
    meanings->builtin = builtins_find(module->builtins, name->text);
    meanings->in_warp = warp_member(module, name->text, meanings->builtin);
    meanings->in_python = find(PYTHON, COUNT_OF(PYTHON), name->text, NULL);
    return name->meanings = meanings;
}
