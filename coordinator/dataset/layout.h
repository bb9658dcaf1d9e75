// The names of a dataset's files.
#pragma once

#include "common/file.h"
#include "coordinator/dataset/plan.h"

enum { DATASET_FORMAT_VERSION = 1 };

#define DATASET_PLAN_FILE "run.json"
#define DATASET_STATS_FILE "generation_stats.json"
#define DATASET_CARD_FILE "README.md"
#define DATASET_HARVEST_FILE "harvest_report.json"
#define DATASET_LOCK_FILE ".farm-lock"
#define DATASET_MANIFEST_FILE "manifest.json"

// What loaders are told to read.
#define DATASET_LOADERS_PATTERN "batch_*/*.jsonl.zst"

typedef struct {
    char text[32];
} BatchName;

BatchName layout_batch_name(uint32_t batch);
Path layout_batch(const char *directory, uint32_t batch);
Path layout_staging(const char *directory, uint32_t batch);
Path layout_part_marker(const char *directory, Part part);

// `folder` is that of a batch, finished or in staging.
Path layout_split_file(const char *folder, Split split);

// Whether the name is one of those above. If so, these give its numbers.
bool layout_is_batch(const char *name, uint32_t *batch);
bool layout_is_staging(const char *name, uint32_t *batch);
bool layout_is_part_marker(const char *name, Part *part);

// Whether it is that of a file that was being written at the top of the directory.
bool layout_is_temporary(const char *name);
