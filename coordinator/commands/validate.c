// farm validate: is this data sound?
#include "coordinator/cli/command.h"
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

static int publish(const Quality *quality, bool as_json) {
    Buffer json = {0};
    Buffer table = {0};
    quality_append_json(quality, &json);
    quality_append_table(quality, &table);
    // Saved first, since a reader that has had enough ends the process.
    Error error;
    bool saved = report_save(quality->input, REPORT_QUALITY, buffer_text(&json), &error);
    int status = command_print(buffer_text(as_json ? &json : &table));
    status = saved ? status : command_fail(STATUS_FAILED, &error);
    buffer_free(&json);
    buffer_free(&table);
    return report_conclude(quality->input, status);
}

static int validate(Input *input, ReportOptions options) {
    Quality quality;
    Error error;
    input_check_for_loaders(input);
    int status = quality_assess(input, options.pool, &quality, &error);
    status = status == STATUS_DONE ? publish(&quality, options.json) : dealer_fail(status, &error);
    quality_free(&quality);
    return status;
}

static int run(int count, char **words) {
    ValidateOptions options = {0};
    const char *path;
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &options, "path", &path, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input input;
    int status = input_open(path, options.warp_version, &input, &error)
                     ? validate(&input, options.report)
                     : command_fail(STATUS_FAILED, &error);
    input_close(&input);
    return status;
}

const Command VALIDATE_COMMAND = {
    .name = "validate",
    .arguments = "PATH [options]",
    .summary = "check every record, and its code against the compiler",
    .details =
        "PATH is a dataset, a JSON Lines file (plain, zstd or gzip), a folder of JSON files, or -\n"
        "for standard input. Each problem is named with its file and line, and any makes the\n"
        "exit status 1. A dataset also gets quality_report.json.\n",
    .options = OPTIONS,
    .run = run,
};
