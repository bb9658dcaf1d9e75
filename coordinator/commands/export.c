// farm export: the same records, in the form that another tool takes.
#include "coordinator/export/export.h"
#include "common/human.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/reports/overlap.h"

#include <stdio.h>

enum { MAX_LIST_BYTES = 2048, MAX_EXCLUDED = 256 };

typedef struct {
    const char *paths[MAX_EXCLUDED];
    size_t count;
} Excluded;

typedef struct {
    ExportSpec spec;
    const char *output;
    char categories[MAX_LIST_BYTES]; // parted by commas
    Excluded excluded;
    Split split;
    char warp_version[SETTINGS_NAME_BYTES];
    PoolOptions pool;
} ExportOptions;

static bool parse_names(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    if (strlen(text) >= MAX_LIST_BYTES) {
        return error_set(error, "the list is longer than %d bytes", MAX_LIST_BYTES - 1);
    }
    char *out = field;
    for (Str name; values_next_item(&text, &name);) {
        out += sprintf(out, "%s%.*s", out == field ? "" : ",", STR_ARGS(name));
    }
    return out != field || error_set(error, "the list is empty");
}

static bool parse_excluded(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    Excluded *excluded = field;
    if (excluded->count == MAX_EXCLUDED) {
        return error_set(error, "there are more than %d paths", MAX_EXCLUDED);
    }
    excluded->paths[excluded->count++] = text;
    return true;
}

static const Option OPTIONS[] = {
    {.name = "format",
     .letter = 'f',
     .value = "NAME",
     .help = "json or flat (folders of files); jsonl or chat (one file)",
     .parse = values_parse_choice,
     .offset = offsetof(ExportOptions, spec.format),
     .choices = EXPORT_FORMAT_NAMES},
    {.name = "output",
     .letter = 'o',
     .value = "OUT",
     .help = "a new folder or file; .zst compresses, - is standard output",
     .parse = values_parse_text,
     .offset = offsetof(ExportOptions, output)},
    {.name = "task",
     .value = "NAME",
     .help = "write prompts and answers for one of the tasks below",
     .parse = values_parse_choice,
     .offset = offsetof(ExportOptions, spec.task),
     .choices = EXPORT_TASK_NAMES},
    {.name = "device",
     .letter = 'd',
     .value = "NAME",
     .help = "of records with both kinds of code, keep cuda or cpu",
     .parse = values_parse_choice,
     .offset = offsetof(ExportOptions, spec.devices),
     .choices = DEVICES_NAMES},
    {.name = "clean",
     .help = "drop hash suffixes, and comments that echo the source",
     .parse = values_parse_flag,
     .offset = offsetof(ExportOptions, spec.clean)},
    {.name = "categories",
     .letter = 'c',
     .value = "A B ...",
     .help = "keep only these categories",
     .parse = parse_names,
     .offset = offsetof(ExportOptions, categories),
     .is_list = true},
    {.name = "split",
     .value = "NAME",
     .help = "keep only train, validation or test",
     .parse = values_parse_choice,
     .offset = offsetof(ExportOptions, split),
     .choices = SPLIT_NAMES},
    {.name = "max-length",
     .value = "N",
     .help = "keep only records of at most N characters of text",
     .parse = numbers_parse_u64,
     .offset = offsetof(ExportOptions, spec.max_length),
     .minimum = 1,
     .maximum = UINT32_MAX},
    {.name = "unique-shapes",
     .help = "keep only the first record of each shape",
     .parse = values_parse_flag,
     .offset = offsetof(ExportOptions, spec.unique_shapes)},
    {.name = "exclude",
     .value = "PATH ...",
     .help = "leave out records whose shape occurs in this other data",
     .parse = parse_excluded,
     .offset = offsetof(ExportOptions, excluded),
     .takes_words = true},
    {.name = "ids",
     .help = "add each record's id, and to a chat its metadata too",
     .parse = values_parse_flag,
     .offset = offsetof(ExportOptions, spec.ids)},
    {.name = "keep-unchecked",
     .help = "also take records whose code farm cannot compare",
     .parse = values_parse_flag,
     .offset = offsetof(ExportOptions, spec.keep_unchecked)},
    {.include = INPUT_OPTIONS, .offset = offsetof(ExportOptions, warp_version)},
    {.include = POOL_OPTIONS, .offset = offsetof(ExportOptions, pool)},
    {0},
};

static bool check_options(const ExportOptions *options, Error *error) {
    const ExportSpec *spec = &options->spec;
    if (spec->format == FORMAT_UNSET) {
        return error_set(error, "export needs --format json, flat, jsonl or chat");
    }
    if (!options->output) {
        return error_set(error, "export needs -o, with the folder or file to write");
    }
    const char *format = EXPORT_FORMAT_NAMES[spec->format];
    if (export_makes_folder(spec->format) && spec->task != TASK_UNSET) {
        return error_set(error, "--task goes with --format jsonl or chat, not %s", format);
    }
    if (export_makes_folder(spec->format) && strcmp(options->output, "-") == 0) {
        return error_set(error, "--format %s makes a folder, which cannot go to standard output",
                         format);
    }
    if (spec->devices == DEVICES_CPU && spec->format == FORMAT_JSON) {
        return error_set(error, "--format json holds CUDA code; for CPU code, use --format flat");
    }
    Devices answer = export_answer_devices(spec);
    if (spec->devices != DEVICES_BOTH && spec->devices != answer) {
        return error_set(error, "--task %s contradicts --device %s", EXPORT_TASK_NAMES[spec->task],
                         DEVICES_NAMES[spec->devices]);
    }
    return true;
}

