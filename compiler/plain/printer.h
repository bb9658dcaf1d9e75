// What the parts of the plain back end share: the state of one file, and what is known of each
// function in it.
//
// A function is studied (study.h) and then printed. Its callees come before it in both steps.
#pragma once

#include "common/memory.h"
#include "common/table.h"
#include "common/text.h"
#include "compiler/ir.h"

#include <sys/param.h>

enum { PLAIN_MAX_LOCALS = 512, PLAIN_MAX_RANK = 4 };

// Why printing has jumped back to its start.
enum { PRINTER_REFUSES = 1, PRINTER_STARTS_AGAIN };

// How tightly a piece of C++ binds.
typedef enum {
    LEVEL_CONDITIONAL,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_COMPARISON,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_REMAINDER, // as tight as a product in C++, but not to a reader
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POSTFIX,
    LEVEL_ATOM, // a name or a literal, which costs nothing to repeat
} Level;

typedef struct {
    Str text;
    Level level;
} Code;

typedef struct Variable Variable;

// An array, or what is left of one after some of its indices.
typedef struct {
    Code pointer;
    Code offset;         // from the indices so far, in units of what is left; may be empty
    Type type;           // with the dimensions that are left
    int rank;            // of the whole array
    Variable *parameter; // that gives the extents, or else...
    Str field;           // ...the field beside which they stand
} View;

// The leading indices that all subscripts of an array parameter share. See shortcut.h.
typedef struct {
    const Node *first; // of the subscripts
    unsigned uses;
    unsigned depth; // how many indices they share
    View view;      // after those, once it has a name
} Shortcut;

typedef struct Assignment {
    const Node *statement;
    const Node *value; // NULL if it is not one expression
    struct Assignment *next;
} Assignment;

// A C++ variable. One Python name may have several, in different blocks.
struct Variable {
    struct Local *local;
    Str spelling;
    Type type;
    const Node *declared_by; // its first target; NULL if it is declared apart, or is a parameter
    Assignment *assignments;
    unsigned writes;
    unsigned loop_depth;
    bool is_parameter;
    bool is_read;
    bool is_changed;     // in place, or through a reference
    bool is_stored;      // to an array that it is or holds
    bool is_scattered;   // some thread may store outside its own elements
    bool is_nonnegative; // at the point that is being printed
    bool is_positive;    // a size in a function that launches kernels
    bool starts_as_zero;
    bool shows_zero_sign; // see zeros.h
    Variable *origin;     // whose arrays it shares
    const Node *source;   // the array of which it is a view, or the call that makes a temporary
    View view;
    Shortcut *shortcut;
    const struct TileValue *tile;
    unsigned tile_indentation;   // at which that was made
    uint32_t last_change;        // where in the source it is last changed in place
    Str extents[PLAIN_MAX_RANK]; // of a parameter: the names of those that are needed
    Variable *shadowed;
    Variable *next_in_block;
    Variable *next_ahead;
};

// A name that a function mentions.
typedef struct Local {
    const Name *name;
    Str spelling; // empty if it is a global
    unsigned index;
    bool is_counter;
    Variable *visible;
} Local;

typedef struct {
    uint64_t words[PLAIN_MAX_LOCALS / 64];
} LocalSet;

// Of a branch or a loop.
typedef struct {
    LocalSet before;   // the locals whose earlier values may be read in it or after it
    LocalSet outlives; // those that may be read after it, or in its next round
    Variable *ahead;   // are declared before it
} Flow;

typedef struct {
    union {
        Local *local; // of a name
        Flow *flow;
    };
    Variable *variable;   // of a name, unless it is a global; of a subscript with a Shortcut
    uint32_t last_line;   // of a statement, or of the head of a compound one
    bool is_written;      // a name whose variable or array is changed here
    bool has_effect;      // a call that changes something, or what holds such a call
    bool shows_zero_sign; // see zeros.h
} Note;

// The line `if (test) return;` with which a kernel begins.
typedef struct {
    Code test;         // empty if there is none
    size_t start, end; // in the body's text
} Guard;

// A kernel or function.
typedef struct Routine {
    const Instance *instance;
    Note *notes;
    NameMap names; // Local
    unsigned local_count;
    Variable **parameters;
    const Node *thread_statement; // takes the thread's indices, and may move to the top
    const Node *moved_statement;  // the same, if it has
    unsigned thread_calls;
    bool tells_zeros_apart;   // calls a function to which -0.0 is not 0.0
    unsigned thread_effects;  // counts the stores and the like that each thread makes alone
    struct BlockState *block; // NULL without tiles
    bool is_stencil;          // a kernel that looks to either side along each of several axes
    bool is_vast; // its launch has several axes, and may have more threads than an int counts
    bool has_effect;
    bool hides_words; // a local has the name of one of CUDA's or our functions
    Str name;
    Str *results; // the parameters through which several are returned
    Str thread_indices[PLAIN_MAX_RANK];
    Str sizes[PLAIN_MAX_RANK]; // of the launch
    Guard guard;
    Str counter;               // of the loops whose counter has no name...
    const Node *counting_loop; // ...and the last that has used it
    struct Routine *next;
} Routine;

