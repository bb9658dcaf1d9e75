// The values that a file's top level works with, as far as they can be known without running it.
#pragma once

#include "compiler/diagnostic.h"
#include "compiler/module/environment.h"
#include "compiler/syntax/ast.h"
#include "language/builtins.h"

typedef struct Program Program;
typedef struct Module Module;
typedef struct Unit Unit;
typedef struct Function Function;
typedef struct Overloads Overloads;
typedef struct Closure Closure;
typedef struct Class Class;
typedef struct Frame Frame;
typedef struct Invocation Invocation;

// A value known at compile time.
typedef struct {
    Type type;
    bool is_plain;          // a Python number, not an object such as wp.float64(0.1)
    bool is_numpys;         // it holds a float32 of numpy's, which is no Python float
    Number number;          // of a scalar, as written: Warp does not convert it to its type
    const Number *elements; // of a vector or matrix
    Str escaped;            // of a string
} Constant;

// A refusal that waits until a kernel needs what it is about.
typedef struct {
    DiagnosticKind kind;
    const Node *where;
    const char *message;
} Flaw;

// A list that grows in an arena. Zeroed, it is empty.
typedef struct {
    const Object **items;
    size_t count;
    size_t capacity;
} Objects;

typedef enum {
    // Nothing is known of the values of these four.
    OBJECT_UNKNOWN, // only running the host code would tell
    OBJECT_HOST,    // known to mean nothing in a kernel, as an array with data does
    OBJECT_FLAWED,
    OBJECT_UNSUPPORTED,

    // Only host code can use these.
    OBJECT_NONE,
    OBJECT_STRING,
    OBJECT_NUMPY_SCALAR, // a `constant` that is a float
    OBJECT_SEQUENCE,
    OBJECT_DICTIONARY,
    OBJECT_CLOSURE, // a plain Python function
    OBJECT_PARTIAL, // something to call, with its first arguments
    OBJECT_INSTANCE,
    OBJECT_KERNEL,
    OBJECT_UNIT,

    // A kernel can name these.
    OBJECT_CONSTANT,
    OBJECT_ENUMERATOR, // a constant that is the member of an IntEnum or IntFlag
    OBJECT_CLASS,
    OBJECT_MODULE,
    OBJECT_TYPE,
    OBJECT_LIBRARY,
    OBJECT_BUILTIN,
    OBJECT_FUNCTION,
    OBJECT_DERIVATIVE, // `wp.grad(f)`
    OBJECT_HELPER,
} ObjectKind;

// The modules that farm knows without reading them.
typedef enum {
    LIBRARY_WARP,
    LIBRARY_WARP_SOURCES,
    LIBRARY_WARP_TYPES,
    LIBRARY_WARP_CORE,
    LIBRARY_WARP_CONFIG,
    LIBRARY_WARP_DETERMINISM,
    LIBRARY_WARP_VOLUME,
    LIBRARY_MATH,
    LIBRARY_NUMPY,
    LIBRARY_ENUM,
    LIBRARY_TYPING,
    LIBRARY_STANDARD, // what matters of functools, importlib, dataclasses and their like
} Library;

// The library functions that something has to tell apart. The others are HELPER_OTHER.
typedef enum {
    HELPER_OTHER,
    HELPER_ARRAY, // and the next three: by dimensions
    HELPER_ARRAY_2D,
    HELPER_ARRAY_3D,
    HELPER_ARRAY_4D,
    HELPER_OTHER_ARRAY,
    HELPER_REFERENCE_TYPE,
    HELPER_TILE_TYPE,
    HELPER_VECTOR_TYPE,
    HELPER_MATRIX_TYPE,
    HELPER_QUATERNION_TYPE,
    HELPER_TRANSFORM_TYPE,
    HELPER_TUPLE_TYPE,
    HELPER_LITERAL,
    HELPER_DEFINES, // makes or alters kernels or functions
    HELPER_STATIC,
    HELPER_GRAD,
    HELPER_ADDRESS_OF,
    HELPER_TYPE_OF,
    HELPER_INT_ENUM,
    HELPER_INT_FLAG,
    HELPER_NAMED_TUPLE,
    HELPER_EMPTY_BASE,     // a base class that adds nothing
    HELPER_WARPS_FUNCTION, // stands for what is yet to be read from Warp's own files
    HELPER_WARPS_MODULE,
} Helper;

typedef const Object *HostFunction(Frame *frame, const Invocation *call);

// `float`, `wp.float32`, `wp.vec3` and `wp.types.vector(3, float)` are four objects to Python.
typedef enum { SPELLED_IN_WARP, SPELLED_IN_PYTHON, SPELLED_BY_FACTORY } TypeSpelling;

typedef enum { SEQUENCE_TUPLE, SEQUENCE_LIST, SEQUENCE_SET } SequenceKind;

// What a tuple may stand for. The items of a view or an iterator are right only if used at once.
typedef enum { IMITATES_NOTHING, IMITATES_RANGE, IMITATES_ITERATOR } Imitation;

