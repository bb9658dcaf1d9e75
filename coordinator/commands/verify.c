// farm verify: reads the records, and has real Warp check them.

#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/pool/pool.h"
#include "coordinator/verify/checker.h"
#include "coordinator/verify/reader.h"

#include <cJSON.h>
#include <stddef.h>

enum { MAX_WORKERS = 256, MAX_TIMEOUT_SECONDS = 86400, MAX_SAMPLE = 1000000, MAX_SHOWN = 1000000 };

typedef struct {
    CheckerOptions checker;
    char warp_version[SETTINGS_NAME_BYTES];
} VerifyOptions;

#define CHECKER(field) offsetof(VerifyOptions, checker.field)

static const Option OPTIONS[] = {
    {.name = "compile",
     .help = "also compile the CUDA text with NVRTC; needs no GPU",
     .parse = values_parse_flag,
     .offset = CHECKER(compile)},
    {.name = "run",
     .help = "also launch each kernel, with bounds checks on",
     .parse = values_parse_flag,
     .offset = CHECKER(run)},
    {.name = "sample",
     .value = "N",
     .help = "check N records drawn at random (default: all)",
     .parse = numbers_parse_u32,
     .offset = CHECKER(sample),
     .minimum = 1,
     .maximum = MAX_SAMPLE},
    {.name = "seed",
     .letter = 's',
     .value = "N",
     .help = "of the sample (default 0)",
     .parse = numbers_parse_u32,
     .offset = CHECKER(seed),
     .maximum = UINT32_MAX},
    {.name = "show",
     .value = "N",
     .help = "print the first N faults (default 5)",
     .parse = numbers_parse_u32,
     .offset = CHECKER(show),
     .maximum = MAX_SHOWN},
    {.name = "python",
     .value = "PATH",
     .help = "the Python, or virtual environment, that has Warp",
     .parse = values_parse_text,
     .offset = CHECKER(python)},
    {.include = INPUT_OPTIONS, .offset = offsetof(VerifyOptions, warp_version)},
    {.name = "workers",
     .letter = 'w',
     .value = "N",
     .help = "processes (default: the CPUs available)",
     .parse = numbers_parse_u32,
     .offset = CHECKER(workers),
     .minimum = 1,
     .maximum = MAX_WORKERS},
    {.name = "timeout",
     .value = "SECONDS",
     .help = "for one step of one record (default 30)",
     .parse = numbers_parse_u32,
     .offset = CHECKER(timeout_seconds),
     .minimum = 1,
     .maximum = MAX_TIMEOUT_SECONDS},
    {0},
};

// Leaves `version` alone if the record names none. A record that is not JSON is reported later.
static bool read_warp_version(Str record, char *version, Error *error) {
    cJSON *root = cJSON_ParseWithLength(record.data, record.length);
    const cJSON *metadata = cJSON_GetObjectItemCaseSensitive(root, "metadata");
    const char *named =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(metadata, "warp_version"));
    bool known = !named || shared_options_parse_warp(NULL, named, version, error);
    cJSON_Delete(root);
    return known;
}

static int verify_records(Reader *reader, const CheckerOptions *options) {
    Error error;
    Input *input = reader->input;
    if (!reader_next(reader)) {
        error_set(&error, "%s holds no records to check", input->path);
        return command_fail(STATUS_FAILED, &error);
    }
    char *version = input->plan.settings.warp_version;
    Checker checker;
    if ((!input->is_dataset && !read_warp_version(reader->item.text, version, &error)) ||
        !checker_start(&checker, options, version, &error)) {
        return command_fail(STATUS_FAILED, &error);
    }
    bool sent;
    do {
        sent = checker_send(&checker, reader->file->path, reader->item.line, reader->item.text);
    } while (sent && reader_next(reader));
    int status = checker_finish(&checker);
    if (status == STATUS_DONE && (!sent || input->findings.total > 0)) {
        error_set(&error, "some records of %s could not be read, so they are not verified",
                  input->path);
        return command_fail(STATUS_FAILED, &error);
    }
    return status;
}

static int run_verify(int count, char **words) {
    uint32_t cpus = pool_worker_limit((PoolOptions){0});
    VerifyOptions options = {.checker = {.workers = cpus < MAX_WORKERS ? cpus : MAX_WORKERS,
                                         .timeout_seconds = 30,
                                         .show = 5}};
    const char *path;
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &options, "dataset or file", &path, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input input;
    Reader reader = {.input = &input, .stream = json_stream_create()};
    int status = input_open(path, options.warp_version, &input, &error)
                     ? verify_records(&reader, &options.checker)
                     : command_fail(STATUS_FAILED, &error);
    input_advise_repair(&input);
    json_stream_destroy(reader.stream);
    input_close(&input);
    return status;
}

const Command VERIFY_COMMAND = {
    .name = "verify",
    .arguments = "PATH [options]",
    .summary = "check records against real Warp, byte for byte",
    .details =
        "PATH is a dataset, or anything else that validate reads. Python imports each record's\n"
        "source, so verify only data that you trust.\n"
        "\n"
        "Examples:\n"
        "  farm verify data/production\n"
        "  farm verify data/production --sample 500 --compile --run\n",
    .options = OPTIONS,
    .run = run_verify,
};
