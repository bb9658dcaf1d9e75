// Picks the category for an index, has a program composed, and prints it.
#include "generator/synth.h"

#include "common/memory.h"
#include "generator/categories.h"
#include "generator/compose.h"
#include "generator/print/print.h"
#include "generator/recipe/book.h"
#include "generator/specify/specify.h"

#include <stdlib.h>

enum { TRIAL_ATTEMPTS = 200 };

struct Synth {
    SynthSettings settings;
    Composer composer;
    RecipeBook *book;
    uint8_t *schedule; // of categories, for one round
    uint32_t round_length;
    Buffer source;
    Buffer name;
    Buffer description;
    Buffer specification;
    Buffer launch;
    ExtentMap extents;
};

// In a run, another algorithm would silently take the place of one that always fails.
static bool try_users_algorithms(Composer *composer, Error *error) {
    const Grammar *grammar = &composer->grammar;
    for (const Part *part = grammar->parts; part->id >= grammar->library_count; part = part->next) {
        Commission commission = {.size = SYNTH_SIZE_MEDIUM,
                                 .attempt = COMPOSE_MOST_ATTEMPTS - TRIAL_ATTEMPTS};
        if (part->flags & PART_ALGORITHM && algorithm_serves(part, false) &&
            !compose_only(composer, part, &commission, error)) {
            return false;
        }
    }
    return true;
}

bool synth_read_catalog(const char *grammar, SynthCatalog *catalog, Error *error) {
    categories_list(catalog);
    if (!grammar[0]) {
        return true;
    }
    // The latest target allows the most.
    SynthSettings settings = {.target = target_at(target_count() - 1), .grammar = grammar};
    Composer *composer = memory_allocate(1, sizeof *composer);
    bool is_sound =
        composer_open(composer, &settings, error) && try_users_algorithms(composer, error);
    *catalog = composer->catalog;
    composer_close(composer);
    free(composer);
    return is_sound;
}

const SynthCatalog *synth_catalog(const Synth *synth) {
    return &synth->composer.catalog;
}

// Each turn goes to the category that is furthest behind its share, so any stretch is balanced.
static void plan_round(Synth *synth) {
    const uint16_t *weights = synth->settings.weights;
    for (size_t i = 0; i < synth_catalog(synth)->count; i++) {
        synth->round_length += weights[i];
    }
    synth->schedule = memory_allocate(synth->round_length, 1);
    int64_t credits[SYNTH_MAX_CATEGORIES] = {0};
    for (size_t turn = 0; turn < synth->round_length; turn++) {
        size_t next = 0;
        for (size_t i = 0; i < synth_catalog(synth)->count; i++) {
            credits[i] += weights[i];
            next = credits[i] > credits[next] ? i : next;
        }
        credits[next] -= (int64_t)synth->round_length;
        synth->schedule[turn] = (uint8_t)next;
    }
}

static bool is_of_recipes(const Synth *synth, size_t category) {
    return synth_catalog(synth)->items[category].flags & CATEGORY_RECIPES;
}

static size_t algorithm_count(const Synth *synth, size_t category) {
    return is_of_recipes(synth, category) ? recipe_book_count(synth->book)
                                          : synth->composer.menus[category].count;
}

// Where only recipes are wanted, the grammar stays unread and every menu empty.
static bool open_library(Synth *synth, Error *error) {
    SynthSettings *settings = &synth->settings;
    SynthCatalog *catalog = &synth->composer.catalog;
    synth->book = recipe_book_open(settings, settings->kind ? settings->kind : "tile", error);
    if (!synth->book) {
        return false;
    }
    bool is_known = recipe_book_knows_algorithm(synth->book);
    if (settings->kind) {
        categories_list_one(settings->kind, catalog);
        settings->weights[0] = 1;
        return is_known || error_set(error, "there is no algorithm '%s' among the %s",
                                     settings->algorithm, settings->kind);
    }
    if (settings->algorithm && is_known) {
        return synth_read_catalog(settings->grammar ? settings->grammar : "", catalog, error);
    }
    return composer_open(&synth->composer, settings, error);
}

// One algorithm is drawn in those of the chosen categories that it names, if there are any.
static void narrow_to_algorithm(Synth *synth) {
    uint16_t *weights = synth->settings.weights;
    bool has_own = false;
    for (size_t i = 0; i < synth_catalog(synth)->count; i++) {
        weights[i] = algorithm_count(synth, i) > 0 ? weights[i] : 0;
        has_own |= weights[i] > 0 && synth->composer.menus[i].has_own;
    }
    for (size_t i = 0; has_own && i < synth_catalog(synth)->count; i++) {
        weights[i] = synth->composer.menus[i].has_own ? weights[i] : 0;
    }
}

// Leaves out the categories that have no algorithm of that length.
static bool narrow_to_huge(Synth *synth, Error *error) {
    uint16_t *weights = synth->settings.weights;
    bool has_any = false;
    for (size_t i = 0; i < synth_catalog(synth)->count; i++) {
        weights[i] = weights[i] > 0 && composer_offers_huge(&synth->composer, i) ? weights[i] : 0;
        has_any |= weights[i] > 0;
    }
    return has_any ||
           error_set(error, "no chosen algorithm comes to the 60 statements of --size huge. "
                            "Choose further categories, or --size large");
}

