// A lowered function: numbered variables, and instructions that each become one line of C++.
//
// The same instructions are read three ways. The forward pass gives the function itself. Its
// adjoint replays them without their side effects, and then runs through them in reverse.
#pragma once

#include "compiler/module/program.h"

typedef struct Value Value;
typedef struct Instruction Instruction;
typedef struct Block Block;

typedef struct {
    Value **items;
    size_t count;
} Values;

// The elements that a constant slice picks along an axis of a tile.
typedef struct {
    int64_t start, step, length;
} Span;

// What an expression gives. Mostly that is a variable, which has a label. Without one it is a
// constant that has no variable yet, an `object`, the `parts` that a call returns, or nothing.
struct Value {
    Type type;
    Str label; // as in `var_<label>` and `adj_<label>`; it lies in an arena
    const Constant *constant;
    const Block *block; // in which it was made
    Value *next;

    const Object *object;
    Values parts;              // also the elements of a tuple
    Value *array;              // that holds the element to which this refers
    const struct Place *place; // how it is reached from a variable
    const struct Slot *slot;   // the part of an array's element that is about to be written
    const Span *span;
    uint32_t holder_count; // how many names are bound to it
    uint8_t slice_length;
    char digits[STR_WORD]; // the label of a numbered variable, as a word
};

// The C++ function that is called. Its texts are words (see str.h).
typedef struct {
    Str name;
    unsigned flags;     // CALL_*
    Str instance;       // its template arguments, in their brackets
    const Str *leading; // or NULL: what precedes the arguments, and what precedes their adjoints
    const Instance *function; // if it is a user's
} Callee;

typedef struct {
    Callee callee;
    Values arguments; // as they were given, which is where their adjoints go
    Values loaded;    // as they are passed
    Values results;
} Call;

typedef struct {
    Str text;
    uint32_t width; // in characters
    uint32_t line;
} Comment;

struct Block {
    Instruction *first;
    Instruction *last;
    const Block *heir; // a loop around that block clears this block's adjoints too
};

typedef enum { LOOP_WHILE, LOOP_RANGE, LOOP_COUNTED } LoopKind;

typedef struct {
    LoopKind kind;
    Str label;
    Block head; // up to and including the test
    Block body;
    Value *const *first_value; // the link to the first that was made inside
    size_t value_count;
    const Value *iterator;
    struct {
        const Value *counter;
        Str first, last, step;
        bool ascends;
    } counted;
} Loop;

// After the first three, an instruction is a row of emit/body.c's table with some words.
typedef enum {
    OP_COMMENT,
    OP_CALL,
    OP_LOOP,

    OP_SET,           // variable, expression
    OP_MOVE,          // variable, variable
    OP_WRITE_THROUGH, // pointer, variable
    OP_ADVANCE,       // variable, step
    OP_ASSERT,        // variable, message

    OP_IF,     // condition
    OP_IF_NOT, // condition
    OP_ELSE,
    OP_END,
    OP_REVERSE_IF,     // condition
    OP_REVERSE_IF_NOT, // condition

    OP_START,         // loop
    OP_EXIT_IF_FALSE, // loop, condition
    OP_EXIT_IF_EMPTY, // loop, iterator
    OP_EXIT_IF_PAST,  // loop, iterator, relation, bound
    OP_BREAK,         // loop
    OP_CONTINUE,      // loop

    OP_RETURN,       // label
    OP_RETURN_VALUE, // label, variable
    OP_RETURN_ZERO,
    OP_RESULT,       // position, variable
    OP_REVERSE_FROM, // label

    OP_POINT_AT,           // variable, place
    OP_SET_FIELD,          // struct, field, variable
    OP_ADD_FIELD_ADJOINT,  // struct, field, variable
    OP_SET_FIELD_ADJOINT,  // struct, field, variable
    OP_TAKE_FIELD_ADJOINT, // struct, field, variable
    OP_SET_DATA_ADJOINT,   // array, the type of its pointer, variable
    OP_STORE_SLOT,         // array, indices, access, variable, the array's adjoint
    OP_UPDATE_SLOT,        // the same, operation
} Op;

struct Instruction {
    Op op;
    uint32_t depth; // of indentation
    Instruction *previous;
    Instruction *next;
    union {
        Comment comment;
        Call *call;
        const Loop *loop;
        const Str *words;
    };
};

// A function that a body calls, or else a struct that it uses.
typedef struct Need {
    Instance *callee;
    bool is_differentiated; // by `wp.grad`
    Struct *structure;
    struct Need *next;
} Need;

// What lowering has found out about one node. Unrolling may bring it to a node many times.
typedef struct {
    Type type;
    const Constant *constant;
    const Builtin *builtin; // that a call names
    Instance *callee;       // of a call, or of a redefined operator
    bool is_reached;        // false in code that a constant condition leaves out
    bool varies;            // its constant or its callee was not the same each time
} Fact;

struct Body {
    Values parameters;
    Value *values; // in the order of their numbers
    Block code;
    Values results;
    Need *needs;          // in the order in which Warp meets them
    Fact *facts;          // see instance_fact
    StaticValues statics; // those that have waited for locals
    bool is_complete;
    bool uses_single_index;       // `i = wp.tid()`
    bool has_long_loop;           // of a constant count, too long to unroll
    bool borrows_shared_memory;   // without having a tile there
    Option shared_memory;         // whether it needs any, through calls too, once that is known
    Option custom_shared_memory;  // the same for the custom gradients and replays that it reaches
    bool takes_derivative;        // with `wp.grad`, so that it has no adjoint of its own
    const Node *passes_reference; // a call of a function that takes a `wp.ref`
    const Node *without_adjoint;  // a statement that Warp cannot differentiate
};

// Statements, expressions, parameters and assigned names have one. That of any other node is zero.
static inline Fact *instance_fact(const Instance *instance, const Node *node) {
    return &instance->body->facts[function_node_index(instance->function, node)];
}

// A label that begins with this is a C++ name as it stands, and takes no `var_`.
#define BARE_LABEL "@"

static inline bool value_is_variable(const Value *value) {
    return value->label.length > 0;
}
