#include "common/json_text.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/values.h"
#include "generator/synth.h"

static const Option OPTIONS[] = {
    {.name = "json",
     .help = "print one JSON object, from name to summary",
     .parse = values_parse_flag},
    {0},
};

static void append_table(Buffer *out) {
    for (size_t i = 0; i < synth_category_count(); i++) {
        buffer_printf(out, "%-16s %s\n", synth_category_name(i), synth_category_summary(i));
    }
}

static void append_json(Buffer *out) {
    for (size_t i = 0; i < synth_category_count(); i++) {
        buffer_append_cstring(out, i == 0 ? "{\n  " : ",\n  ");
        json_append_string(out, str_from(synth_category_name(i)));
        BUFFER_LITERAL(out, ": ");
        json_append_string(out, str_from(synth_category_summary(i)));
    }
    BUFFER_LITERAL(out, "\n}\n");
}

static int run_categories(int count, char **words) {
    bool as_json = false;
    Error error;
    if (!options_parse(OPTIONS, count, words, &as_json, NULL, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Buffer text = {0};
    if (as_json) {
        append_json(&text);
    } else {
        append_table(&text);
    }
    return command_print_and_free(&text);
}

const Command CATEGORIES_COMMAND = {
    .name = "categories",
    .arguments = "[--json]",
    .summary = "list the kinds of kernel",
    .details = "Examples:\n"
               "  farm categories\n"
               "  farm sample -c stencil\n",
    .options = OPTIONS,
    .run = run_categories,
};
