// What Warp's decorators make: structs, functions and kernels, and the modules that hold kernels.
#pragma once

#include "compiler/module/object.h"

enum { DIGEST_SIZE = 32 };

typedef struct {
    uint8_t bytes[DIGEST_SIZE];
} Digest;

typedef struct Struct Struct;

struct Struct {
    Signature fields; // they are the parameters of its constructor
    Str symbol;       // in C++
    Digest digest;
    Type type;
    unsigned depth;
    Struct *same_key;
    bool is_used;
    bool is_tiled; // it needs the functions that tiles call on their elements
    Struct *next_used;
};

// Warp numbers the functions of one name across all files, in the order of their definition.
typedef struct {
    unsigned count;
    unsigned count_in_warp; // of those that `import warp` defines, as far as they have been read
    const Flaw *doubt;      // one of them may or may not have been defined
    Struct *structs;
} Key;

// The result of a `wp.static(...)`, and the text of its argument.
typedef struct StaticValue {
    Str code;
    const Object *value;
    struct StaticValue *next;
} StaticValue;

typedef struct {
    StaticValue *first;
    StaticValue *last;
    NameMap by_code;
} StaticValues;

typedef struct Body Body;

// A kernel or function for one list of argument types.
typedef struct Instance {
    Function *function;
    Signature signature;
    bool is_specialised; // made from a generic definition
    struct Instance *next;

    const Object **replaced; // by node: the `wp.static`s that were settled at its definition
    StaticValues statics;    // those, in order
    bool has_late_statics;   // others wait for the values of locals

    // A function that takes functions has a further instance, and a symbol, for each choice of
    // them.
    const Object **callables; // by parameter
    struct Instance *next_choice;

    Body *body; // once it is lowered
    bool is_used;
    bool has_adjoint;

    // Of a kernel.
    unsigned launch_rank; // how many indices it takes from wp.tid()
    Digest digest;
    Str symbol;
    Str overload_code; // of its types, by which the kernels of one line are put in order
} Instance;

typedef struct {
    Instance **items;
    size_t count;
    size_t capacity;
} Instances;

typedef enum {
    FUNCTION_KERNEL,
    FUNCTION_PLAIN,
    FUNCTION_NATIVE,
    FUNCTION_GRADIENT,
    FUNCTION_REPLAY
} FunctionKind;

typedef enum { OPTION_UNSET, OPTION_OFF, OPTION_ON } Option;

// The arguments of @wp.kernel. The texts are numbers as C++ has them, or are empty.
typedef struct {
    Str hashed;
    Option backward;
    Option grid_stride;
    Str launch_bounds;
    Str max_registers;
    Str cluster_size;
    bool spills_to_shared_memory;
} KernelOptions;

// One decorated `def`.
struct Function {
    FunctionKind kind;
    const Node *node;
    Module *home;
    NameMap captured; // the Environment of each name that it takes from an enclosing function
    Str key;          // its name to Warp
    Str symbol;       // in C++, unless it is a kernel
    const Key *numbering;
    const Flaw *doubt; // about its number
    const Flaw *flaw;
    Unit *unit;

    Instance declared; // its types are generic if the function is
    bool is_generic;
    bool skips_adjoint;        // host code has cleared its `is_differentiable`
    Instance *instances;       // of a generic one
    const Constant **defaults; // by parameter
    Type returns;              // as annotated, or void

    KernelOptions options;
    Function *next_kernel;
    size_t ordinal; // among the main file's kernels, from 1; 0 for another file's
    bool is_held;   // by one of its file's globals
    bool has_early_digest;
    Digest early_digest; // of a kernel with a module of its own, as it was defined

    Str inlining; // "forceinline", "noinline" or empty
    struct {
        const Str *forward, *adjoint, *replay;
    } snippets;
    Function *gradient;
    Function *replay;
    const Function *original; // of a gradient or a replay
};

// What the name of a @wp.func is bound to.
struct Overloads {
    Str key;
    Function **functions; // in the order of their definition
    size_t count;
    const Flaw *flaw;
    Instances specialised; // in the order in which they were first called
    Digest digest;
    unsigned hashed_in; // the Program's `hashing`
    bool is_being_hashed;
};

// What Warp calls a module: kernels that are compiled together, and their options.
struct Unit {
    const Object *options; // a dictionary of those that have been set, or NULL
    const Object *object;
    Function *kernels;
    Function *last_kernel;
    bool is_unique;
    bool has_late_statics;
    const Flaw *flaw;
};

// A Unit's options, as they apply.
typedef struct {
    bool backward;
    bool grid_stride;
    bool strips_hash;
    unsigned max_unroll;
} Options;

static inline Type signature_type(const Signature *signature, size_t parameter) {
    return signature->parameters[parameter].pattern.type;
}

static inline bool function_takes_functions(const Instance *instance) {
    bool takes = false;
    for (size_t i = 0; i < instance->signature.parameter_count; i++) {
        takes |= signature_type(&instance->signature, i).kind == TYPE_FUNCTION;
    }
    return takes;
}

static inline Str instance_symbol(const Instance *instance) {
    return instance->callables ? instance->symbol : instance->function->symbol;
}

// Warp numbers the lines of a specialised function from 0.
static inline uint32_t instance_first_line(const Instance *instance) {
    return instance->is_specialised ? 0 : instance->function->node->definition->first_line;
}

// Where a node of the function is in a table that has an entry for each.
static inline size_t function_node_index(const Function *function, const Node *node) {
    return node->serial - function->node->definition->first_node;
}

static inline size_t function_node_count(const Function *function) {
    return function->node->definition->node_count;
}

void instances_add(Instances *instances, Program *program, Instance *instance);

// Reads the closure's signature. What is wrong with it becomes the function's flaw.
Function *definition_function(Program *program, const Closure *closure, FunctionKind kind, Str key);

// Gives the function the next C++ name of its key.
void definition_number(Program *program, Function *function);

// The instance of a generic function for these types, which is made if it is new.
Instance *definition_specialise(Program *program, Function *function, const Type *types);

// What a name means in the function, if it is no local. NULL if nothing.
const Object *definition_look_up(const Function *function, const Name *name);

// A type, or a flawed object.
const Object *definition_struct(Program *program, const Class *class);

bool signatures_equal(const Signature *a, const Signature *b);
