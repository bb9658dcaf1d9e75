// The kernel being generated, with its helper functions: variables, and lines in nested blocks.
//
// Everything is appended to fixed arrays, so giving up on a rule only shortens them. A compound
// line is appended after its blocks, which puts a line added to an outer block meanwhile before it.
#pragma once

#include "common/random.h"
#include "generator/grammar/grammar.h"
#include "generator/program/expr.h"
#include "generator/program/style.h"
#include "language/builtins.h"

typedef struct Block Block;
typedef struct Line Line;

enum {
    MAX_VARIABLES = 1024,
    MAX_LINES = 1024,
    MAX_BLOCKS = 256,
    MAX_FUNCTIONS = 16,
    MAX_NOTES = 1024,
    MAX_THREAD_AXES = 4,
    MAX_HELPER_PARAMETERS = 12,
};

// Which word of which group of `names`.
typedef struct {
    const Names *names;
    uint32_t variant;
    uint32_t ordinal;
} Naming;

typedef enum {
    VARIABLE_LOCAL,
    VARIABLE_LOAD,      // a local that holds the thread's own element of an array
    VARIABLE_OPERAND,   // a local that only carries an argument into a rule
    VARIABLE_INDEX,     // a thread index or a loop counter
    VARIABLE_PARAMETER, // of the kernel or of a helper
    VARIABLE_CONSTANT,  // of the module
} VariableKind;

// The structs that a kernel's arguments can be gathered into.
typedef enum {
    BUNDLE_NONE,
    BUNDLE_SETTINGS, // single values
    BUNDLE_STATE,    // arrays
    BUNDLE_ITEMS,    // one array of structs, in place of an array for each field
    BUNDLE_COUNT
} BundleKind;

typedef struct {
    Str type_name;
    Str name;
    Str item_name;
    size_t field_count;
    const Line *first_use;  // of items: the kernel's line before which the thread loads its own
    const Line *last_store; // and after which it stores it again
} Bundle;

// What is known at the point that generation has reached.
typedef struct {
    Range range;
    const Expr *value;
    uint32_t hash;
    bool is_constant; // as its value is
} Facts;

struct Variable {
    VariableKind kind;
    Type type;
    Facts facts;
    Block *block;
    Naming naming;
    Naming role;         // fits every value of a chain that goes by one name
    const Part *part;    // of an argument of the kernel; otherwise NULL
    const Part *setting; // of a named constant; otherwise NULL
    Variable *source;    // of a helper's parameter: the caller's variable, if it is always the same
    Variable *replaces;  // the older value of the same thing, whose name it may take over
    bool is_mutable;
    bool is_looped;   // assigned in a loop, so Warp must not take it for a constant
    bool is_pinned;   // must stay a plain variable
    bool is_captured; // a helper's parameter that its part does not declare
    bool is_output;   // an array that is only written
    bool is_renewal;  // an output that takes the place of an input of the same name

    // Found when the program is complete.
    bool is_needed;
    bool is_read;       // for more than its shape
    bool follows_input; // its values may
    bool is_written;
    bool is_subscripted;
    bool needs_own_array; // is used in a way that a field of an array of structs cannot be
    bool spans_launch;    // an array whose first indices are somewhere those of the thread
    bool has_heir;
    bool is_inlined;
    uint16_t uses;
    Line *definition; // of an array, the kernel's outermost line that first mentions it
    Line *last_use;
    Variable *heir_of; // the variable whose name it has taken over
    BundleKind bundle; // the struct that it has become a field of
    Str name;
};

typedef enum {
    LINE_LET,    // target is a variable or a tuple of them
    LINE_ASSIGN, // to a variable, a component or an array element
    LINE_EFFECT,
    LINE_IF,
    LINE_FOR, // value is a tuple of the range's bounds
    LINE_WHILE,
    LINE_BREAK,
    LINE_CONTINUE,
    LINE_RETURN,
} LineKind;

// Words that stand for a line in the specification, and a value for each of their slots.
typedef struct {
    Str text;
    const Expr *slots[];
} Gloss;

struct Line {
    LineKind kind;
    Block *block;
    Expr *target;
    Expr *value;
    const Operation *operation; // of an augmented assignment
    Block *body;
    Block *otherwise;
    uint64_t outcomes; // of an if: a bit for what each branch ends by computing
    Str comment;
    const Gloss *gloss;

    // Found when the program is complete.
    Line *next;
    Line *previous;
    uint16_t position;
    uint16_t changes_before; // how many earlier lines change a variable or an array
    uint16_t width;
    bool is_volatile; // reads something that a later line may change
    bool is_kept;
};

