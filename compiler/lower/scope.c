#include "compiler/lower/scope.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 32 };

static void *with_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    void *larger = arena_take(arena, *capacity * size);
    return count > 0 ? memcpy(larger, items, count * size) : larger;
}

static void set_value(Binding *binding, Value *value) {
    if (binding->value) {
        binding->value->holder_count--;
    }
    if (value) {
        value->holder_count++;
    }
    binding->value = value;
}

static void save(Scope *scope, size_t position) {
    Binding *binding = &scope->bindings[position];
    Changes *trail = &scope->trail;
    trail->items =
        with_room(scope->arena, trail->items, trail->count, &scope->trail_capacity, sizeof(Change));
    trail->items[trail->count++] =
        (Change){position, binding->name, binding->value, .saved_in = binding->saved_in};
    binding->saved_in = scope->mark->number;
}

void scope_bind(Scope *scope, const Name *name, Value *value) {
    NameEntry *entry = name_map_enter(&scope->positions, scope->arena, name);
    if (entry->number >= scope->count || scope->bindings[entry->number].name != name) {
        scope->bindings = with_room(scope->arena, scope->bindings, scope->count, &scope->capacity,
                                    sizeof(Binding));
        entry->number = scope->count++;
        scope->bindings[entry->number] = (Binding){.name = name};
    } else if (scope->mark && entry->number < scope->mark->binding_count &&
               scope->bindings[entry->number].saved_in != scope->mark->number) {
        save(scope, entry->number);
    }
    set_value(&scope->bindings[entry->number], value);
}

void scope_mark(Scope *scope, ScopeMark *mark) {
    *mark = (ScopeMark){++scope->mark_count, scope->count, scope->trail.count, scope->mark};
    scope->mark = mark;
}

// Of the entries for one name, the earliest has its value at the mark.
static int compare_changes(const void *a, const void *b) {
    const Change *left = a;
    const Change *right = b;
    return left->position != right->position ? (left->position > right->position) * 2 - 1
                                             : (left->saved_in > right->saved_in) * 2 - 1;
}

Changes scope_changes(const Scope *scope, const ScopeMark *mark) {
    size_t saved = scope->trail.count - mark->trail_length;
    Change *items =
        arena_take(scope->arena, (saved + scope->count - mark->binding_count) * sizeof *items);
    for (size_t i = 0; i < saved; i++) {
        items[i] = scope->trail.items[mark->trail_length + i];
    }
    if (saved > 1) {
        qsort(items, saved, sizeof *items, compare_changes);
    }
    Changes changes = {items, 0};
    for (size_t i = 0, last = SIZE_MAX; i < saved; i++) {
        Change change = items[i];
        change.after = scope->bindings[change.position].value;
        if (change.position != last && change.position < mark->binding_count &&
            change.after != change.before) {
            items[changes.count++] = change;
        }
        last = change.position;
    }
    for (size_t i = mark->binding_count; i < scope->count; i++) {
        if (scope->bindings[i].value) {
            items[changes.count++] =
                (Change){i, scope->bindings[i].name, .after = scope->bindings[i].value};
        }
    }
    return changes;
}

Changes scope_undo(Scope *scope) {
    const ScopeMark *mark = scope->mark;
    Changes changes = scope_changes(scope, mark);
    while (scope->trail.count > mark->trail_length) {
        const Change *change = &scope->trail.items[--scope->trail.count];
        set_value(&scope->bindings[change->position], change->before);
        scope->bindings[change->position].saved_in = change->saved_in;
    }
    while (scope->count > mark->binding_count) {
        set_value(&scope->bindings[--scope->count], NULL);
    }
    scope->mark = mark->outer;
    return changes;
}
