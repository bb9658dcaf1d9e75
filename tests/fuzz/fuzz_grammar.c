// Any bytes as a user's grammar file: they are refused with a message, or their algorithms are
// drawn and printed without harm.
#include "common/memory.h"
#include "generator/compose.h"
#include "generator/grammar/folder.h"
#include "generator/print/print.h"
#include "generator/specify/specify.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void print_all(Program *program) {
    Buffer name = {0};
    Buffer text = {0};
    ExtentMap *extents = memory_allocate(1, sizeof *extents);
    print_kernel_name(program, &name);
    print_description(program, &text);
    print_module(program, buffer_text(&name), buffer_text(&name), &text);
    specify_program(program, &program->arena, &text);
    extents_find(extents, program, &program->arena);
    print_launch(extents, &text);
    free(extents);
    buffer_free(&name);
    buffer_free(&text);
}

static void draw_kernels(Composer *composer) {
    for (size_t category = 0; category < composer->catalog.count; category++) {
        Commission commission = {category, SYNTH_SIZE_LARGE, category, category,
                                 COMPOSE_MOST_ATTEMPTS - 4};
        Error error;
        if (composer->menus[category].count > 0 && compose(composer, &commission, &error)) {
            print_all(&composer->program);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Composer *composer = memory_allocate(1, sizeof *composer);
    SynthSettings settings = {.target = target_at(size % target_count()),
                              .backward = size % 3 == 0};
    Error error = {""};
    categories_list(&composer->catalog);
    if (grammar_read_saved(&composer->grammar, "own", "a.grammar", (Str){(const char *)data, size},
                           &composer->catalog.digest, &error) &&
        categories_complete(&composer->grammar, &composer->catalog, &error) &&
        composer_start(composer, &settings, &error)) {
        draw_kernels(composer);
    } else {
        assert(str_starts_with(str_from(error.message), STR("own/a.grammar:")));
    }
    composer_close(composer);
    free(composer);
    return 0;
}
