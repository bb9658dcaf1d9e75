#include "generator/program/style.h"

#define ONE_OF(random, ...)                                                                        \
    ((const uint8_t[]){__VA_ARGS__})[random_below(random, sizeof((const uint8_t[]){__VA_ARGS__}))]

// One statement for each draw, since C leaves the order within an initialiser open.
Approach approach_draw(Random *random, bool is_terse) {
    Approach approach = {.salt = (uint32_t)random_next(random), .options = 70};
    approach.size = ONE_OF(random, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4);
    approach.in_place = random_percent(random, 40);
    approach.outlines =
        is_terse ? ONE_OF(random, 0, 0, 0, 50) : ONE_OF(random, 0, 0, 0, 25, 50, 80);
    approach.constants = ONE_OF(random, 0, 0, 20, 40, 70);
    approach.module_constants = ONE_OF(random, 0, 100, 100);
    return approach;
}

Style style_draw(Random *random, bool is_terse) {
    Style style = {.salt = (uint32_t)random_next(random)};
    style.inlines_loads =
        is_terse ? ONE_OF(random, 50, 70, 85) : ONE_OF(random, 10, 30, 50, 70, 90);
    style.inlines_locals = is_terse ? ONE_OF(random, 50, 70, 85) : ONE_OF(random, 10, 20, 35, 50);
    style.comments = is_terse ? 0 : ONE_OF(random, 0, 0, 35, 60, 90);

    style.uses_structs = !is_terse && random_percent(random, 5);
    style.reuses_names = random_percent(random, 40);
    style.augments = random_percent(random, 65);
    style.has_docstrings = random_percent(random, 45);
    style.capitalises_comments = random_percent(random, 45);
    style.has_blank_lines = !is_terse && random_percent(random, 75);
    style.names_components = random_percent(random, 35);
    style.sized_types = random_percent(random, 20);
    style.python_extremes = random_percent(random, 10);
    style.ndim_keyword = random_percent(random, 25);
    style.wraps_constants = random_percent(random, 50);
    style.prefixes_helpers = random_percent(random, 35);
    style.annotates_results = random_percent(random, 60);
    style.nests_guards = random_percent(random, 25);
    style.avoids_where = random_percent(random, 30);
    style.outputs_first = random_percent(random, 15);
    style.argument_order =
        ONE_OF(random, ARGUMENTS_AS_USED, ARGUMENTS_AS_USED, ARGUMENTS_ARRAYS_FIRST,
               ARGUMENTS_ARRAYS_FIRST, ARGUMENTS_ARRAYS_FIRST, ARGUMENTS_ARRAYS_LAST);
    style.labels_outputs = random_percent(random, 20) && !is_terse && !style.outputs_first;
    style.columns = ONE_OF(random, 88, 100, 120);
    return style;
}