typedef struct PlainStruct {
    const Struct *definition;
    Str name;
    bool *is_stored; // by field
    struct PlainStruct *next;
} PlainStruct;

// The parts of the file, in its order.
typedef enum {
    SECTION_INCLUDES,
    SECTION_CONSTANTS,
    SECTION_STRUCTS,
    SECTION_STAND_INS, // helpers that farm_math.cuh has too, for a file without it
    SECTION_HELPERS,
    SECTION_FUNCTIONS,
    SECTION_COUNT
} Section;

typedef enum {
    INCLUDE_ASSERT = 1 << 0,
    INCLUDE_INTEGERS = 1 << 1,
    INCLUDE_STDIO = 1 << 2,
    INCLUDE_HALF = 1 << 3,
    INCLUDE_MATH = 1 << 4,
} Include;

typedef struct {
    Program *program;
    const Target *target;
    Arena *arena;
    PlainIndices indices;
    Table *vocabulary; // see words.h
    Buffer *sections;
    Buffer *body;  // of the function that is being printed
    Buffer *stack; // of texts that are being put together
    Diagnostic *diagnostic;
    jmp_buf *refused;

    Table *globals;    // what each name at the top of the file stands for
    Table *constants;  // by the names that the source has for them
    Table **yielded;   // the names that locals may not have
    unsigned attempts; // that have ended in one more of those
    Table *helpers;    // those that have been printed
    unsigned includes;
    PlainStruct *structs;
    Routine *routines;

    Routine *routine;
    unsigned indentation;
    unsigned loop_depth;
    uint32_t line;         // of the source: its comments have been printed up to here
    bool defers_breaks;    // lines will change in length, so they stay whole until lines_break_all
    bool hoists;           // calls with effects get statements of their own, to fix their order
    const Node *outermost; // the call that needs no such statement
    bool is_conditional;   // in an expression that may be evaluated never, or many times
} Printer;

// Says that farm cannot promise plain CUDA for something. The message completes "no plain CUDA
// for".
_Noreturn void printer_refuse(const Printer *printer, const Node *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline const Node *routine_body(const Routine *routine) {
    return routine->instance->function->node->child->next;
}

// Whether the kernel's threads all lie along x. See threads.h.
static inline bool routine_is_in_line(const Routine *kernel) {
    return !kernel->block && !kernel->is_stencil;
}

static inline const Fact *fact_of(const Printer *printer, const Node *node) {
    return instance_fact(printer->routine->instance, node);
}

static inline Note *note_of(const Printer *printer, const Node *node) {
    const Routine *routine = printer->routine;
    return &routine->notes[function_node_index(routine->instance->function, node)];
}

// NULL unless the node is the name of a local.
static inline Variable *variable_of(const Printer *printer, const Node *node) {
    return node->kind == NODE_NAME ? note_of(printer, node)->variable : NULL;
}

static inline bool variable_is_constant(const Variable *variable) {
    return variable->writes == 1 && !variable->is_changed &&
           (variable->declared_by || variable->is_parameter);
}

// The one whose arrays a variable is, or holds.
static inline Variable *variable_root(Variable *variable) {
    while (variable->origin) {
        variable = variable->origin;
    }
    return variable;
}

static inline bool node_is_path(const Node *node) {
    return node->kind == NODE_SUBSCRIPT || node->kind == NODE_ATTRIBUTE;
}

// The `a` of `a[i].x`.
static inline const Node *node_root(const Node *node) {
    while (node_is_path(node)) {
        node = node->child;
    }
    return node;
}

// The value of an argument, whether it is named or not.
static inline const Node *node_argument(const Node *argument) {
    return argument->kind == NODE_KEYWORD ? argument->child : argument;
}

// The first index of a subscript. The others follow it.
static inline const Node *node_indices(const Node *subscript) {
    const Node *inside = subscript->child->next;
    return inside->kind == NODE_TUPLE ? inside->child : inside;
}

static inline size_t node_count_from(const Node *first) {
    size_t count = 0;
    for (; first; first = first->next) {
        count++;
    }
    return count;
}

// Whether the node calls the built-in with this name.
static inline bool calls_builtin(const Printer *printer, const Node *node, const char *name) {
    const Builtin *builtin = node->kind == NODE_CALL ? fact_of(printer, node)->builtin : NULL;
    return builtin && str_is(builtin->name, name);
}
