// farm validate: is this data sound?
#include "coordinator/cli/command.h"
#include "coordinator/reports/overlap.h"
#include "coordinator/reports/quality.h"
#include "coordinator/reports/report.h"

typedef struct {
    ReportOptions report;
    char warp_version[SETTINGS_NAME_BYTES];
} ValidateOptions;

static const Option OPTIONS[] = {
    {.include = INPUT_OPTIONS, .offset = offsetof(ValidateOptions, warp_version)},
    {.include = REPORT_OPTIONS, .offset = offsetof(ValidateOptions, report)},
    {0},
};

// Where the reports go. Those of two inputs are printed together.
typedef struct {
    Buffer text;
    bool as_json;
} Output;

static int publish(const Quality *quality, Output *output) {
    Buffer json = {0};
    quality_append_json(quality, &json);
    // Saved first, since a reader that has had enough ends the process.
    Error error;
    bool saved = report_save(quality->input, REPORT_QUALITY, buffer_text(&json), &error);
    if (output->as_json) {
        buffer_append(&output->text, buffer_text(&json));
    } else {
        quality_append_table(quality, &output->text);
    }
    int status = command_print_and_free(&output->text);
    status = saved ? status : command_fail(STATUS_FAILED, &error);
    buffer_free(&json);
    return report_conclude(quality->input, status);
}

// `before` introduces its report.
static int validate(Input *input, ReportOptions options, const char *before, bool *is_reported) {
    Quality quality;
    Error error;
    input_check_for_loaders(input);
    int status = quality_assess(input, options.pool, &quality, &error);
    *is_reported = status == STATUS_DONE;
    Output output = {.as_json = options.json};
    buffer_append_cstring(&output.text, before);
    status = *is_reported ? publish(&quality, &output) : dealer_fail(status, &error);
    buffer_free(&output.text);
    quality_free(&quality);
    return status;
}

static int report_overlap(Input inputs[2], ReportOptions options, int status) {
    Overlap overlap;
    Error error;
    // Problems have been named, and records that cannot be read would make any figure too low.
    bool is_measured = status == STATUS_DONE;
    if (is_measured) {
        status = overlap_measure(&inputs[0], &inputs[1], options.pool, &overlap, &error);
        is_measured = status == STATUS_DONE;
        status = is_measured ? status : dealer_fail(status, &error);
    }
    Buffer text = {0};
    buffer_append_cstring(&text, options.json ? "], \"overlap\": " : "\n");
    if (!is_measured) {
        buffer_append_cstring(
            &text, options.json ? "null" : "The overlap is measured once both are sound.\n");
    } else if (options.json) {
        overlap_append_json(&overlap, &text);
    } else {
        overlap_append_words(&overlap, inputs[0].path, inputs[1].path, &text);
    }
    buffer_append_cstring(&text, options.json ? "}\n" : "");
    int printed = command_report_and_free(&text);
    return status == STATUS_DONE ? printed : status;
}

static int validate_both(Input inputs[2], ReportOptions options) {
    const char *const BEFORE[][2] = {{"", "\n"}, {"{\"reports\": [", ", "}};
    int status = STATUS_DONE;
    for (size_t i = 0; i < 2; i++) {
        bool is_reported = false;
        int own = validate(&inputs[i], options, BEFORE[options.json][i], &is_reported);
        if (!is_reported) {
            return own;
        }
        status = status == STATUS_DONE ? own : status;
    }
    return report_overlap(inputs, options, status);
}

static bool check_paths(Operands paths, Error *error) {
    if (paths.count < 1 || paths.count > 2) {
        return error_set(error, "validate takes one path, or two to compare");
    }
    bool reads_pipe =
        paths.count == 2 && (!strcmp(paths.items[0], "-") || !strcmp(paths.items[1], "-"));
    return !reads_pipe || error_set(error, "two paths are each read twice, so neither can be -");
}

static int run(int count, char **words) {
    ValidateOptions options = {0};
    Operands paths;
    Error error;
    if (!options_parse(OPTIONS, count, words, &options, &paths, &error) ||
        !check_paths(paths, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input inputs[2];
    size_t opened = 0;
    bool is_open = true;
    for (; is_open && opened < paths.count; opened++) {
        is_open = input_open(paths.items[opened], options.warp_version, &inputs[opened], &error);
    }
    bool is_reported = false;
    int status = !is_open           ? command_fail(STATUS_FAILED, &error)
                 : paths.count == 2 ? validate_both(inputs, options.report)
                                    : validate(inputs, options.report, "", &is_reported);
    while (opened > 0) {
        input_close(&inputs[--opened]);
    }
    return status;
}

const Command VALIDATE_COMMAND = {
    .name = "validate",
    .arguments = "PATH [OTHER] [options]",
    .summary = "check every record, and its code against the compiler",
    .details =
        "PATH is a dataset, a JSON Lines file (plain, zstd or gzip), a folder of JSON files, or -\n"
        "for standard input. Each problem is named with its file and line, and any makes the\n"
        "exit status 1. A dataset also gets quality_report.json.\n"
        "With OTHER, both are checked, and its records that have a shape of PATH's are counted.\n",
    .options = OPTIONS,
    .run = run,
};
