#include "common/json_text.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "generator/synth.h"

#include <stddef.h>

typedef struct {
    bool as_json;
    Path grammar;
} CategoriesOptions;

static const Option OPTIONS[] = {
    {.name = "json",
     .help = "print one JSON object, from name to summary",
     .parse = values_parse_flag},
    {.include = GRAMMAR_OPTIONS, .offset = offsetof(CategoriesOptions, grammar)},
    {0},
};

static void append_table(const SynthCatalog *catalog, Buffer *out) {
    for (size_t i = 0; i < catalog->count; i++) {
        buffer_printf(out, "%-16s %s\n", catalog->items[i].name, catalog->items[i].summary);
    }
}

static void append_json(const SynthCatalog *catalog, Buffer *out) {
    for (size_t i = 0; i < catalog->count; i++) {
        buffer_append_cstring(out, i == 0 ? "{\n  " : ",\n  ");
        json_append_string(out, str_from(catalog->items[i].name));
        BUFFER_LITERAL(out, ": ");
        json_append_string(out, str_from(catalog->items[i].summary));
    }
    BUFFER_LITERAL(out, "\n}\n");
}

static int run_categories(int count, char **words) {
    CategoriesOptions options = {0};
    SynthCatalog catalog;
    Error error;
    if (!options_parse(OPTIONS, count, words, &options, NULL, &error) ||
        !synth_read_catalog(options.grammar.text, &catalog, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Buffer text = {0};
    if (options.as_json) {
        append_json(&catalog, &text);
    } else {
        append_table(&catalog, &text);
    }
    return command_print_and_free(&text);
}

const Command CATEGORIES_COMMAND = {
    .name = "categories",
    .arguments = "[options]",
    .summary = "list the kinds of kernel",
    .details = "Examples:\n"
               "  farm categories\n"
               "  farm sample -c stencil\n",
    .options = OPTIONS,
    .run = run_categories,
};
