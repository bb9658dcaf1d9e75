// The Warp releases that farm can imitate. They differ only in the named behaviours below: nothing
// else in the program compares versions.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *version;

    // What source means.
    bool subscript_annotations; // `wp.array[float]` is accepted
    bool short_circuits;        // `and` and `or` skip operands that cannot matter
    bool ternary_loads_in_arms; // an array element in `x if c else y` is read inside its arm
    bool augmented_runs_once;   // `x += e` evaluates `e` once
    bool wide_literals;         // `wp.float64(0.1)` does not pass through float32
    bool merges_after_branches; // the values of `if` and `else` are merged once, after both
    bool writes_through_slots;  // `a[i].y = e` writes in place and keeps its gradient
} Target;

size_t target_count(void);

// The first is the default.
const Target *target_at(size_t index);

// NULL if farm does not know that version.
const Target *target_find(const char *version);
