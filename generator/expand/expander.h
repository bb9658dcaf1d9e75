// Expands a part of the grammar into a program, checking types and ranges as it goes.
//
// A function here that returns NULL, false or FLOW_FAILED has met something unsafe or pointless.
// That is no error: the nearest choice of a rule rolls the program back and tries another.
#pragma once

#include "generator/expand/expand.h"
#include "generator/expand/signatures.h"

enum {
    MAX_CHANGES = 2048,
    MAX_MEMORIES = 512,
    MAX_ACCESSES = 256,
    HASH_SLOTS = 1024,
    // No sound grammar comes near these, but one that recurs without end stops at them.
    MAX_NESTING = 200,
    MAX_EFFORT = 30000
};

typedef enum {
    MEMORY_VALUE,   // what a mention of the part gives
    MEMORY_LOAD,    // the thread's own element of its array
    MEMORY_INPUT,   // its array
    MEMORY_OUTPUT,  // the array that it is stored to
    MEMORY_SINK,    // the array that atomics change
    MEMORY_UNIFORM, // its argument or constant
} MemoryKind;

typedef struct Memory {
    const Part *part;
    MemoryKind kind;
    Variable *variable;
    const struct Memory *older; // of the same part
} Memory;

typedef struct {
    Variable *array;
    bool is_store;
} Access;

typedef struct {
    Variable *variable;
    Facts before;
} Change;

typedef struct {
    uint16_t changes, memories, accesses;
    int spent; // operations so far
} Tally;

struct Expander {
    Program *program;
    Signatures *signatures;
    uint16_t *note_of_rule;       // by rule id; stale unless that note is of that rule
    const Memory **newest_memory; // by part id

    Block *block;
    uint32_t conditions; // of this kernel, apart from its rank
    uint32_t serial;
    bool is_choosing; // no phrase covers the innermost choice that is being tried
    bool is_trusting;
    Blame blame;
    Blame *blames; // by rule id: where the rule last failed
    int nesting;   // of the expressions and blocks being expanded
    int effort;    // how many of them there have been
    int failures;
    int credit; // by how much a rule may overrun its share, at the cost of what follows
    Change changes[MAX_CHANGES];
    Memory memories[MAX_MEMORIES];
    Access accesses[MAX_ACCESSES];         // stores, and reads of other threads' elements
    uint32_t hashes[MAX_VARIABLES];        // of the locals that may be used again, else 0
    uint16_t variable_of_hash[HASH_SLOTS]; // the newest, if `hashes` agrees
    Tally tally;
};

typedef struct {
    ProgramCounts count;
    Tally tally;
    Block *block;
} Checkpoint;

// What a loop does to one variable: it is assigned within `settled`, and `added` is added to it.
typedef struct {
    Range settled;
    Range added;
    double outer_trips;
} Carry;

// One rule being expanded. Sets of locals are bits.
typedef struct {
    const Rule *rule;
    Expr **values;
    Carry *carries;
    uint32_t defined;
    uint32_t open;    // being assigned by an enclosing compound step
    uint32_t carried; // the same, by a loop
    double trips;     // of the enclosing loops together
    int spare;        // budget beyond the least that the rule costs
    int appetite;     // of the parts still to come
    int loops;
    int yields;
    Block *base;
    bool is_function;
    Expr *result;
    Str comment; // for its next line
} Frame;

typedef enum { FLOW_FAILED, FLOW_CONTINUES, FLOW_LEAVES } Flow;

static inline bool chance(Expander *expander, uint32_t percent) {
    return random_percent(&expander->program->random, percent);
}

static inline bool style_chance(Expander *expander, uint32_t percent) {
    return random_percent(&expander->program->style_random, percent);
}

static inline uint32_t draw(Expander *expander, size_t bound) {
    return random_below(&expander->program->random, (uint32_t)bound);
}

static inline bool may_descend(Expander *expander) {
    return expander->nesting < MAX_NESTING && ++expander->effort < MAX_EFFORT &&
           expander->tally.spent < MAX_EFFORT;
}

static inline bool in_kernel(const Expander *expander) {
    return expander->block->function == expander->program->functions;
}

// state.c: the program's variables, lines and blocks.
Checkpoint state_checkpoint(const Expander *expander);
void state_roll_back(Expander *expander, const Checkpoint *checkpoint);
bool state_change_facts(Expander *expander, Variable *variable, Facts facts);
void state_forget_memories(Expander *expander, size_t mark);
void state_forget_changes(Expander *expander, size_t mark);
Facts state_unknown_value(Expander *expander, Range range);
Naming state_naming(const Expander *expander, const Names *names, uint32_t key);
Variable *state_add_variable(Expander *expander, VariableKind kind, Type type, Facts facts,
                             Naming naming);
