// farm score: runs a model's answers, and grades them by what they compute.
#include "common/human.h"
#include "common/interrupt.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/input/dealer.h"
#include "coordinator/score/steps.h"
#include "coordinator/score/totals.h"
#include "sandbox/scratch.h"

#include <inttypes.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 20, MAX_SECONDS = 86400 };

typedef struct {
    ScoreSettings settings;
    Ks ks;
    const char *output;
    bool json;
    char warp_version[SETTINGS_NAME_BYTES];
    const char *path;
    const char *answers;
} ScoreOptions;

static bool insert_k(Ks *ks, uint32_t k, Error *error) {
    size_t place = 0;
    while (place < ks->count && ks->values[place] < k) {
        place++;
    }
    if (place < ks->count && ks->values[place] == k) {
        return true;
    }
    if (ks->count == TOTALS_MAX_KS) {
        return error_set(error, "the list has more than %d numbers", TOTALS_MAX_KS);
    }
    memmove(ks->values + place + 1, ks->values + place, (ks->count++ - place) * sizeof k);
    ks->values[place] = k;
    return true;
}

static bool parse_ks(const Option *option, const char *text, void *field, Error *error) {
    Ks *ks = field;
    ks->count = 0;
    for (Str item; values_next_item(&text, &item);) {
        uint32_t k;
        if (!numbers_parse_u32(option, path_format("%.*s", STR_ARGS(item)).text, &k, error) ||
            !insert_k(ks, k, error)) {
            return false;
        }
    }
    return ks->count > 0 || error_set(error, "the list is empty");
}

#define SETTING(field) offsetof(ScoreOptions, settings.field)

static const Option OPTIONS[] = {
    {.name = "task",
     .value = "NAME",
     .help = "the task that was exported",
     .parse = values_parse_choice,
     .offset = SETTING(task),
     .choices = EXPORT_TASK_NAMES},
    {.name = "pass-at",
     .letter = 'k',
     .value = "K ...",
     .help = "report pass@k for each of these (default 1)",
     .parse = parse_ks,
     .offset = offsetof(ScoreOptions, ks),
     .minimum = 1,
     .maximum = SHEET_MAX_ANSWERS,
     .is_list = true},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "a new file for each answer's verdict and reason",
     .parse = values_parse_text,
     .offset = offsetof(ScoreOptions, output)},
    {.name = "json",
     .help = "print the totals as JSON instead of a table",
     .parse = values_parse_flag,
     .offset = offsetof(ScoreOptions, json)},
    {.name = "device",
     .letter = 'd',
     .value = "NAME",
     .help = "of backward kernels: cuda or cpu, as in the export",
     .parse = values_parse_choice,
     .offset = SETTING(devices),
     .choices = DEVICES_NAMES},
    {.name = "gpu",
     .help = "also run CUDA answers on the GPU",
     .parse = values_parse_flag,
     .offset = SETTING(gpu)},
    {.name = "no-sandbox",
     .help = "run answers unconfined; only for code that you trust",
     .parse = values_parse_flag,
     .offset = SETTING(unconfined)},
    {.name = "python",
     .value = "PATH",
     .help = "the Python, or virtual environment, that has Warp",
     .parse = values_parse_text,
     .offset = SETTING(python)},
    {.include = INPUT_OPTIONS, .offset = offsetof(ScoreOptions, warp_version)},
    {.name = "workers",
     .letter = 'w',
     .value = "N",
     .help = "worker processes (default: the CPUs available)",
     .parse = numbers_parse_u32,
     .offset = SETTING(workers),
     .minimum = 1,
     .maximum = POOL_MAX_WORKERS},
    {.name = "timeout",
     .value = "SECONDS",
     .help = "of CPU time, to compile or to run one answer (default 20)",
     .parse = numbers_parse_u32,
     .offset = SETTING(seconds),
     .minimum = 1,
     .maximum = MAX_SECONDS},
    {0},
};

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool parse(int count, char **words, ScoreOptions *options, Error *error) {
    Operands operands;
    if (!options_parse(OPTIONS, count, words, options, &operands, error)) {
        return false;
    }
    if (operands.count != 2) {
        return error_set(error, "score takes two paths: the records, then the file of answers");
    }
    options->path = operands.items[0];
    options->answers = operands.items[1];
    if (options->settings.task == TASK_UNSET) {
        return error_set(error, "score needs --task, with the task that was exported");
    }
    if (is_standard(options->answers) && (is_standard(options->path) || isatty(STDIN_FILENO))) {
        return error_set(error, "standard input is %s; give the path of the answers",
                         is_standard(options->path) ? "taken by the records" : "a terminal");
    }
    if (options->json && is_standard(options->output)) {
        return error_set(error, "--json and -o - cannot share standard output");
    }
    return true;
}

