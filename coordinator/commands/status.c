#include "common/human.h"
#include "coordinator/cli/command.h"
#include "coordinator/dataset/dataset.h"
#include "coordinator/dataset/lock.h"
#include "coordinator/run/advice.h"
#include "generator/synth.h"

static void append_problems(const Dataset *dataset, const Inventory *inventory, Buffer *out) {
    const char *directory = dataset->directory;
    advice_append_lacks(inventory, dataset_division(dataset), out);
    if (dataset->plan_is_lost) {
        buffer_printf(out, "  %s is missing or garbled\n",
                      path_join(directory, DATASET_PLAN_FILE).text);
    }
    Error problem;
    if (!dataset_check_no_strays(dataset, &dataset->plan, &problem)) {
        buffer_printf(out, "  %s\n", path_shown(problem.message).text);
    }
    if (dataset->plan.target_bytes > 0) {
        buffer_printf(out, "  the text has %s of its target of %s\n",
                      human_bytes(tally_total(&inventory->intact.tally).text_bytes).text,
                      human_bytes(dataset->plan.target_bytes).text);
    } else if (inventory_lack_count(inventory) == 0 &&
               !stats_check_published(directory, &inventory->intact, &problem)) {
        buffer_printf(out, "  %s\n", path_shown(problem.message).text);
    }
}

static void append_headline(const Dataset *dataset, const Inventory *inventory, bool is_running,
                            Buffer *out) {
    // A dataset that has stats was whole once.
    bool is_damaged = inventory->in_state[BATCH_DAMAGED] > 0 || stats_exist(dataset->directory);
    const char *state = is_running ? "being written" : is_damaged ? "damaged" : "unfinished";
    uint64_t intact = tally_total(&inventory->intact.tally).records + inventory->short_records;
    buffer_printf(out, "%s is %s: %s", path_shown(dataset->directory).text, state,
                  human_count(intact).text);
    if (dataset->plan.target_bytes == 0) {
        buffer_printf(out, " of %s", human_count(dataset->plan.count).text);
    }
    BUFFER_LITERAL(out, " pairs are intact\n");
}

static void append_remedy(const Dataset *dataset, const Inventory *inventory, Buffer *out) {
    bool needs_records = inventory_lack_count(inventory) > 0 || dataset->plan.target_bytes > 0;
    if (needs_records && settings_are_of_harvest(&dataset->plan.settings)) {
        BUFFER_LITERAL(out, ADVICE_HARVEST_AGAIN "\n");
    } else if (needs_records && dataset->plan.settings.generator_version != SYNTH_VERSION) {
        buffer_printf(out, "Only a farm with generator version %u can finish it.\n",
                      dataset->plan.settings.generator_version);
    } else if (dataset_division(dataset) > 1) {
        buffer_printf(out, "Once all parts are made: %s [OTHER_DIR...]\n",
                      advice_command("merge", dataset->directory).text);
    } else {
        buffer_printf(out, "To finish it: %s\n", advice_command("resume", dataset->directory).text);
    }
}

static int report(const Dataset *dataset, const Inventory *inventory, bool is_running) {
    Buffer problems = {0};
    Buffer text = {0};
    append_problems(dataset, inventory, &problems);
    bool is_complete = problems.length == 0;
    if (is_complete) {
        advice_append_summary(dataset->directory, &inventory->intact, &text);
    } else {
        append_headline(dataset, inventory, is_running, &text);
        buffer_append(&text, buffer_text(&problems));
    }
    buffer_printf(&text,
                  "Made by generator version %u with: ", dataset->plan.settings.generator_version);
    plan_append_command(&dataset->plan, &text);
    buffer_append_char(&text, '\n');
    if (!is_complete && !is_running) {
        append_remedy(dataset, inventory, &text);
    }
    buffer_free(&problems);
    return command_report_and_free(&text) == STATUS_DONE && is_complete ? STATUS_DONE
                                                                        : STATUS_FAILED;
}

static int run(int count, char **words) {
    const char *directory = NULL;
    Error error;
    if (!command_parse_one(NULL, count, words, NULL, "dataset directory", &directory, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    bool is_running = lock_is_held(directory);
    Dataset dataset;
    Inventory inventory = {0};
    bool ok = dataset_open(directory, &dataset, &error) &&
              inventory_take(directory, &dataset.plan, SHARE_WHOLE, &inventory, &error);
    int status =
        ok ? report(&dataset, &inventory, is_running) : command_fail(STATUS_FAILED, &error);
    inventory_free(&inventory);
    dataset_close(&dataset);
    return status;
}

const Command STATUS_COMMAND = {
    .name = "status",
    .arguments = "DIR",
    .summary = "check a dataset's files, and name what is missing or damaged",
    .details = "Writes nothing, and can watch a run. Exits with 0 only if the dataset is complete\n"
               "and intact.\n",
    .run = run,
};