static bool check_categories(const Synth *synth, Error *error) {
    const char *when = synth->settings.backward ? " with --backward" : "";
    bool has_any = false;
    for (size_t i = 0; i < synth_catalog(synth)->count; i++) {
        if (synth->settings.weights[i] > 0 && algorithm_count(synth, i) == 0) {
            return error_set(error, "the category %s has no algorithm%s",
                             synth_catalog(synth)->items[i].name, when);
        }
        has_any |= synth->settings.weights[i] > 0;
    }
    return has_any || error_set(error, "no chosen category has that algorithm%s", when);
}

Synth *synth_create(const SynthSettings *settings, Error *error) {
    Synth *synth = memory_allocate(1, sizeof *synth);
    synth->settings = *settings;
    bool is_open = open_library(synth, error);
    if (is_open && settings->algorithm) {
        narrow_to_algorithm(synth);
    }
    if (!is_open || !check_categories(synth, error) ||
        (settings->size == SYNTH_SIZE_HUGE && !narrow_to_huge(synth, error))) {
        synth_destroy(synth);
        return NULL;
    }
    plan_round(synth);
    return synth;
}

void synth_destroy(Synth *synth) {
    if (!synth) {
        return;
    }
    composer_close(&synth->composer);
    recipe_book_close(synth->book);
    buffer_free(&synth->source);
    buffer_free(&synth->name);
    buffer_free(&synth->description);
    buffer_free(&synth->specification);
    buffer_free(&synth->launch);
    free(synth->schedule);
    free(synth);
}

// Every round starts at another turn, so that taking each k-th record favours no category.
size_t synth_category_of(const Synth *synth, uint64_t index) {
    Random of_round = random_seeded(synth->settings.seed, ~(index / synth->round_length));
    uint32_t turn =
        random_below(&of_round, synth->round_length) + (uint32_t)(index % synth->round_length);
    return synth->schedule[turn % synth->round_length];
}

static bool needs_launch(const Program *program) {
    for (size_t i = 0; i < program->argument_count; i++) {
        if (program->arguments[i]->part->flags & PART_STATED) {
            return true;
        }
    }
    return false;
}

static Str specify(Synth *synth, const SynthKernel *kernel) {
    Program *program = &synth->composer.program;
    Buffer *out = &synth->specification;
    buffer_clear(out);
    print_interface(program, kernel->name, out);
    BUFFER_LITERAL(out, "\n");
    buffer_append(out, kernel->description);
    BUFFER_LITERAL(out, "\n");
    specify_program(program, &program->arena, out);
    return buffer_text(out);
}

// Runs of one category each are unrelated too.
static Random random_for(const Synth *synth, size_t category, uint64_t index) {
    return random_seeded(synth->settings.seed + ((uint64_t)category << 32), index);
}

// Of every five variants, two make a group and three make the next.
static SynthKernel write_from_recipe(Synth *synth, size_t category, uint64_t index) {
    static const unsigned MEMBERS[] = {0, 1, 0, 1, 2};
    const char *kind = synth->settings.kind;
    unsigned member =
        kind && strcmp(kind, "variants") == 0 ? MEMBERS[index % COUNT_OF(MEMBERS)] : 0;
    SynthKernel kernel =
        recipe_book_write(synth->book, random_for(synth, category, index - member), member);
    kernel.category = category;
    kernel.group_start = index - member;
    return kernel;
}

bool synth_generate(Synth *synth, uint64_t index, uint32_t attempt, SynthKernel *kernel,
                    Error *error) {
    size_t category = synth_category_of(synth, index);
    if (is_of_recipes(synth, category)) {
        *kernel = write_from_recipe(synth, category, index);
        return attempt == 0 || recipe_refuse_retry(kernel, error);
    }
    Random random = random_for(synth, category, index);
    Commission commission = {category, synth->settings.size, .attempt = attempt};
    commission.seed = random_next(&random);
    commission.style_seed = random_next(&random);
    const Program *program = compose(&synth->composer, &commission, error);
    if (!program) {
        return false;
    }
    *kernel = (SynthKernel){.algorithm = program->algorithm->name,
                            .needs_launch = needs_launch(program),
                            .category = category,
                            .attempt = commission.attempt};
    buffer_clear(&synth->name);
    print_kernel_name(program, &synth->name);
    kernel->name = buffer_text(&synth->name);
    buffer_clear(&synth->description);
    print_description(program, &synth->description);
    kernel->description = buffer_text(&synth->description);
    buffer_clear(&synth->source);
    print_module(program, kernel->name, kernel->description, &synth->source);
    kernel->source = buffer_text(&synth->source);
    kernel->specification = specify(synth, kernel);
    buffer_clear(&synth->launch);
    extents_find(&synth->extents, program, &synth->composer.program.arena);
    print_launch(&synth->extents, &synth->launch);
    kernel->launch = buffer_text(&synth->launch);
    return true;
}
