#include "generator/compose.h"

#include "generator/finish/finish.h"

enum {
    WIDE_PERCENT = 4,
    LEAST_SPARE = 3,
    ATTEMPTS_PER_ALGORITHM = 6,
    SPARING_PERCENT = 10,
    LONG_PERCENT = 25, // of large kernels, that get an algorithm which grows long
    TRIALS = 3,
};

// In statements.
enum { LEAST_LONG = 36, LEAST_HUGE = 60, MOST_STATEMENTS = 300 };

// Draws in which to find an algorithm that grows so long.
enum { MOST_DRAWS = 500 };

// After so many attempts, a kernel of a mix that was to be huge is large instead.
enum { HUGE_PATIENCE = 6 };

// How many operations a kernel has beyond the least that its category needs.
static const struct {
    int least;
    int most;
    uint32_t percent_of_mix;
} SIZES[] = {
    [SYNTH_SIZE_SMALL] = {3, 11, 25},
    [SYNTH_SIZE_MEDIUM] = {14, 40, 43},
    [SYNTH_SIZE_LARGE] = {45, 110, 29},
    [SYNTH_SIZE_HUGE] = {200, 700, 3},
};

bool composer_open(Composer *composer, const SynthSettings *settings, Error *error) {
    return categories_read(&composer->grammar, settings->grammar ? settings->grammar : "",
                           &composer->catalog, error) &&
           composer_start(composer, settings, error);
}

bool composer_start(Composer *composer, const SynthSettings *settings, Error *error) {
    Grammar *grammar = &composer->grammar;
    composer->program.target = settings->target;
    composer->program.is_differentiated = settings->backward;
    composer->program.builtins = builtins_create(settings->target);
    const char *name = settings->algorithm;
    const Part *only = name ? grammar_find_algorithm(grammar, str_from(name)) : NULL;
    if (name && !only) {
        return error_set(error, "there is no algorithm '%s'", name);
    }
    for (size_t i = 0; i < composer->catalog.count; i++) {
        composer->menus[i] =
            menu_of_category(grammar, &composer->catalog.items[i], only, settings->backward);
    }
    composer->reaches = ARENA_ARRAY(&grammar->arena, uint16_t, grammar->part_count);
    composer->expander = expander_create(grammar, &composer->program);
    return true;
}

void composer_close(Composer *composer) {
    if (composer->expander) {
        expander_destroy(composer->expander);
    }
    if (composer->program.builtins) {
        builtins_destroy(composer->program.builtins);
    }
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

static void draw_habits(Program *program, unsigned flags, SynthSize size) {
    bool is_terse = size == SYNTH_SIZE_SMALL;
    program->style = style_draw(&program->style_random, is_terse);
    Approach *approach = &program->approach;
    *approach = approach_draw(&program->random, is_terse);
    approach->is_wide = flags & CATEGORY_WIDE && random_percent(&program->random, WIDE_PERCENT);
    approach->outlines = flags & CATEGORY_HELPERS ? 60 : approach->outlines;
    // The backward pass would read the new values.
    approach->in_place &= !program->is_differentiated;
    if (size == SYNTH_SIZE_HUGE) {
        approach->options = 90;
        program->style.inlines_locals = SPARING_PERCENT;
        program->style.inlines_loads = SPARING_PERCENT;
    }
}

static bool gather_structs(Program *program, unsigned flags) {
    bool is_required = flags & CATEGORY_STRUCTS;
    const Names *theme = is_required || program->style.uses_structs ? theme_of(program) : NULL;
    Random *random = is_required ? &program->random : &program->style_random;
    return (theme && finish_structs(program, theme, random)) || !is_required;
}

static bool build(Composer *composer, const Part *algorithm, unsigned flags, SynthSize size,
                  int budget) {
    Program *program = &composer->program;
    int spare = budget - algorithm->cost.least;
    draw_habits(program, flags, size);
    memset(program->bundles, 0, sizeof program->bundles);
    return expand_kernel(composer->expander, algorithm,
                         spare > LEAST_SPARE ? spare : LEAST_SPARE) &&
           !(flags & CATEGORY_HELPERS && program->count.functions == 1) && finish_prune(program) &&
           finish_dependence(program) && finish_tidy(program) &&
           program->statement_count <= MOST_STATEMENTS && gather_structs(program, flags);
}

// Costs count operations, and overrate what is shared. So to learn how long an algorithm can grow,
// it is tried, always with the same seeds.
static int reach_of(Composer *composer, const Part *algorithm) {
    Program *program = &composer->program;
    uint16_t *reach = &composer->reaches[algorithm->id];
    if (*reach > 0 || algorithm->cost.least + algorithm->cost.appetite < LEAST_LONG) {
        return *reach;
    }
    *reach = 1;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        program->random = program->style_random = random_seeded(0, trial);
        if (build(composer, algorithm, 0, SYNTH_SIZE_HUGE, SIZES[SYNTH_SIZE_HUGE].most) &&
            program->statement_count > *reach) {
            *reach = program->statement_count;
        }
    }
    return *reach;
}

