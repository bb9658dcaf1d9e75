#include "coordinator/cli/run_options.h"

#include "coordinator/cli/config.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "proto/shard.h"

#include <stddef.h>

enum { DEFAULT_COUNT = 1000, DEFAULT_BATCH_SIZE = 1000, DEFAULT_LEVEL = 1 };

// The options that a config file may set.
static const Option CONFIG_KEYS[] = {
    {.name = "count",
     .letter = 'n',
     .value = "N",
     .help = "pairs to make, such as 5000 or 100k (default 1000)",
     .parse = numbers_parse_u64,
     .offset = offsetof(RunOptions, plan.count),
     .minimum = 1,
     .maximum = PLAN_MAX_COUNT},
    {.name = "target-size",
     .value = "BYTES",
     .help = "instead of -n: this much uncompressed text, such as 200MB",
     .parse = numbers_parse_bytes,
     .offset = offsetof(RunOptions, plan.target_bytes),
     .minimum = 1,
     .maximum = PLAN_MAX_TARGET_BYTES},
    {.name = "output",
     .letter = 'o',
     .value = "DIR",
     .help = "the dataset's directory (default data/production)",
     .parse = values_parse_path,
     .offset = offsetof(RunOptions, output)},
    {.include = SETTINGS_OPTIONS, .offset = offsetof(RunOptions, plan.settings)},
    {.name = "batch-size",
     .letter = 'b',
     .value = "N",
     .help = "pairs in each batch directory (default 1000)",
     .parse = numbers_parse_u32,
     .offset = offsetof(RunOptions, plan.batch_size),
     .minimum = 1,
     .maximum = PLAN_MAX_BATCH_SIZE},
    {.name = "level",
     .value = "N",
     .help = "zstd level, 1 to 19 (default 1)",
     .parse = numbers_parse_u32,
     .offset = offsetof(RunOptions, plan.level),
     .minimum = 1,
     .maximum = SHARD_MAX_LEVEL},
    {.include = POOL_OPTIONS, .offset = offsetof(RunOptions, pool)},
    {.include = PART_OPTIONS, .offset = offsetof(RunOptions, part)},
    {0},
};

const Option RUN_OPTIONS[] = {
    {.include = CONFIG_KEYS},
    {.name = "config",
     .value = "FILE",
     .help = "a JSON file of these options; the command line wins",
     .parse = values_parse_path,
     .offset = offsetof(RunOptions, config)},
    {0},
};

// The length of the run stays unset, so that it shows which of its two options was given.
static RunOptions run_defaults(void) {
    return (RunOptions){
        .plan = {.settings = shared_options_default_settings(),
                 .batch_size = DEFAULT_BATCH_SIZE,
                 .level = DEFAULT_LEVEL},
        .output = {"data/production"},
        .part = PART_WHOLE,
    };
}

static bool read_config(RunOptions *run, Error *error) {
    Path path = run->config;
    bool has_length = run->plan.count > 0 || run->plan.target_bytes > 0;
    *run = run_defaults();
    if (!config_read(path.text, CONFIG_KEYS, run, error)) {
        return false;
    }
    if (run->plan.count > 0 && run->plan.target_bytes > 0) {
        return error_set(error, "%s: give either count or target_size, not both", path.text);
    }
    if (has_length) {
        run->plan.count = 0;
        run->plan.target_bytes = 0;
    }
    return true;
}

bool run_options_parse(const Option *table, int count, char **words, void *values, RunOptions *run,
                       Error *error) {
    *run = run_defaults();
    if (!options_parse(table, count, words, values, NULL, error)) {
        return false;
    }
    if (run->plan.count > 0 && run->plan.target_bytes > 0) {
        return error_set(error, "give either --count or --target-size, not both");
    }
    // The command line is read again on top of the file, so that it wins.
    if (run->config.text[0] != '\0' &&
        !(read_config(run, error) && options_parse(table, count, words, values, NULL, error))) {
        return false;
    }
    if (run->plan.count == 0 && run->plan.target_bytes == 0) {
        run->plan.count = DEFAULT_COUNT;
    }
    return true;
}
