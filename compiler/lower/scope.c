#include "compiler/lower/scope.h"

enum { FIRST_CAPACITY = 32 };

static Binding *copy_bindings(const Scope *scope, size_t capacity) {
    Binding *copy = arena_take(scope->arena, capacity * sizeof *copy);
    return scope->count > 0 ? memcpy(copy, scope->bindings, scope->count * sizeof *copy) : copy;
}

void scope_bind(Scope *scope, Name *name, Value *value) {
    if (!scope_find(scope, name)) {
        if (scope->count == scope->capacity) {
            scope->capacity = scope->capacity ? 2 * scope->capacity : FIRST_CAPACITY;
            scope->bindings = copy_bindings(scope, scope->capacity);
        }
        name->scope_hint = scope->count++;
    }
    scope->bindings[name->scope_hint] = (Binding){name, value};
}

void scope_unbind(Scope *scope, const Name *name) {
    Binding *gap = &scope->bindings[name->scope_hint];
    memmove(gap, gap + 1, (--scope->count - name->scope_hint) * sizeof *gap);
    scope_resume(scope);
}

bool scope_holds(const Scope *scope, const Value *value) {
    for (size_t i = 0; i < scope->count; i++) {
        if (scope->bindings[i].value == value) {
            return true;
        }
    }
    return false;
}

Snapshot scope_snapshot(const Scope *scope) {
    return (Snapshot){copy_bindings(scope, scope->count), scope->count};
}

void scope_restore(Scope *scope, Snapshot snapshot) {
    for (scope->count = 0; scope->count < snapshot.count; scope->count++) {
        scope->bindings[scope->count] = snapshot.bindings[scope->count];
    }
    scope_resume(scope);
}

void scope_resume(Scope *scope) {
    for (size_t i = 0; i < scope->count; i++) {
        scope->bindings[i].name->scope_hint = i;
    }
}
