#include "generator/compose.h"

#include "generator/categories.h"
#include "generator/finish/finish.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDE_PERCENT = 4, MAX_TRIES = 1000 };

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

// The library is part of the program, so a fault in it is a bug and not bad input.
static _Noreturn void library_fault(const char *subject, const char *problem) {
    fprintf(stderr, "farm: the generator's library is faulty: %s%s\n", subject, problem);
    abort();
}

void composer_open(Composer *composer, const Target *target) {
    composer->program.target = target;
    composer->program.builtins = builtins_create(target);
    Error error;
    if (!categories_read_library(&composer->grammar, &error)) {
        library_fault(error.message, "");
    }
    for (size_t i = 0; i < category_count(); i++) {
        composer->roots[i] = grammar_part(&composer->grammar, str_from(category_at(i)->name));
        if (composer->roots[i]->rule_count == 0) {
            library_fault(category_at(i)->name, " has no rules");
        }
    }
    composer->expander = expander_create(&composer->grammar, &composer->program);
}

void composer_close(Composer *composer) {
    expander_destroy(composer->expander);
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

static bool try_kernel(Composer *composer, size_t category, SynthSize size) {
    Program *program = &composer->program;
    Random *random = &program->random;
    unsigned flags = category_at(category)->flags;
    program->style = style_draw(random, size == SYNTH_SIZE_SMALL);
    program->style.is_wide = flags & CATEGORY_WIDE && random_percent(random, WIDE_PERCENT);
    if (flags & CATEGORY_HELPERS) {
        program->style.outlines = 60;
    }
    memset(program->bundles, 0, sizeof program->bundles);
    int spare = random_between(random, SIZES[size].least, SIZES[size].most);
    if (!expand_kernel(composer->expander, composer->roots[category], spare) ||
        (flags & CATEGORY_HELPERS && program->count.functions == 1) || !finish_prune(program) ||
        !finish_tidy(program)) {
        return false;
    }
    bool wants_structs = flags & CATEGORY_STRUCTS || program->style.uses_structs;
    const Names *theme = wants_structs ? theme_of(program) : NULL;
    return (theme && finish_structs(program, theme)) || !(flags & CATEGORY_STRUCTS);
}

const Program *compose(Composer *composer, size_t category, SynthSize size, Random random) {
    Program *program = &composer->program;
    program->random = random;
    size = size == SYNTH_SIZE_MIXED ? draw_size(&program->random) : size;
    for (int tries = 1; !try_kernel(composer, category, size); tries++) {
        if (tries == MAX_TRIES) {
            library_fault(category_at(category)->name, " yields no kernel");
        }
    }
    finish_names(program);
    return program;
}
