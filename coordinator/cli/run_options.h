// Everything that describes a run: the options of `farm`, which are also the keys of a config file.
#pragma once

#include "common/file.h"
#include "coordinator/cli/options.h"
#include "coordinator/dataset/plan.h"
#include "coordinator/pool/pool.h"
#include "generator/synth.h"

typedef struct {
    Plan plan; // one of `count` and `target_bytes` is 0
    RecordKind kind;
    Path output;
    Part part;
    PoolOptions pool;
    Path config;          // the file that was read, or empty
    SynthCatalog catalog; // that -c chooses from; empty until --grammar is known
} RunOptions;

OptionParser run_options_parse_categories; // a RunOptions

extern const Option RUN_OPTIONS[]; // a RunOptions

// Fills `run` with the defaults, then the file that --config names, then the other options.
// `table` is RUN_OPTIONS, with `values` the same as `run`; or a table that includes it, with `run`
// inside `values`. The plan's limits as a whole are left to plan_check_limits.
bool run_options_parse(const Option *table, int count, char **words, void *values, RunOptions *run,
                       Error *error);
