// farm verify: reads the records, and has real Warp check them.

#include "common/interrupt.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/pool/pool.h"
#include "coordinator/verify/checker.h"
#include "coordinator/verify/setup.h"
#include "worker/records/record.h"

#include <stddef.h>

enum { MAX_WORKERS = 256, MAX_TIMEOUT_SECONDS = 86400, MAX_SAMPLE = 1000000, MAX_SHOWN = 1000000 };

typedef struct {
    VerifyRequest request;
    const char *python;
    uint32_t workers, sample, seed, show;
    bool strict;
    char warp_version[SETTINGS_NAME_BYTES];
} VerifyOptions;

#define FIELD(name) offsetof(VerifyOptions, name)

static const Option OPTIONS[] = {
    {.name = "compile",
     .help = "also compile the CUDA text with NVRTC; needs no GPU",
     .parse = values_parse_flag,
     .offset = FIELD(request.compile)},
    {.name = "run",
     .help = "also run each record's code, and compare its arrays with Warp's",
     .parse = values_parse_flag,
     .offset = FIELD(request.run)},
    {.name = "strict",
     .help = "with --run, count a wrong gradient as a fault",
     .parse = values_parse_flag,
     .offset = FIELD(strict)},
    {.name = "sample",
     .value = "N",
     .help = "check N records drawn at random (default: all)",
     .parse = numbers_parse_u32,
     .offset = FIELD(sample),
     .minimum = 1,
     .maximum = MAX_SAMPLE},
    {.name = "seed",
     .letter = 's',
     .value = "N",
     .help = "of the sample (default 0)",
     .parse = numbers_parse_u32,
     .offset = FIELD(seed),
     .maximum = UINT32_MAX},
    {.name = "show",
     .value = "N",
     .help = "print the first N faults (default 5)",
     .parse = numbers_parse_u32,
     .offset = FIELD(show),
     .maximum = MAX_SHOWN},
    {.name = "python",
     .value = "PATH",
     .help = "the Python, or virtual environment, that has Warp",
     .parse = values_parse_text,
     .offset = FIELD(python)},
    {.include = INPUT_OPTIONS, .offset = FIELD(warp_version)},
    {.name = "workers",
     .letter = 'w',
     .value = "N",
     .help = "processes (default: the CPUs available)",
     .parse = numbers_parse_u32,
     .offset = FIELD(workers),
     .minimum = 1,
     .maximum = MAX_WORKERS},
    {.name = "timeout",
     .value = "SECONDS",
     .help = "for one step of one record (default 30)",
     .parse = numbers_parse_u32,
     .offset = FIELD(request.timeout_seconds),
     .minimum = 1,
     .maximum = MAX_TIMEOUT_SECONDS},
    {.name = "no-sandbox",
     .help = "run the records' code with your own rights",
     .parse = values_parse_flag,
     .offset = FIELD(request.unconfined)},
    {0},
};

// Leaves `version` alone if the record names none. A bad record is reported later.
static bool read_warp_version(Str json, char *version, Error *error) {
    Record record = {0};
    size_t lines_before;
    (void)record_read(&record, json, &lines_before, error);
    Str named = record_metadata_text(&record, "warp_version");
    bool known =
        named.length == 0 ||
        shared_options_parse_warp(NULL, path_format("%.*s", STR_ARGS(named)).text, version, error);
    record_free(&record);
    return known;
}

static int report(Summary *summary, const Input *input) {
    Buffer text = {0};
    bool passed = summary_report(summary, &text);
    int status = command_report_and_free(&text);
    if (status == STATUS_DONE && passed && input->findings.total > 0) {
        Error error;
        error_set(&error, "some records of %s could not be read, so they are not verified",
                  input->path);
        return command_fail(STATUS_FAILED, &error);
    }
    return status == STATUS_DONE && !passed ? STATUS_FAILED : status;
}

static void report_faults_so_far(const Summary *summary) {
    Buffer text = {0};
    summary_list_faults(summary, &text);
    command_report_and_free(&text);
}

static int check_records(Reader *reader, const VerifyOptions *options, Summary *summary,
                         Error *error) {
    Stock stock = {.reader = reader};
    if (options->sample > 0) {
        stock_sample(&stock, options->sample, options->seed);
    }
    uint64_t total = options->sample > 0 ? stock.count : reader->input->expected_records;
    int status = checker_run(options->request, options->workers, &stock, total, summary, error);
    stock_free(&stock);
    return status;
}

// Signals are caught for as long as there is a temporary folder to remove.
static int verify_records(Reader *reader, VerifyOptions *options) {
    Error error;
    Setup setup;
    Summary summary = {
        .request = &options->request, .shown = options->show, .strict = options->strict};
    InterruptActions earlier = interrupt_catch();
    int status = setup_open(&setup, options->python, &options->request, &error)
                     ? check_records(reader, options, &summary, &error)
                     : STATUS_FAILED;
    setup_close(&setup);
    interrupt_restore(&earlier);
    if (interrupt_signal()) {
        report_faults_so_far(&summary);
        console_say("Stopped before all records were checked.");
        status = STATUS_SIGNAL + interrupt_signal();
    } else {
        status =
            status == STATUS_DONE ? report(&summary, reader->input) : command_fail(status, &error);
    }
    summary_free(&summary);
    return status;
}

// Leaves the reader on the first record, whose Warp is taken for that of all.
static bool start_reading(Reader *reader, VerifyRequest *request, Error *error) {
    Input *input = reader->input;
    char *version = input->plan.settings.warp_version;
    if (!reader_next(reader)) {
        return error_set(error, "%s holds no records to check", input->path);
    }
    if (!input->is_dataset && !read_warp_version(reader->item.text, version, error)) {
        return false;
    }
    request->warp_version = str_from(version);
    return true;
}

static int run_verify(int count, char **words) {
    uint32_t cpus = pool_worker_limit((PoolOptions){0});
    VerifyOptions options = {.request.timeout_seconds = 30,
                             .workers = cpus < MAX_WORKERS ? cpus : MAX_WORKERS,
                             .show = 5};
    const char *path;
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &options, "dataset or file", &path, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input input;
    Reader reader = {.input = &input, .stream = json_stream_create()};
    int status = input_open(path, options.warp_version, &input, &error) &&
                         start_reading(&reader, &options.request, &error)
                     ? verify_records(&reader, &options)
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
        "PATH is a dataset, or anything else that validate reads. The records' code runs only in\n"
        "a sandbox, so a downloaded dataset is safe to verify.\n"
        "\n"
        "Examples:\n"
        "  farm verify data/production\n"
        "  farm verify data/production --sample 500 --compile --run\n",
    .options = OPTIONS,
    .run = run_verify,
};
