#include "coordinator/cli/command.h"
#include "coordinator/cli/run_options.h"
#include "coordinator/run/foresee.h"
#include "coordinator/run/run.h"

static int run(int count, char **words) {
    RunOptions options;
    Error error;
    if (!run_options_parse(RUN_OPTIONS, count, words, &options, &options, &error) ||
        !plan_check_limits(&options.plan, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    if (options.part.of > 1 && options.plan.target_bytes > 0) {
        error_set(&error, "--part needs --count: with --target-size, no part can know where the "
                          "dataset ends");
        return command_fail(STATUS_USAGE, &error);
    }
    int status = foresee_target_size(&options.plan, options.pool, &error);
    if (status != STATUS_DONE) {
        return status == STATUS_FAILED ? command_fail(status, &error) : status;
    }
    return run_execute(&(RunRequest){.directory = options.output.text,
                                     .plan = options.plan,
                                     .part = options.part,
                                     .pool = options.pool});
}

const Command GENERATE_COMMAND = {
    .name = "generate",
    .arguments = "[options]",
    .summary = "make a dataset; this is what farm does when no command is named",
    .details = "The same command again resumes or mends a dataset, and a larger -n extends it.\n"
               "\n"
               "Examples:\n"
               "  farm --workers 32 -n 100000             100,000 pairs in data/production\n"
               "  farm -n 5k -c math vector -o data/math  two categories\n"
               "  farm -n 1M --split 98/1/1               with validation and test sets\n"
               "  farm --target-size 200MB -d both        by size, for CUDA and the CPU\n"
               "  farm -n 10M --part 2/8 -o /shared/run   one of eight hosts; then farm merge\n",
    .options = RUN_OPTIONS,
    .run = run,
};
