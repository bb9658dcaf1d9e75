// Matches the arguments of a call against the overloads of a function.
#pragma once

#include "compiler/lower/lowering.h"

typedef struct {
    const Node *where;
    Values values;
    const Node **nodes;      // of each value, a KEYWORD if it is named; NULL if none has a node
    size_t expected_results; // how many names the results are unpacked into, or 0
} Arguments;

// A row of the table of built-ins, with its arguments in order and its types filled in.
typedef struct {
    const BuiltinOverload *overload;
    Values arguments; // those that are left to their defaults are NULL
    Type results[BUILTIN_MAX_RESULTS];
} Match;

enum { KNOWN_CALLS_SLOT_BITS = 8, KNOWN_CALL_MAX_ARGUMENTS = 3 };

// What a built-in has been found to do with arguments of some types, all given in order.
typedef struct {
    const Builtin *builtin;
    Type arguments[KNOWN_CALL_MAX_ARGUMENTS];
    const BuiltinOverload *overload;
    Type result;
} KnownCall;

// They outlast a module. Zeroed, none is known.
struct KnownCalls {
    KnownCall slots[1 << KNOWN_CALLS_SLOT_BITS];
    const Builtin *operators[TOKEN_KIND_COUNT];
};

// Finds the first overload that fits, and fails if none does.
bool overload_find_builtin(Lowering *lowering, const Builtin *builtin, const Arguments *arguments,
                           Match *match);

// The arguments in the order of the parameters. Fails if they do not fit.
bool overload_bind(Lowering *lowering, const Signature *signature, const Arguments *arguments,
                   Values *bound);

// Says that nothing called `name` takes these arguments.
_Noreturn void overload_reject(Lowering *lowering, Str name, const Arguments *arguments);

// Removes the argument of that name and returns it, or returns NULL.
Value *arguments_take(Arguments *arguments, Str keyword);

static inline bool arguments_is_named(const Arguments *arguments, size_t index) {
    return arguments->nodes && arguments->nodes[index]->kind == NODE_KEYWORD;
}

static inline bool arguments_has_names(const Arguments *arguments) {
    return arguments->values.count > 0 &&
           arguments_is_named(arguments, arguments->values.count - 1);
}
