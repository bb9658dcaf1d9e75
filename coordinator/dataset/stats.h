// The files that describe a whole dataset. They follow from the manifests and can always be
// rebuilt.
#pragma once

#include "coordinator/dataset/manifest.h"

typedef struct {
    Plan plan;
    Tally tally; // tally_total gives the count and the content digest
    uint32_t batches;
    uint64_t microseconds;
} Stats;

void stats_add(Stats *stats, const Manifest *manifest);

// Merges the manifests of all the plan's batches.
bool stats_collect(const char *directory, const Plan *plan, Stats *stats, Error *error);

// Writes generation_stats.json and the dataset card, unless they are right already.
bool stats_publish(const char *directory, const Stats *stats, Error *error);

// Fails, saying why, unless those files are there and the stats agree with `stats`.
bool stats_check_published(const char *directory, const Stats *stats, Error *error);
bool stats_check_file(const char *directory, const Stats *stats, Error *error);

// The number of records according to generation_stats.json, or 0.
uint64_t stats_stated_count(const char *directory);

// generation_stats.json is there only if the dataset was finished, and is withdrawn when it grows.
bool stats_exist(const char *directory);
bool stats_withdraw(const char *directory, Error *error);
