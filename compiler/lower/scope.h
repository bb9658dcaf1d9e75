// A function's local names, in the order in which they were first bound. That order reaches the
// output: branches and loops reconcile their variables in it.
#pragma once

#include "compiler/ir.h"

typedef struct {
    Name *name;
    Value *value;
} Binding;

typedef struct {
    Binding *bindings;
    size_t count;
} Snapshot;

// Zeroed but for its arena, a Scope is empty.
typedef struct {
    Arena *arena;
    Binding *bindings;
    size_t count;
    size_t capacity;
} Scope;

// NULL if the name is not bound.
static inline Value *scope_find(const Scope *scope, const Name *name) {
    size_t index = name->scope_hint;
    return index < scope->count && scope->bindings[index].name == name
               ? scope->bindings[index].value
               : NULL;
}

void scope_bind(Scope *scope, Name *name, Value *value);
void scope_unbind(Scope *scope, const Name *name);
bool scope_holds(const Scope *scope, const Value *value);

Snapshot scope_snapshot(const Scope *scope);
void scope_restore(Scope *scope, Snapshot snapshot);

// Names remember where they stand in one scope only. Call this after another has been used.
void scope_resume(Scope *scope);