bool composer_offers_huge(Composer *composer, size_t category) {
    const Menu *menu = &composer->menus[category];
    for (size_t i = 0; i < menu->count; i++) {
        if (reach_of(composer, menu->offers[i].algorithm) >= LEAST_HUGE) {
            return true;
        }
    }
    return false;
}

// Of the algorithms that it draws, the first that grows long enough, or else the longest.
static const Part *choose_long(Composer *composer, const Menu *menu, int least, Random *random) {
    const Part *best = menu_draw(menu, random);
    for (int i = 0; i < MOST_DRAWS && reach_of(composer, best) < least; i++) {
        const Part *other = menu_draw(menu, random);
        best = reach_of(composer, other) > reach_of(composer, best) ? other : best;
    }
    return best;
}

static bool attempt(Composer *composer, const Commission *commission, SynthSize size,
                    bool insists) {
    Program *program = &composer->program;
    const Menu *menu = &composer->menus[commission->category];
    Random choice =
        random_seeded(commission->seed, ~(uint64_t)(commission->attempt / ATTEMPTS_PER_ALGORITHM));
    int budget = menu->least_cost + random_between(&choice, SIZES[size].least, SIZES[size].most);
    bool is_long = size == SYNTH_SIZE_LARGE && random_percent(&choice, LONG_PERCENT);
    const Part *algorithm = size == SYNTH_SIZE_HUGE
                                ? choose_long(composer, menu, LEAST_HUGE, &choice)
                            : is_long ? choose_long(composer, menu, LEAST_LONG, &choice)
                                      : menu_choose(menu, budget, &choice);
    budget *= 1 + is_long;
    insists &= commission->size == SYNTH_SIZE_HUGE || reach_of(composer, algorithm) >= LEAST_HUGE;

    program->random = random_seeded(commission->seed, 1 + commission->attempt);
    program->style_random = random_seeded(commission->style_seed, commission->attempt);
    return build(composer, algorithm, composer->catalog.items[commission->category].flags, size,
                 budget) &&
           (!insists || program->statement_count >= LEAST_HUGE);
}

static void explain_failure(const Composer *composer, Error *error) {
    const Part *algorithm = composer->program.algorithm;
    Blame blame = expander_blame(composer->expander, algorithm->rules);
    if (blame.file) {
        error_set(error,
                  "%s:%d: %.*s yields no kernel, as this step is ill-typed, unsafe or pointless",
                  blame.file, blame.line, STR_ARGS(algorithm->name));
    } else {
        error_set(
            error,
            "%s:%d: %.*s yields no kernel: a step reaches no output, an output follows from no "
            "input, it lacks what its category needs, or its adjoint is wrong",
            algorithm->file, algorithm->line, STR_ARGS(algorithm->name));
    }
}

const Program *compose(Composer *composer, Commission *commission, Error *error) {
    Program *program = &composer->program;
    Random random = random_seeded(commission->seed, 0);
    bool is_mixed = commission->size == SYNTH_SIZE_MIXED;
    SynthSize size = is_mixed ? draw_size(&random) : commission->size;
    for (; commission->attempt < COMPOSE_MOST_ATTEMPTS; commission->attempt++) {
        bool insists =
            size == SYNTH_SIZE_HUGE && (!is_mixed || commission->attempt < HUGE_PATIENCE);
        bool settles = size == SYNTH_SIZE_HUGE && !insists;
        if (attempt(composer, commission, settles ? SYNTH_SIZE_LARGE : size, insists)) {
            finish_names(program);
            return program;
        }
    }
    explain_failure(composer, error);
    return NULL;
}

const Program *compose_only(Composer *composer, const Part *algorithm, Commission *commission,
                            Error *error) {
    composer->only = (Offer){algorithm, 1};
    composer->menus[0] = (Menu){&composer->only, 1, .least_cost = algorithm->cost.least};
    commission->category = 0;
    return compose(composer, commission, error);
}