static bool check_categories(const CategoryMix *mix, const char *list, Error *error) {
    const char *names[SETTINGS_MAX_CATEGORIES + 1] = {0};
    for (size_t i = 0; i < mix->count; i++) {
        names[i] = mix->items[i].name;
    }
    size_t unused;
    for (Str name; values_next_item(&list, &name);) {
        if (!values_find_choice(names, name, "category", &unused, error)) {
            return false;
        }
    }
    return true;
}

static bool check_dataset(const Input *input, const ExportSpec *spec, Error *error) {
    const Settings *settings = &input->plan.settings;
    Devices answer = export_answer_devices(spec);
    bool lacks_code =
        spec->task == TASK_CPU_TO_CUDA || (answer != DEVICES_BOTH && answer != settings->devices);
    if (settings->devices != DEVICES_BOTH && lacks_code) {
        return error_set(error, "this export needs %s code, which %s lacks; generate with -d both",
                         settings->devices == DEVICES_CUDA ? "CPU" : "CUDA", input->path);
    }
    if (spec->task == TASK_FORWARD_TO_BACKWARD && !settings->backward) {
        return error_set(error, "%s has no backward kernels; generate with --backward",
                         input->path);
    }
    if (task_answer(spec->task) == TASK_TEXT_PLAIN && !settings->plain) {
        return error_set(error, "%s has no plain CUDA; generate with --plain", input->path);
    }
    if (spec->task == TASK_REWRITE && !settings_are_of_variants(settings)) {
        return error_set(error, "%s has no variants; generate with --kind variants", input->path);
    }
    if (task_answer(spec->task) == TASK_TEXT_PYTHON && settings_kind(settings) == KIND_PROGRAMS) {
        return error_set(error, "%s holds programs, and " EXPORT_WHY_NO_PROGRAMS, input->path);
    }
    return check_categories(&settings->categories, spec->categories.data, error);
}

static void summarize(const ExportCounts *counts, const char *output) {
    console_say("Exported %s of %s %s (%s of text) to %s", human_count(counts->written).text,
                human_count(counts->read).text, human_plural(counts->read, "record", "records"),
                human_bytes(counts->bytes).text,
                strcmp(output, "-") == 0 ? "standard output" : path_shown(output).text);
    if (counts->excluded > 0) {
        console_say("--exclude left out %s.", human_count(counts->excluded).text);
    }
    if (counts->programs > 0) {
        console_say("It leaves out %s %s: " EXPORT_WHY_NO_PROGRAMS ".",
                    human_count(counts->programs).text,
                    human_plural(counts->programs, "program", "programs"));
    }
    if (counts->unpaired > 0) {
        console_say("It leaves out %s %s that no check tells from the rest of the group.",
                    human_count(counts->unpaired).text,
                    human_plural(counts->unpaired, "variant", "variants"));
    }
    if (counts->splits[SPLIT_TRAIN] > 0 && counts->splits[SPLIT_TRAIN] < counts->written) {
        console_say(
            "It mixes training records with others. To keep them apart, add --split train.");
    }
}

static int export_input(Input *input, const ExportOptions *options, const NumberMap *excluded) {
    Error error;
    if ((input->is_dataset && !check_dataset(input, &options->spec, &error)) ||
        (options->split != SPLIT_UNKNOWN && !input_keep_split(input, options->split, &error))) {
        return command_fail(STATUS_USAGE, &error);
    }
    ExportCounts counts;
    int status = export_run(input, &options->spec, excluded, options->output, options->pool,
                            &counts, &error);
    if (status == STATUS_DONE) {
        summarize(&counts, options->output);
        if (counts.includes_header) {
            export_offer_header(options->output);
        }
        return status;
    }
    dealer_fail(status, &error);
    input_advise_repair(input);
    if (input->findings.by_problem[PROBLEM_UNCHECKED] > 0) {
        console_say("To export such records as they are, add --keep-unchecked.");
    }
    return status;
}

static int collect_excluded(const ExportOptions *options, NumberMap *shapes) {
    int status = STATUS_DONE;
    for (size_t i = 0; status == STATUS_DONE && i < options->excluded.count; i++) {
        Input other;
        Error error;
        status = input_open(options->excluded.paths[i], options->warp_version, &other, &error)
                     ? overlap_collect(&other, options->pool, shapes, &error)
                     : STATUS_FAILED;
        status = status == STATUS_DONE ? status : dealer_fail(status, &error);
        input_close(&other);
    }
    return status;
}

static int run(int count, char **words) {
    ExportOptions options = {
        .spec = {.format = FORMAT_UNSET, .task = TASK_UNSET, .devices = DEVICES_BOTH},
        .split = SPLIT_UNKNOWN};
    const char *path;
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &options, "path", &path, &error) ||
        !check_options(&options, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    options.spec.categories = str_from(options.categories);
    Input input;
    NumberMap excluded = {0};
    int status = input_open(path, options.warp_version, &input, &error)
                     ? collect_excluded(&options, &excluded)
                     : command_fail(STATUS_FAILED, &error);
    status = status == STATUS_DONE ? export_input(&input, &options, &excluded) : status;
    number_map_free(&excluded);
    input_close(&input);
    return status;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .arguments = "PATH --format NAME -o OUT [options]",
    .summary = "write records as JSON files, JSON Lines or chats",
    .details =
        "PATH is a dataset, or anything else that validate reads. The tasks are python-to-cuda,\n"
        "python-to-cpu, cpu-to-cuda, forward-to-backward, python-to-plain, cuda-to-python,\n"
        "spec-to-python, spec-to-plain and rewrite. For fine-tuning:\n"
        "\n"
        "  farm export data/production --format chat --clean --split train -o train.jsonl\n",
    .options = OPTIONS,
    .run = run,
};
