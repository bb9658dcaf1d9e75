// A Python module as Warp finds it after importing it: what each name stands for, and the structs,
// functions and kernels that were defined.
#pragma once

#include "compiler/module/layout.h"
#include "compiler/syntax/ast.h"
#include "compiler/syntax/source.h"
#include "language/builtins.h"

enum {
    MODULE_MAX_DEFINITIONS = 4096, // kernels, functions, structs, tuple types and class members
    MODULE_MAX_PARAMETERS = 512,   // or fields
    MODULE_MAX_LENGTH = 240,       // of a vector, or of a side of a matrix
    MODULE_MAX_CALL_DEPTH = 100,   // or depth of structs in structs
    MODULE_MAX_RANK = 4,           // of a launch
    DIGEST_SIZE = 32,
};

typedef struct {
    uint8_t bytes[DIGEST_SIZE];
} Digest;

// A value known at compile time.
typedef struct {
    Type type;
    bool is_plain;          // a Python number, not an object such as wp.float64(0.1)
    Number number;          // of a scalar, as written: Warp does not convert it to its type
    const Number *elements; // of a vector or matrix
    Str escaped;            // of a string
} Constant;

typedef struct Struct Struct;

struct Struct {
    const Node *node;
    Signature fields; // they are the parameters of its constructor
    Str symbol;       // in C++
    Digest digest;
    unsigned depth;
    bool is_used;
    bool is_tiled; // it needs the functions that tiles call on their elements
    Struct *next_used;
};

typedef struct Body Body;
typedef struct Function Function;

typedef enum { OPTION_UNSET, OPTION_OFF, OPTION_ON } Option;

// A kernel, or one overload of a @wp.func.
struct Function {
    const Node *node;
    Signature signature;
    const Constant **defaults; // by parameter
    Type returns;              // as annotated, or void
    Str symbol;                // in C++
    Function *next;            // overload, or kernel

    bool is_kernel;
    Option backward;      // the kernel's own `enable_backward`
    unsigned launch_rank; // how many indices the kernel takes from wp.tid()
    Digest digest;        // of a kernel; on the first overload, of all overloads together
    enum { DIGEST_NOT_BEGUN, DIGEST_BEGUN, DIGEST_DONE } digest_state;

    Body *body; // once it is lowered
    bool has_adjoint;
    Function *next_used;
};

typedef struct {
    const Type *elements;
    size_t count;
} TupleType;

typedef enum {
    OBJECT_UNKNOWN, // only running the host code would tell
    OBJECT_HOST,    // known to mean nothing in a kernel: a string, an array, a plain function
    OBJECT_UNSUPPORTED,
    OBJECT_CONSTANT,
    OBJECT_ENUMERATOR, // a constant that is the member of an IntEnum or IntFlag
    OBJECT_CLASS,
    OBJECT_SEQUENCE,
    OBJECT_TYPE,
    OBJECT_LIBRARY,
    OBJECT_BUILTIN,
    OBJECT_FUNCTION,
    OBJECT_HELPER,
} ObjectKind;

typedef enum {
    LIBRARY_WARP,
    LIBRARY_WARP_TYPES,
    LIBRARY_WARP_CONFIG,
    LIBRARY_WARP_VOLUME,
    LIBRARY_MATH,
    LIBRARY_NUMPY,
    LIBRARY_ENUM,
    LIBRARY_TYPING
} Library;

// The library functions that matter while a module is imported.
typedef enum {
    HELPER_KERNEL,
    HELPER_FUNC,
    HELPER_STRUCT,
    HELPER_CONSTANT,
    HELPER_SET_OPTIONS,
    HELPER_ARRAY, // and the next three: by dimensions
    HELPER_ARRAY_2D,
    HELPER_ARRAY_3D,
    HELPER_ARRAY_4D,
    HELPER_OTHER_ARRAY,
    HELPER_TILE_TYPE,
    HELPER_VECTOR_TYPE,
    HELPER_MATRIX_TYPE,
    HELPER_TUPLE_TYPE,
    HELPER_INT_ENUM,
    HELPER_INT_FLAG,
    HELPER_AUTO,
    HELPER_MAKE_HOST_DATA,
    HELPER_MATH,
    HELPER_OTHER_DEFINITION, // defines or alters a kernel or function in a way that farm lacks
} Helper;

