#include "generator/compose.h"

#include "generator/finish/finish.h"

enum { WIDE_PERCENT = 4, TRIES_PER_ALGORITHM = 8, MAX_ALGORITHMS_TRIED = 200, LEAST_SPARE = 3 };

// How many operations a kernel has beyond the least that its category needs.
static const struct {
    int least;
    int most;
    uint32_t percent_of_mix;
} SIZES[] = {
    [SYNTH_SIZE_SMALL] = {3, 11, 31},
    [SYNTH_SIZE_MEDIUM] = {14, 36, 45},
    [SYNTH_SIZE_LARGE] = {60, 120, 24},
};

bool composer_open(Composer *composer, const SynthSettings *settings, Error *error) {
    Grammar *grammar = &composer->grammar;
    composer->program.target = settings->target;
    composer->program.is_differentiated = settings->backward;
    composer->program.builtins = builtins_create(settings->target);
    if (!categories_read_library(grammar, error) || !menu_check_grammar(grammar, error)) {
        return false;
    }
    const char *name = settings->algorithm;
    const Part *only = name ? grammar_find_algorithm(grammar, str_from(name)) : NULL;
    if (name && !only) {
        return error_set(error, "there is no algorithm '%s'", name);
    }
    for (size_t i = 0; i < category_count(); i++) {
        composer->menus[i] = menu_of_category(grammar, category_at(i), only, settings->backward);
    }
    composer->expander = expander_create(grammar, &composer->program);
    return true;
}

void composer_close(Composer *composer) {
    if (composer->expander) {
        expander_destroy(composer->expander);
    }
    builtins_destroy(composer->program.builtins);
    grammar_free(&composer->grammar);
    arena_free(&composer->program.arena);
}

static SynthSize draw_size(Random *random) {
    SynthSize size = SYNTH_SIZE_SMALL;
    for (uint32_t point = random_below(random, 100); point >= SIZES[size].percent_of_mix; size++) {
        point -= SIZES[size].percent_of_mix;
    }
    return size;
}

// The first note with a theme names the structs; the kernel's own rule is the first of all.
static const Names *theme_of(const Program *program) {
    for (size_t i = 0; i < program->count.notes; i++) {
        if (program->notes[i].rule->part->theme.count > 0) {
            return &program->notes[i].rule->part->theme;
        }
    }
    return NULL;
}

static bool try_kernel(Composer *composer, size_t category, SynthSize size, const Part *algorithm,
                       int spare) {
    Program *program = &composer->program;
    Random *random = &program->random;
    unsigned flags = category_at(category)->flags;
    program->style = style_draw(random, size == SYNTH_SIZE_SMALL);
    program->style.is_wide = flags & CATEGORY_WIDE && random_percent(random, WIDE_PERCENT);
    if (flags & CATEGORY_HELPERS) {
        program->style.outlines = 60;
    }
    memset(program->bundles, 0, sizeof program->bundles);
    if (!expand_kernel(composer->expander, algorithm, spare) ||
        (flags & CATEGORY_HELPERS && program->count.functions == 1) || !finish_prune(program) ||
        !finish_tidy(program)) {
        return false;
    }
    bool wants_structs = flags & CATEGORY_STRUCTS || program->style.uses_structs;
    const Names *theme = wants_structs ? theme_of(program) : NULL;
    return (theme && finish_structs(program, theme)) || !(flags & CATEGORY_STRUCTS);
}

static bool try_algorithm(Composer *composer, size_t category, SynthSize size) {
    Random *random = &composer->program.random;
    const Menu *menu = &composer->menus[category];
    int budget = menu->least_cost + random_between(random, SIZES[size].least, SIZES[size].most);
    const Part *algorithm = menu_choose(menu, budget, random);
    int spare = budget - algorithm->cost.least;
    for (int tries = 0; tries < TRIES_PER_ALGORITHM; tries++) {
        if (try_kernel(composer, category, size, algorithm,
                       spare > LEAST_SPARE ? spare : LEAST_SPARE)) {
            return true;
        }
    }
    return false;
}

static void explain_failure(const Composer *composer, Error *error) {
    const Part *algorithm = composer->program.algorithm;
    Blame blame = expander_blame(composer->expander, algorithm->rules);
    if (blame.file) {
        error_set(error,
                  "%s:%d: %.*s yields no kernel, as this step is ill-typed, unsafe or pointless",
                  blame.file, blame.line, STR_ARGS(algorithm->name));
    } else {
        error_set(error,
                  "%s:%d: %.*s yields no kernel: a step reaches no output, or it lacks what its "
                  "category needs",
                  algorithm->file, algorithm->line, STR_ARGS(algorithm->name));
    }
}

const Program *compose(Composer *composer, size_t category, SynthSize size, Random random,
                       Error *error) {
    Program *program = &composer->program;
    program->random = random;
    size = size == SYNTH_SIZE_MIXED ? draw_size(&program->random) : size;
    for (int tries = 0; tries < MAX_ALGORITHMS_TRIED; tries++) {
        if (try_algorithm(composer, category, size)) {
            finish_names(program);
            return program;
        }
    }
    explain_failure(composer, error);
    return NULL;
}
