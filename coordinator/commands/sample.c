#include "compiler/compiler.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/run_options.h"
#include "coordinator/cli/values.h"
#include "worker/jobs/record_builder.h"

#include <cJSON.h>
#include <stddef.h>

typedef struct {
    RunOptions run;
    uint64_t index;
    const char *algorithm;
    bool as_json;
    bool as_source;
} SampleOptions;

static const Option OPTIONS[] = {
    {.name = "index",
     .letter = 'i',
     .value = "I",
     .help = "which record of the run, from 0 (default 0)",
     .parse = numbers_parse_u64,
     .offset = offsetof(SampleOptions, index),
     .maximum = PLAN_MAX_COUNT - 1},
    {.name = "algorithm",
     .value = "NAME",
     .help = "draw only this algorithm; the record is then in no run",
     .parse = values_parse_text,
     .offset = offsetof(SampleOptions, algorithm)},
    {.name = "json",
     .help = "print its line of JSON, exactly as a dataset holds it",
     .parse = values_parse_flag,
     .offset = offsetof(SampleOptions, as_json)},
    {.name = "source",
     .help = "print only its Python, as a file that Warp can import",
     .parse = values_parse_flag,
     .offset = offsetof(SampleOptions, as_source)},
    {.include = RUN_OPTIONS, .offset = offsetof(SampleOptions, run)},
    {0},
};

static void append_lines(const char *text, Buffer *out) {
    buffer_append_cstring(out, text);
    if (out->data[out->length - 1] != '\n') {
        buffer_append_char(out, '\n');
    }
}

static bool is_passage(const cJSON *fact) {
    return cJSON_IsString(fact) && strchr(fact->valuestring, '\n');
}

static void append_passage(const cJSON *field, Buffer *out) {
    buffer_printf(out, "\n--- %s ---\n", field->string);
    append_lines(field->valuestring, out);
}

// The metadata as a table, then each text that is not empty under its key.
static void append_readable(const cJSON *record, Buffer *out) {
    const cJSON *metadata = cJSON_GetObjectItemCaseSensitive(record, "metadata");
    for (const cJSON *fact = metadata->child; fact; fact = fact->next) {
        if (is_passage(fact)) {
            continue;
        }
        if (cJSON_IsString(fact)) {
            buffer_printf(out, "%-13s %s\n", fact->string, fact->valuestring);
        } else {
            buffer_printf(out, "%-13s %.0f\n", fact->string, fact->valuedouble);
        }
    }
    for (const cJSON *fact = metadata->child; fact; fact = fact->next) {
        if (is_passage(fact)) {
            append_passage(fact, out);
        }
    }
    for (const cJSON *field = record->child; field; field = field->next) {
        if (cJSON_IsString(field) && field->valuestring[0] != '\0') {
            append_passage(field, out);
        }
    }
}

static int print_record(Str line, const SampleOptions *options) {
    if (options->as_json) {
        return command_print(line);
    }
    cJSON *record = cJSON_ParseWithLength(line.data, line.length);
    Buffer text = {0};
    if (options->as_source) {
        BUFFER_LITERAL(&text, COMPILER_RECORD_PRELUDE);
        append_lines(cJSON_GetObjectItemCaseSensitive(record, "python_source")->valuestring, &text);
    } else {
        append_readable(record, &text);
    }
    cJSON_Delete(record);
    return command_print_and_free(&text);
}

static int run_sample(int count, char **words) {
    SampleOptions options = {0};
    Error error;
    if (!run_options_parse(OPTIONS, count, words, &options, &options.run, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    if (options.as_json && options.as_source) {
        error_set(&error, "give either --json or --source, not both");
        return command_fail(STATUS_USAGE, &error);
    }
    RecordBuilder *builder =
        record_builder_create_for(&options.run.plan.settings, options.algorithm, &error);
    if (!builder) {
        return command_fail(STATUS_FAILED, &error);
    }
    BuiltRecord record;
    Buffer line = {0};
    int status = record_builder_build(builder, options.index, options.index + 1, &record, &error)
                     ? print_record(record_builder_write(builder, &line), &options)
                     : command_fail(STATUS_FAILED, &error);
    buffer_free(&line);
    record_builder_destroy(builder);
    return status;
}

const Command SAMPLE_COMMAND = {
    .name = "sample",
    .arguments = "[options]",
    .summary = "show one record, and write nothing",
    .details =
        "It takes the options of a run, and shows the record that such a run holds at the index.\n"
        "Options that do not change records, such as -n, -o and -w, have no effect.\n"
        "\n"
        "Examples:\n"
        "  farm sample -c physics --index 7\n"
        "  farm sample --config configs/quick.json --json | jq .metadata\n"
        "  farm sample --source | farm compile - --backward\n",
    .options = OPTIONS,
    .run = run_sample,
};
