#include "coordinator/cli/command.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/dataset/dataset.h"
#include "coordinator/run/run.h"
#include "generator/synth.h"

#include <stddef.h>

static const Option OPTIONS[] = {
    {.name = "count",
     .letter = 'n',
     .value = "N",
     .help = "end at N pairs instead, or as soon after as discards nothing",
     .parse = numbers_parse_u64,
     .offset = offsetof(RunRequest, plan.count),
     .minimum = 1,
     .maximum = PLAN_MAX_COUNT},
    {.include = GRAMMAR_OPTIONS, .offset = offsetof(RunRequest, plan.settings.grammar)},
    {.include = POOL_OPTIONS, .offset = offsetof(RunRequest, pool)},
    {.include = PART_OPTIONS, .offset = offsetof(RunRequest, part)},
    {0},
};

static bool adopt_plan(RunRequest *request, Error *error) {
    uint64_t new_count = request->plan.count;
    Path grammar = request->plan.settings.grammar;
    Dataset dataset;
    bool ok = dataset_open(request->directory, &dataset, error);
    request->plan = dataset.plan;
    dataset_close(&dataset);
    if (ok && grammar.text[0]) {
        SynthCatalog catalog;
        ok = synth_read_catalog(grammar.text, &catalog, error);
        request->plan.settings.grammar = grammar;
        request->plan.settings.grammar_digest = catalog.digest;
    }
    if (new_count > 0) {
        request->plan.count = new_count;
        request->plan.target_bytes = 0;
        // Other parts may be running, and making batches beyond the new count.
        request->may_lower_count = request->part.of <= 1;
    }
    return ok;
}

static int run(int count, char **words) {
    RunRequest request = {0};
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &request, "dataset directory", &request.directory,
                           &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    if (!adopt_plan(&request, &error)) {
        return command_fail(STATUS_FAILED, &error);
    }
    return plan_check_limits(&request.plan, &error) ? run_execute(&request)
                                                    : command_fail(STATUS_USAGE, &error);
}

const Command RESUME_COMMAND = {
    .name = "resume",
    .arguments = "DIR [options]",
    .summary = "finish or mend a dataset, with the settings that it records",
    .details = "Checks every batch, and makes only those that are missing or damaged. Where a run\n"
               "was divided with --part, it finishes the parts that were started in DIR;\n"
               "--part 0/1 makes the whole.\n",
    .options = OPTIONS,
    .run = run,
};
