#include "coordinator/cli/run_options.h"

#include "coordinator/cli/config.h"
#include "coordinator/cli/mixes.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "proto/shard.h"

#include <stddef.h>

enum { DEFAULT_COUNT = 1000, DEFAULT_BATCH_SIZE = 1000, DEFAULT_LEVEL = 1 };

bool run_options_parse_categories(const Option *option, const char *text, void *field,
                                  Error *error) {
    (void)option;
    RunOptions *run = field;
    return run->catalog.count == 0 ||
           mixes_read_categories(&run->catalog, text, &run->plan.settings.categories, error);
}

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
    {.name = "kind",
     .value = "KIND",
     .help = "of records: kernels (default), programs or variants",
     .parse = values_parse_choice,
     .offset = offsetof(RunOptions, kind),
     .choices = RECORD_KIND_NAMES},
    {.name = "categories",
     .letter = 'c',
     .value = "NAME...",
     .help = "kinds of kernel, each NAME or NAME:WEIGHT (default all)",
     .parse = run_options_parse_categories,
     .is_list = true},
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
static void set_defaults(RunOptions *run, const SynthCatalog *catalog) {
    *run = (RunOptions){
        .plan = {.settings = shared_options_default_settings(),
                 .batch_size = DEFAULT_BATCH_SIZE,
                 .level = DEFAULT_LEVEL},
        .output = {"data/production"},
        .part = PART_WHOLE,
        .catalog = *catalog,
    };
    run->plan.settings.grammar_digest = catalog->digest;
    Error unreachable;
    run_options_parse_categories(NULL, "all", run, &unreachable);
}

static bool read_config(RunOptions *run, const SynthCatalog *catalog, Error *error) {
    Path path = run->config;
    bool has_length = run->plan.count > 0 || run->plan.target_bytes > 0;
    set_defaults(run, catalog);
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

static bool parse_with(const SynthCatalog *catalog, const Option *table, int count, char **words,
                       void *values, RunOptions *run, Error *error) {
    set_defaults(run, catalog);
    if (!options_parse(table, count, words, values, NULL, error)) {
        return false;
    }
    if (run->plan.count > 0 && run->plan.target_bytes > 0) {
        return error_set(error, "give either --count or --target-size, not both");
    }
    // The command line is read again on top of the file, so that it wins.
    if (run->config.text[0] != '\0' && !(read_config(run, catalog, error) &&
                                         options_parse(table, count, words, values, NULL, error))) {
        return false;
    }
    if (run->plan.count == 0 && run->plan.target_bytes == 0) {
        run->plan.count = DEFAULT_COUNT;
    }
    return true;
}

static bool apply_kind(RunOptions *run, Error *error) {
    if (run->kind == KIND_KERNELS) {
        return true;
    }
    Settings *settings = &run->plan.settings;
    const char *name = RECORD_KIND_NAMES[run->kind];
    bool has_all = settings->categories.count == run->catalog.count;
    for (size_t i = 0; i < settings->categories.count; i++) {
        has_all &= settings->categories.items[i].weight == 1;
    }
    if (!has_all || settings->grammar_digest) {
        return error_set(error, "--kind %s takes no %s, which is for single kernels", name,
                         has_all ? "--grammar" : "--categories");
    }
    settings->categories = (CategoryMix){.items[0].weight = 1, .count = 1};
    memcpy(settings->categories.items[0].name, name, strlen(name));
    return true;
}

// The first reading only finds the grammar, whose categories the second may choose.
bool run_options_parse(const Option *table, int count, char **words, void *values, RunOptions *run,
                       Error *error) {
    SynthCatalog catalog = {0};
    return parse_with(&catalog, table, count, words, values, run, error) &&
           synth_read_catalog(run->plan.settings.grammar.text, &catalog, error) &&
           parse_with(&catalog, table, count, words, values, run, error) && apply_kind(run, error);
}