static bool check_task(const ScoreSettings *settings, const Input *input, Error *error) {
    const char *task = EXPORT_TASK_NAMES[settings->task];
    Devices answer = export_task_devices(settings->task, settings->devices);
    if (settings->devices != DEVICES_BOTH && settings->devices != answer) {
        return error_set(error, "--task %s contradicts --device %s", task,
                         DEVICES_NAMES[settings->devices]);
    }
    const Settings *held = &input->plan.settings;
    if (input->is_dataset && held->devices != DEVICES_BOTH && answer != DEVICES_BOTH &&
        answer != held->devices) {
        return error_set(error, "%s has no %s code to hold the answers of %s to", input->path,
                         answer == DEVICES_CUDA ? "CUDA" : "CPU", task);
    }
    if (input->is_dataset && task_answer(settings->task) == TASK_TEXT_PLAIN && !held->plain) {
        return error_set(error, "%s has no plain CUDA", input->path);
    }
    if (input->is_dataset && settings->task == TASK_REWRITE && !settings_are_of_variants(held)) {
        return error_set(error, "%s has no variants", input->path);
    }
    return !input->is_dataset || held->backward || settings->task != TASK_FORWARD_TO_BACKWARD ||
           error_set(error, "%s has no backward kernels", input->path);
}

static int publish(const Sheet *sheet, const ScoreOptions *options) {
    Totals totals = totals_of(sheet, options->ks);
    Buffer text = {0};
    (options->json ? totals_append_json : totals_append_table)(&totals, &text);
    int status = STATUS_DONE;
    if (is_standard(options->output)) {
        console_write(buffer_text(&text));
    } else {
        status = command_print(buffer_text(&text));
    }
    for (size_t i = totals.ks.count; i < options->ks.count; i++) {
        console_say("There is no pass@%" PRIu32 ", since one task has only %s %s.",
                    options->ks.values[i], human_count(totals.fewest_samples).text,
                    human_plural(totals.fewest_samples, "answer", "answers"));
    }
    if (totals.not_graded > 0) {
        console_say("farm: %s of %s got no verdict, and %s not in the totals",
                    human_count(totals.not_graded).text,
                    human_count(totals.not_graded + totals.all.answers).text,
                    human_plural(totals.not_graded, "is", "are"));
        status = STATUS_FAILED;
    }
    buffer_free(&text);
    totals_free(&totals);
    return status;
}

static int fill_sheet(Sheet *sheet, Input *input, const ScoreOptions *options, Error *error) {
    const ScoreSettings *settings = &options->settings;
    FileSink sink = {0};
    int status = !options->output || file_sink_open(&sink, options->output, error)
                     ? score_read_answers(sheet, settings->task, error)
                     : STATUS_FAILED;
    if (status == STATUS_DONE) {
        status = score_find_records(sheet, input, settings, error);
    }
    if (status == STATUS_DONE) {
        status = score_grade(sheet, settings, error);
    }
    if (status == STATUS_DONE && options->output) {
        status = score_write_verdicts(sheet, &sink, error);
    }
    file_sink_close(&sink);
    return status;
}

static int score(Input *input, const ScoreOptions *options) {
    Error error;
    if (!check_task(&options->settings, input, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    InterruptActions actions = interrupt_catch();
    Sheet sheet = {.path = options->answers};
    Path scratch;
    int status = STATUS_FAILED;
    if (scratch_create(NULL, "farm-score", &scratch, &error)) {
        if (spool_open(&sheet.spool, scratch.text, &error)) {
            status = fill_sheet(&sheet, input, options, &error);
        }
        scratch_remove(scratch.text);
    }
    interrupt_restore(&actions);
    status = status == STATUS_DONE ? publish(&sheet, options) : dealer_fail(status, &error);
    input_advise_repair(input);
    sheet_free(&sheet);
    return status;
}

static int run(int count, char **words) {
    ScoreOptions options = {
        .settings = {.task = TASK_UNSET, .devices = DEVICES_BOTH, .seconds = DEFAULT_SECONDS},
        .ks = {{1}, 1}};
    Error error;
    if (!parse(count, words, &options, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input input;
    int status = input_open(options.path, options.warp_version, &input, &error)
                     ? score(&input, &options)
                     : command_fail(STATUS_FAILED, &error);
    input_close(&input);
    return status;
}

const Command SCORE_COMMAND = {
    .name = "score",
    .arguments = "PATH ANSWERS --task NAME [options]",
    .summary = "grade a model's answers by what they compute",
    .details =
        "PATH is the data that the tasks were exported from. ANSWERS has a line for each sample:\n"
        "{\"id\": ..., \"completion\": ...}. Each is compiled and run in a sandbox, without a GPU.\n"
        "The exit status is 0 if every answer got a verdict, whichever it was.\n"
        "\n"
        "  farm export data/test --format jsonl --task python-to-cuda -o tasks.jsonl\n"
        "  farm score data/test answers.jsonl --task python-to-cuda -o verdicts.jsonl\n",
    .options = OPTIONS,
    .run = run,
};