// `float`, `wp.float32`, `wp.vec3` and `wp.types.vector(3, float)` are four objects to Python.
typedef enum { SPELLED_IN_WARP, SPELLED_IN_PYTHON, SPELLED_BY_FACTORY } TypeSpelling;

typedef struct Member Member;
typedef struct Spellings Spellings;
typedef struct KnownCalls KnownCalls;

// What a name or a compile-time expression stands for.
struct Object {
    ObjectKind kind;
    union {
        Constant constant;
        struct {
            const Object **items;
            size_t item_count;
        };
        struct {
            Type type;
            TypeSpelling spelling;
        };
        const Member *members;
        Library library;
        const Builtin *builtin;
        Function *function; // its first overload
        struct {
            Helper helper;
            double (*compute)(double); // for HELPER_MATH
            Type array;                // for HELPER_OTHER_ARRAY: its kind and dimensions
        };
        const char *feature; // that is not supported
    };
};

typedef struct Module {
    const Target *target;
    const Builtins *builtins;
    const Source *source;
    Names *names;
    Spellings *spellings;
    KnownCalls *known_calls;
    Arena *arena;
    Buffer *scratch; // for text on its way into the arena or into a hash
    Buffer *queue;   // for searches through the tree
    Buffer *structs; // Struct *, by a type's `detail`
    Buffer *tuples;  // TupleType, likewise
    Layouts layouts;

    bool backward;
    unsigned max_unroll;
    unsigned block_dim;
    bool shadows_builtins; // some global has the name of a built-in function
    Mentions globals;      // of the names that it binds to anything but Warp itself
    size_t definition_count;
    size_t effort;  // spent on lowering so far
    unsigned depth; // to which lowering has descended, through calls too
    Function *kernels;
    size_t kernel_count;
    Buffer *functions; // Function *: every overload, in order of definition

    // What the kernels need, each after whatever it needs itself.
    Struct *used_structs;
    Struct *last_used_struct;
    Function *used_functions;
    Function *last_used_function;
} Module;

static inline Struct *module_struct(const Module *module, Type type) {
    return ((Struct **)module->structs->data)[type.detail];
}

static inline TupleType module_tuple(const Module *module, Type type) {
    return ((const TupleType *)module->tuples->data)[type.detail];
}

static inline Type signature_type(const Signature *signature, size_t parameter) {
    return signature->parameters[parameter].pattern.type;
}

// Counts one more definition against the limit.
void module_count_definition(Module *module, const Node *node);

Type module_tuple_type(Module *module, const Node *node, const Type *elements, size_t count);

Type module_tile_type(Module *module, const Node *node, Tile tile);

const Object *module_object(Module *module, Object object);

// The two objects that carry no details.
const Object *object_unknown(void);
const Object *object_host(void);

static inline bool object_is(const Object *object, ObjectKind kind) {
    return object && object->kind == kind;
}

static inline bool object_is_helper(const Object *object, Helper helper) {
    return object_is(object, OBJECT_HELPER) && object->helper == helper;
}

static inline bool object_is_plain_number(const Object *object) {
    return object_is(object, OBJECT_CONSTANT) && object->constant.is_plain;
}

// A Python number, with the type that Warp gives it.
Constant constant_plain(Number number);

// Refuses a piece of Python that has no place in a kernel or function.
_Noreturn void module_reject_construct(const Module *module, const Node *node);

// Refuses, with the reason, an object that cannot serve as `wanted` ("a type", "a value").
_Noreturn void module_reject_object(const Module *module, const Node *node, const Object *object,
                                    const char *wanted);

// A name or dotted name as written, or "this", for messages.
const char *module_describe(const Module *module, const Node *node);
