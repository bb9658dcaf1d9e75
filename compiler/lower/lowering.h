// The state of lowering one function, and the means to add variables and instructions to it.
#pragma once

#include "common/memory.h"
#include "compiler/ir.h"
#include "compiler/lower/scope.h"
#include "compiler/module/refusal.h"
#include "compiler/module/spelling.h"
#include "compiler/module/statics.h"
#include "compiler/template.h"

enum {
    LOWERING_MAX_DEPTH = 400,        // Warp itself overflows Python's stack a little later
    LOWERING_MAX_CHAIN_DEPTH = 1200, // the same along a chain of calls
    LOWERING_CALL_DEPTH = 3,         // what a call or a subscript counts against that
    LOWERING_MAX_EFFORT = 32 << 20,  // roughly the bytes of forward code in a module
    LOWERING_NODE_EFFORT = 4,
};

// The innermost loop, to which `break` and `continue` belong.
typedef struct {
    const Node *statement;
    const Loop *loop; // NULL if it is unrolled
    const ScopeMark *at_entry;
    const Name
        *active; // of an unrolled loop with a `continue`: whether this round is still running
    unsigned depth;
} Enclosing;

typedef struct {
    Program *program;
    const Target *target;
    const Function *function;
    Instance *instance;
    Body *body;
    Scope scope;
    NameMap counters; // the names that unrolled loops have counted with
    Enclosing enclosing;

    Block *block;
    Value **values_end;
    Need **needs_end;
    unsigned outer_depth; // at which the function was called
    uint32_t value_count;
    uint32_t label_count;
    uint32_t indentation;
    const Node *node; // the last one visited
    uint32_t line;    // the last one quoted
} Lowering;

#define REJECT(lowering, node, ...) refuse_wrong((lowering)->program, node, __VA_ARGS__)
#define UNSUPPORTED(lowering, node, ...) refuse_unsupported((lowering)->program, node, __VA_ARGS__)
#define TYPE_NAME(lowering, type) spelling_for_user((lowering)->program, type)

#define VALUES(...)                                                                                \
    ((Values){(Value *[]){__VA_ARGS__}, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *)})

#define ADD_INSTRUCTION(lowering, op, ...)                                                         \
    lowering_add_words(lowering, op, WORDS(__VA_ARGS__), sizeof(WORDS(__VA_ARGS__)) / sizeof(Str))

// Counts work against the module's limit.
_Noreturn void lowering_give_up(const Lowering *lowering);

static inline void lowering_spend(Lowering *lowering, size_t effort) {
    lowering->program->effort += effort;
    if (lowering->program->effort > LOWERING_MAX_EFFORT) {
        lowering_give_up(lowering);
    }
}

// The same for a small step, which is checked with the next.
static inline void lowering_owe(Lowering *lowering, size_t effort) {
    lowering->program->effort += effort;
}

void lowering_quote_line(Lowering *lowering, uint32_t line);
_Noreturn void lowering_too_deep(const Lowering *lowering);

// Quotes the node's line in a comment, unless that was the last line quoted.
static inline void lowering_visit(Lowering *lowering, const Node *node) {
    lowering->node = node;
    lowering_spend(lowering, LOWERING_NODE_EFFORT);
    if (node->line != lowering->line) {
        lowering_quote_line(lowering, node->line);
    }
}

// Visits a node whose children are about to be lowered. `weight` counts against the depth limit.
static inline void lowering_enter(Lowering *lowering, const Node *node, unsigned weight) {
    lowering_visit(lowering, node);
    lowering->program->depth += weight;
    if (lowering->program->depth > lowering->outer_depth + LOWERING_MAX_DEPTH ||
        lowering->program->depth > LOWERING_MAX_CHAIN_DEPTH) {
        lowering_too_deep(lowering);
    }
}

static inline void lowering_leave(Lowering *lowering, unsigned weight) {
    lowering->program->depth -= weight;
}

// Closes the scope's innermost mark.
Changes lowering_undo(Lowering *lowering);

// Notes the value's type and constant as those of the node, and returns the value.
static inline Value *lowering_keep_type(Lowering *lowering, const Node *node, Value *value) {
    Fact *fact = instance_fact(lowering->instance, node);
    fact->varies |= fact->is_reached && !constant_is_same(fact->constant, value->constant);
    fact->type = type_loaded(value->type);
    fact->constant = value->constant;
    fact->is_reached = true;
    return value;
}

// Whether Warp sees a literal here: a number, or a `wp.static` that it has replaced by a constant.
static inline bool lowering_literal(const Lowering *lowering, const Node *node) {
    return node->kind == NODE_NUMBER ||
           object_is(statics_replacement(lowering->instance, node), OBJECT_CONSTANT);
}

// The same, with or without a minus sign.
static inline bool lowering_signed_literal(const Lowering *lowering, const Node *node) {
    return lowering_literal(
        lowering, node->kind == NODE_UNARY && node->op == TOKEN_MINUS ? node->child : node);
}

// Values that are no variables.
Value *lowering_object(Lowering *lowering, const Object *object);
Value *lowering_loose_constant(Lowering *lowering, Constant constant);
Value *lowering_loose_int(Lowering *lowering, Integer value);

// Gives a value the next number, if it has no label yet.
Value *lowering_declare(Lowering *lowering, Value *value);
Value *lowering_variable(Lowering *lowering, Type type);
Value *lowering_constant(Lowering *lowering, Constant constant);
Value *lowering_int(Lowering *lowering, Integer value);

// A variable that is not declared, because C++ knows it already. The label lies in an arena.
Value *lowering_alias(Lowering *lowering, Str label, Type type);

// Both are in the arena: an empty list with room, and a copy.
Values lowering_reserve_values(Lowering *lowering, size_t capacity);
Values lowering_keep_values(Lowering *lowering, Values values);

Instruction *lowering_add(Lowering *lowering, Op op);
void lowering_add_words(Lowering *lowering, Op op, const Str *words, size_t count);

// The value itself, or if it is a reference, a variable that holds what it refers to.
Value *lowering_load(Lowering *lowering, Value *value);
void lowering_load_all(Lowering *lowering, Values values);
Value *lowering_copy(Lowering *lowering, Value *value);

// The type of a variable that receives either of two values whose types fit.
Type lowering_either_type(Lowering *lowering, Type first, Type second);

// Gives one result as itself, and any other number of them as the parts of a Value.
Value *lowering_call(Lowering *lowering, Callee callee, Values arguments, const Type *results,
                     size_t result_count);

// A call whose only result has its variable already.
void lowering_call_into(Lowering *lowering, Callee callee, Values arguments, Value *result);

// The module's scratch buffer, emptied, and then what has been written to it, in the arena.
Buffer *lowering_begin_text(Lowering *lowering);
Str lowering_end_text(Lowering *lowering);
Str lowering_text(Lowering *lowering, Str template, const Str *words);
Str lowering_int_text(Lowering *lowering, Integer value);