struct Block {
    Block *parent; // for a function's body, the block of its first call
    Function *function;
    bool is_loop;
    bool is_elif; // meant to hold one `if` and nothing else
    Line *first;
    Line *last;
};

struct Function {
    const Rule *rule; // NULL for the kernel
    Block *body;
    Expr *result;
    Variable *parameters[MAX_HELPER_PARAMETERS];
    bool is_needed;
    bool draws; // random numbers
    Str name;
};

// A rule that went into the kernel. Notes up to `end` are from its body.
typedef struct {
    const Rule *rule;
    const Variable *result; // NULL if its value has no variable
    uint64_t ruled_out;     // the purposes that it or an earlier rule does not serve
    uint16_t end;
    uint16_t next;  // that an outer phrase can see: a phrase hides the notes of its own body
    char initial;   // of its part's name
    bool is_choice; // another kernel of the algorithm may lack it, so the description must tell
} Note;

typedef struct {
    uint16_t variables, lines, blocks, functions, notes, threads;
} ProgramCounts;

typedef struct {
    const Target *target;
    bool is_differentiated;
    const Part *algorithm;
    Builtins *builtins;
    Arena arena;
    Random random; // for the approach and the rules
    Random style_random;
    Approach approach;
    Style style;

    Variable variables[MAX_VARIABLES];
    Line lines[MAX_LINES];
    Block blocks[MAX_BLOCKS];
    Function functions[MAX_FUNCTIONS]; // the kernel is the first
    Note notes[MAX_NOTES];
    Variable *threads[MAX_THREAD_AXES];
    ProgramCounts count;

    // Found when the program is complete.
    Variable *arguments[MAX_VARIABLES]; // of the kernel, that it reads or writes
    size_t argument_count;
    Variable *constants[MAX_VARIABLES]; // of the module, that it reads
    size_t constant_count;
    Bundle bundles[BUNDLE_COUNT];
    Variable *extent_array; // whose shape is the launch's
    uint16_t statement_count;
    uint16_t last_return; // the position of the kernel's last early return
} Program;

static inline uint32_t hash_combine(uint32_t hash, uint64_t value) {
    return (
        uint32_t)(((value + hash * UINT64_C(0x100000001b3) + 1) * UINT64_C(0x9e3779b97f4a7c15)) >>
                  32);
}

// `key` tells apart the things for which a kernel chooses separately.
static inline Naming naming_in_style(const Style *style, const Names *names, uint32_t key) {
    return (Naming){names, hash_combine(style->salt, key) & UINT16_MAX, 0};
}

static inline bool variable_is_argument(const Program *program, const Variable *variable) {
    return variable->kind == VARIABLE_PARAMETER && variable->block == program->functions[0].body;
}

// The expression that is written where `expr` stands.
static inline const Expr *expr_as_written(const Expr *expr) {
    while (expr->kind == EXPR_VARIABLE && expr->variable->is_inlined) {
        expr = expr->variable->definition->value;
    }
    return expr;
}

// Whether a call passes its operand `index`; a parameter that the helper never reads is left out.
static inline bool operand_is_needed(const Expr *expr, size_t index) {
    return expr->kind != EXPR_CALL || expr->function->parameters[index]->is_needed;
}

static inline bool block_encloses(const Block *outer, const Block *block) {
    while (block && block != outer) {
        block = block->parent;
    }
    return block != NULL;
}

// For a helper's parameter, the kernel's variable that it stands for.
static inline Variable *variable_origin(Variable *variable) {
    while (variable->source) {
        variable = variable->source;
    }
    return variable;
}

static inline Axis array_axis(Variable *array, size_t axis) {
    const Part *part = variable_origin(array)->part;
    bool applies = part && (part->rank ? part->rank : 1) == array->type.dimensions;
    return applies ? part->axes[axis] : (Axis){.times = 1, .power = 1};
}

// Whether the first indices of an array element are the thread's own.
static inline bool element_follows_thread(const Program *program, const Expr *element) {
    if (element->count - 1 < program->count.threads) {
        return false;
    }
    for (size_t axis = 0; axis < program->count.threads; axis++) {
        if (element->operands[1 + axis]->hash != program->threads[axis]->facts.hash) {
            return false;
        }
    }
    return true;
}

// Whether an array element is the one at the thread's own indices, and so no other thread's.
static inline bool element_is_own(const Program *program, const Expr *element) {
    return element->count - 1 == program->count.threads && element_follows_thread(program, element);
}