Line *state_add_line(Expander *expander, LineKind kind, Expr *target, Expr *value);
Block *state_enter_block(Expander *expander);
bool state_sees(const Expander *expander, const Variable *variable);
Expr *state_read(Expander *expander, Variable *variable);
Expr *state_define(Expander *expander, VariableKind kind, Expr *value, Naming naming);

// Like state_define, but a value that already has a name keeps it.
Expr *state_name_value(Expander *expander, VariableKind kind, Expr *value, Naming naming);
Variable *state_recall(const Expander *expander, const Part *part, MemoryKind kind);
bool state_remember(Expander *expander, const Part *part, MemoryKind kind, Variable *variable);

// build.c: expressions, checked. An operand may be NULL, and then so is the result.
Type build_type(const Expander *expander, Type type);
Expr *build_expr(Expander *expander, ExprKind kind, Type type, Expr *const *operands, size_t count);
Expr *build_literal(Expander *expander, Type type, Str text, double value);
Expr *build_operation(Expander *expander, const Operation *operation, Expr *const *operands,
                      size_t count);
Expr *build_construct(Expander *expander, Type type, Expr *const *operands, size_t count);
Expr *build_component(Expander *expander, Expr *const *operands, size_t count);
Expr *build_ternary(Expander *expander, Expr *condition, Expr *then, Expr *otherwise);

// arrays.c: inputs and outputs.
Expr *expand_input(Expander *expander, const Part *part);
Expr *array_input(Expander *expander, const Part *part, int rank);
Expr *array_own_element(Expander *expander, const Part *part);
Expr *array_load(Expander *expander, Expr *const *operands, size_t count);
Expr *array_store_target(Expander *expander, const Part *part, Expr **operands, size_t count,
                         Type type, bool is_update);
Expr *array_atomic_target(Expander *expander, const Part *part, Expr *const *indices, size_t rank,
                          Type type);
bool array_note_access(Expander *expander, Variable *array, bool is_store);

// evaluate.c: the grammar's expressions.
Expr *evaluate_node(Expander *expander, Frame *frame, const Node *node);
Expr *evaluate_local(Expander *expander, const Frame *frame, int local);
bool evaluate_all(Expander *expander, Frame *frame, const Node *node, size_t first, Expr **values);

// refine.c: narrows the ranges of variables, given that a condition has an outcome.
void refine_by_outcome(Expander *expander, const Expr *condition, bool outcome);

// steps.c and control.c: the grammar's statements.
Flow steps_run(Expander *expander, Frame *frame, const Step *step);
Flow control_run(Expander *expander, Frame *frame, const Step *step, bool *ran_the_rest);
Expr *steps_renew_local(Expander *expander, Frame *frame, int local, Expr *value);
int steps_share_budget(Expander *expander, Frame *frame, int appetite);

// choose.c. `tried` has a bit for each choice that has failed. A part's input counts as a last
// rule.
enum { NO_CHOICE = -1 };
int choose_rule(Expander *expander, const Part *part, int budget, uint64_t tried);

// glosses.c. Gives the newest line the words of the step that made it.
bool gloss_attach(Expander *expander, const Frame *frame, const Step *step, size_t first_line);

// The purposes that the kernel could not serve if it took the rule. One must always remain.
static inline uint64_t note_ruled_out(const Expander *expander, const Rule *rule) {
    const Program *program = expander->program;
    size_t count = program->count.notes;
    return rule->unfit | (count > 0 ? program->notes[count - 1].ruled_out : 0);
}

// parts.c: parts and their rules.
Note *note_open(Expander *expander, const Rule *rule);
void note_close(Expander *expander, Note *note, const Expr *value);
Expr *expand_part(Expander *expander, const Part *part, Expr *const *arguments, int budget);
Expr *expand_rule(Expander *expander, const Rule *rule, Expr *const *arguments, int budget,
                  bool is_function);
Flow expand_yield(Expander *expander, Frame *frame, Expr *value);

// functions.c: helper functions.
Expr *helper_define(Expander *expander, const Rule *rule, Expr *const *arguments, int budget);
Expr *helper_call(Expander *expander, Function *function, Expr *const *arguments);
