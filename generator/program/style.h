// Two sets of choices that are drawn anew for each kernel, each from a stream of its own.
#pragma once

#include "common/random.h"

// What steers the expansion of an algorithm.
typedef struct {
    uint32_t salt; // varies the weights of rules
    uint8_t size;  // of `vec` and `mat`
    bool is_wide;  // computes in float64
    bool in_place; // updates arrays instead of writing new ones

    // Percentages.
    uint8_t outlines;  // of parts, that become helper functions
    uint8_t constants; // of settings, that are constants and not arguments
    uint8_t module_constants;
    uint8_t options; // of the optional steps that the budget has room for, that are taken
} Approach;

typedef enum { ARGUMENTS_AS_USED, ARGUMENTS_ARRAYS_FIRST, ARGUMENTS_ARRAYS_LAST } ArgumentOrder;

// One author's habits. They change how a kernel reads, not what it does or which rules it has.
typedef struct {
    uint32_t salt; // varies the choice of names

    // Percentages.
    uint8_t inlines_loads;
    uint8_t inlines_locals;
    uint8_t comments;

    bool uses_structs;
    bool reuses_names;
    bool augments; // x += y
    bool has_docstrings;
    bool capitalises_comments;
    bool has_blank_lines;
    bool names_components; // v.x
    bool sized_types;      // wp.float32
    bool python_extremes;  // min, max and abs without `wp.`
    bool ndim_keyword;     // wp.array(dtype=float, ndim=2)
    bool wraps_constants;  // wp.constant(0.5)
    bool prefixes_helpers; // compute_drag
    bool annotates_results;
    bool nests_guards; // `if i < n:` around the work, rather than an early return
    bool avoids_where; // `a if c else b`
    bool outputs_first;
    uint8_t argument_order;
    bool labels_outputs;
    uint8_t columns;
} Style;

// The odds are near those of published Warp projects. A terse author names fewer values.
Style style_draw(Random *random, bool is_terse);
Approach approach_draw(Random *random, bool is_terse);
