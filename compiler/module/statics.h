// `wp.static(...)`. Warp tries each when a function is defined, and puts the result in its place.
// Those that need the function's locals wait until it is lowered. Both kinds are hashed.
#pragma once

#include "compiler/module/program.h"

// What a local is, to an expression that mentions it. Zeroed, there is no such local.
typedef struct {
    Type type;
    const Constant *constant;
} StaticLocal;

typedef StaticLocal StaticLocals(const void *context, const Name *name);

// Tries all of the instance's. Gives a flaw if only running Python would tell how that ends.
const Flaw *statics_settle(Program *program, Instance *instance);

// The constant or function that has taken the node's place, or NULL.
static inline const Object *statics_replacement(const Instance *instance, const Node *node) {
    return instance->replaced ? instance->replaced[function_node_index(instance->function, node)]
                              : NULL;
}

// Evaluates one that has waited, and adds it to `values`. Refuses if that fails.
const Object *statics_evaluate(Program *program, const Instance *instance, const Node *call,
                               StaticLocals *locals, const void *context, StaticValues *values);
