#include "compiler/compiler.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/defines.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/dataset/layout.h"
#include "coordinator/harvest/account.h"
#include "coordinator/run/run.h"
#include "language/installation.h"
#include "proto/frame.h"

#include <stddef.h>
#include <stdlib.h>
#include <xxhash.h>

enum { LARGEST_BATCH = 1000, LEVEL = 3 };

// A batch's kernels go to its worker in one frame.
enum { MOST_BATCH_BYTES = FRAME_MAX_BYTES / 2 };

typedef struct {
    Path output;
    Settings settings;
    Buffer defines;
    const char *python;
    PoolOptions pool;
} HarvestOptions;

static const Option OPTIONS[] = {
    {.name = "output",
     .letter = 'o',
     .value = "DIR",
     .help = "the dataset's directory",
     .parse = values_parse_path,
     .offset = offsetof(HarvestOptions, output)},
    {.include = DEFINE_OPTIONS, .offset = offsetof(HarvestOptions, defines)},
    {.name = "python",
     .value = "PATH",
     .help = "the Python, or virtual environment, from which Warp's own files are read",
     .parse = values_parse_text,
     .offset = offsetof(HarvestOptions, python)},
    {.include = RECORD_OPTIONS, .offset = offsetof(HarvestOptions, settings)},
    {.include = POOL_OPTIONS, .offset = offsetof(HarvestOptions, pool)},
    {0},
};

static Settings default_settings(void) {
    Settings settings = shared_options_default_settings();
    settings.seed = 0;
    settings.categories = (CategoryMix){{{SETTINGS_HARVESTED, 1}}, 1};
    settings_set_license(&settings, SETTINGS_UNKNOWN_LICENSE);
    return settings;
}

static bool batches_fit(const Crop *crop, uint32_t batch_size) {
    size_t bytes = 0;
    for (size_t i = 0; i < crop->kernel_count && bytes <= MOST_BATCH_BYTES; i++) {
        const HarvestedKernel *kernel = &crop->kernels[i];
        bytes = (i % batch_size ? bytes : 0) + kernel->name.length + kernel->place.length +
                kernel->description.length + kernel->source.length;
    }
    return bytes <= MOST_BATCH_BYTES;
}

static Plan plan_of(const Crop *crop, const Settings *settings) {
    Plan plan = {*settings, LARGEST_BATCH, LEVEL, .count = crop->kernel_count};
    while (plan.batch_size > 1 && !batches_fit(crop, plan.batch_size)) {
        plan.batch_size /= 2;
    }
    Buffer kernel = {0};
    uint64_t *digest = &plan.settings.harvest_digest;
    for (size_t i = 0; i < crop->kernel_count; i++) {
        buffer_clear(&kernel);
        harvested_kernel_encode(&crop->kernels[i], &kernel);
        *digest = XXH3_64bits_withSeed(kernel.data, kernel.length, *digest);
    }
    buffer_free(&kernel);
    return plan;
}

static int store(const HarvestOptions *options, const Sources *sources, const Crop *crop) {
    Buffer text = {0};
    account_append_summary(crop, sources, &text);
    command_report_and_free(&text);
    Error error;
    if (crop->kernel_count == 0) {
        error_set(&error, "there is no kernel to make a dataset of. Nothing was written.");
        return command_fail(STATUS_FAILED, &error);
    }
    RunRequest request = {.directory = options->output.text,
                          .plan = plan_of(crop, &options->settings),
                          .part = PART_WHOLE,
                          .pool = options->pool,
                          .kernels = crop->kernels};
    if (!plan_check_limits(&request.plan, &error)) {
        return command_fail(STATUS_FAILED, &error);
    }
    account_append_json(crop, sources, &text);
    request.harvest_report = buffer_text(&text);
    int status = run_execute(&request);
    if (status == STATUS_DONE) {
        console_say("Wrote %s", path_join(request.directory, DATASET_HARVEST_FILE).text);
    }
    buffer_free(&text);
    return status;
}

// The workers look for Warp themselves, by the environment that they inherit.
static bool choose_python(const HarvestOptions *options, Error *error) {
    Installation warp;
    return !options->python ||
           (installation_find(options->python, options->settings.warp_version, &warp, error) &&
            (setenv("FARM_PYTHON", options->python, true) == 0 ||
             error_from_errno(error, "cannot pass --python on")));
}

static int harvest(const HarvestOptions *options, Operands paths) {
    Sources sources = {0};
    Crop crop = {0};
    Error error;
    int status = choose_python(options, &error) ? STATUS_DONE : STATUS_FAILED;
    for (size_t i = 0; i < paths.count && status == STATUS_DONE; i++) {
        status = sources_add(&sources, paths.items[i], &error) ? STATUS_DONE : STATUS_FAILED;
    }
    if (status == STATUS_DONE) {
        HarvestSetup setup = {options->settings, buffer_text(&sources.folders),
                              buffer_text(&options->defines)};
        status = crop_gather(&crop, &sources, &setup, options->pool, &error);
    }
    if (status == STATUS_DONE) {
        status = store(options, &sources, &crop);
    } else if (status == STATUS_FAILED) {
        command_fail(status, &error);
    } else {
        console_say("Stopped. Nothing was written.");
    }
    crop_free(&crop);
    sources_free(&sources);
    return status;
}

static bool check_defines(const HarvestOptions *options, Error *error) {
    Compiler *compiler = compiler_create(target_find(options->settings.warp_version));
    compiler_configure(compiler, (CompilerSettings){.defines = buffer_text(&options->defines)});
    Diagnostic diagnostic;
    SourceFile empty = {.name = COMPILER_RECORD_FILE, .text = STR("")};
    bool are_sound =
        compiler_build(compiler, empty, false, &diagnostic) ||
        error_set(error, "--define %.*s: %s", STR_ARGS(diagnostic.source_line), diagnostic.message);
    compiler_destroy(compiler);
    return are_sound;
}

static bool parse(int count, char **words, HarvestOptions *options, Operands *paths, Error *error) {
    if (!options_parse(OPTIONS, count, words, options, paths, error)) {
        return false;
    }
    if (paths->count == 0) {
        return error_set(error, "a Python file or folder is missing; --help shows how to name it");
    }
    if (!options->output.text[0]) {
        return error_set(error, "-o DIR is missing: where the dataset goes");
    }
    return check_defines(options, error);
}

static int run(int count, char **words) {
    HarvestOptions options = {.settings = default_settings()};
    Operands paths;
    Error error;
    int status = parse(count, words, &options, &paths, &error) ? harvest(&options, paths)
                                                               : command_fail(STATUS_USAGE, &error);
    buffer_free(&options.defines);
    return status;
}

const Command HARVEST_COMMAND = {
    .name = "harvest",
    .arguments = "SOURCE... -o DIR [options]",
    .summary = "make a dataset of the kernels in your own Python files",
    .details = "A source is a Python file or a folder. Each kernel becomes a record, with the\n"
               "constants, structs and functions that it needs. No Python is run. What was left\n"
               "out, and why, is in " DATASET_HARVEST_FILE ". The same command again mends DIR.\n"
               "\n"
               "Example:\n"
               "  farm harvest src/ -o data/real --license Apache-2.0 --warp 1.20.1\n",
    .options = OPTIONS,
    .run = run,
};