struct Object {
    ObjectKind kind;
    union {
        struct {
            Str cause;             // the name of what was not known, if there is one
            bool is_path;          // this is the very thing that `cause` names
            bool is_foreign;       // and that lies in a module that was not read
            bool is_decorated;     // a definition under an unknown decorator, which is no constant
            const Object *wrapped; // what calling this may call
            Module *globals_of;    // if it is the result of `globals()`
        };
        const Flaw *flaw;
        const char *feature; // that is not supported
        Str text;
        struct {
            Objects *items; // of a dictionary, its keys and values in turn
            SequenceKind sequence;
            Imitation imitates;
        };
        Closure *closure;
        const Invocation *partial;
        struct {
            Environment *attributes;
            const Class *made_by;
            const Object *receiver; // if it is the result of `super()`
        };
        Function *kernel;
        Unit *unit;
        struct {
            Constant constant;
            const Class *enumeration;
        };
        struct {
            Type type;
            TypeSpelling spelling;
            const Class *definition; // also of a struct, or of a subclass of a vector
        };
        Module *module;
        Library library;
        const Builtin *builtin;
        Overloads *function;
        const Object *differentiated;
        struct {
            Helper helper;
            HostFunction *run;         // NULL if its result is not known
            double (*compute)(double); // for a function of `math`
            Type array;                // as an annotation: an array's form, or a function
        };
    };
};

typedef enum { BINDS_INSTANCE, BINDS_CLASS, BINDS_NOTHING, BINDS_AS_PROPERTY } ClosureBinding;

// A `def` or a lambda that has been reached.
struct Closure {
    const Node *node;
    Module *home;
    Environment *outer;
    Str qualified_name;
    const Name *name;
    const Object **annotations; // by parameter, and then the result's; NULL where there is none
    const Object **defaults;    // by parameter
    ClosureBinding binding;
    Objects *remembered; // arguments and results in turn, if it is under functools.cache
    bool is_altered;     // in a way that Warp would notice
    bool is_running;
    bool is_examined;
    bool is_generator; // once it is examined
};

typedef struct {
    const Node *statement;
    const Object *annotation;
} Field;

struct Class {
    const Node *node;
    Str qualified_name;
    Environment *members;
    Objects bases;
    Helper enumeration; // HELPER_INT_ENUM or HELPER_INT_FLAG, if it is one
    Field *fields;
    size_t field_count;
    size_t field_room;
    unsigned doubt; // in which it was defined
    bool is_dataclass;
    bool is_opaque; // something unknown has a say in its instances
};

// The objects that carry no details.
const Object *object_unknown(void);
const Object *object_host(void);
const Object *object_none(void);
const Object *object_bool(bool value);

const Object *object_create(Program *program, Object object);
const Object *object_constant(Program *program, Constant constant);
const Object *object_number(Program *program, Number number);
const Object *object_type(Program *program, Type type, TypeSpelling spelling);
const Object *object_string(Program *program, Str text);
const Object *object_flawed(Program *program, const Flaw *flaw);

// Both start with a copy of `items`.
const Object *object_sequence(Program *program, SequenceKind kind, Objects items);
const Object *object_dictionary(Program *program, Objects items);

// An empty tuple, to be filled.
const Object *object_imitation(Program *program, Imitation imitates);

// What is computed from `part`, when that is not possible. It keeps the part's reason.
const Object *object_failure(Program *program, const Object *part);

void objects_add(Objects *objects, Program *program, const Object *object);

static inline bool object_is(const Object *object, ObjectKind kind) {
    return object && object->kind == kind;
}

static inline bool object_is_known(const Object *object) {
    return object && object->kind > OBJECT_UNSUPPORTED;
}

static inline bool object_is_helper(const Object *object, Helper helper) {
    return object_is(object, OBJECT_HELPER) && object->helper == helper;
}

static inline bool object_is_plain_number(const Object *object) {
    return object_is(object, OBJECT_CONSTANT) && object->constant.is_plain;
}

// Whether Python's arithmetic applies to it.
static inline bool object_is_number(const Object *object) {
    return object_is_plain_number(object) || object_is(object, OBJECT_ENUMERATOR);
}

// The type that an OBJECT_TYPE stands for, where C++ repeats Python's own `float` and `int`.
static inline Type object_named_type(const Object *object) {
    return object->spelling == SPELLED_IN_PYTHON ? type_pythons(object->type) : object->type;
}

// Whether the object is a plain int from `low` to `high`.
bool object_is_int(const Object *object, int64_t low, int64_t high);

// The value under a key that is a string, or NULL.
const Object *object_at_key(const Object *dictionary, const char *key);

// A class's own member, or one of its bases'. NULL if it is sure to have none.
const Object *class_member(const Class *owner, const Name *name);

// Either may be NULL.
static inline bool constant_is_same(const Constant *a, const Constant *b) {
    return a == b ||
           (a && b && type_equal(a->type, b->type) && a->elements == b->elements &&
            a->number.kind == b->number.kind && a->number.magnitude == b->number.magnitude &&
            a->number.is_negative == b->number.is_negative && str_equal(a->escaped, b->escaped));
}

// A Python number, with the type that Warp gives it.
Constant constant_plain(Number number);
