// A function's local names, in the order in which they were first bound. That order reaches the
// output: branches and loops reconcile their variables in it.
//
// What a branch or a loop has changed is kept on a trail, so that neither costs more for the names
// that it leaves alone.
#pragma once

#include "compiler/ir.h"

typedef struct {
    const Name *name;
    Value *value;      // NULL once it is unbound
    uint32_t saved_in; // the mark for which its earlier value is on the trail
} Binding;

// A binding as it was at a mark and as it is now. `before` is NULL if it is new.
typedef struct {
    size_t position;
    const Name *name;
    Value *before;
    Value *after;
    uint32_t saved_in;
} Change;

typedef struct {
    Change *items;
    size_t count;
} Changes;

typedef struct ScopeMark {
    uint32_t number;
    size_t binding_count;
    size_t trail_length;
    const struct ScopeMark *outer;
} ScopeMark;

// Zeroed but for its arena, a Scope is empty.
typedef struct {
    Arena *arena;
    NameMap positions;
    Binding *bindings;
    size_t count;
    size_t capacity;
    Changes trail;
    size_t trail_capacity;
    const ScopeMark *mark; // the innermost
    uint32_t mark_count;
} Scope;

// NULL if the name is not bound.
static inline Value *scope_find(const Scope *scope, const Name *name) {
    const NameEntry *entry = name_map_find(&scope->positions, name);
    return entry && entry->number < scope->count && scope->bindings[entry->number].name == name
               ? scope->bindings[entry->number].value
               : NULL;
}

// A NULL value unbinds the name.
void scope_bind(Scope *scope, const Name *name, Value *value);

static inline bool scope_holds(const Value *value) {
    return value->holder_count > 0;
}

// The mark must stay where it is until scope_undo.
void scope_mark(Scope *scope, ScopeMark *mark);

// All since a mark that is still open, in the order of the names.
Changes scope_changes(const Scope *scope, const ScopeMark *mark);

// Goes back to the innermost mark, closes it, and gives what had changed.
Changes scope_undo(Scope *scope);
