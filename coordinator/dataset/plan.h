// What a dataset is to hold, and how that is cut into batches.
#pragma once

#include "common/error.h"
#include "proto/settings.h"

// Five digits keep the names of batches in order.
enum { PLAN_MAX_BATCHES = 100000, PLAN_MAX_BATCH_SIZE = 1000000 };
#define PLAN_MAX_COUNT UINT64_C(4000000000)
#define PLAN_MAX_TARGET_BYTES UINT64_C(1000000000000000)

// The dataset is the shortest that has `count` records and `target_bytes` of text.
typedef struct {
    Settings settings;
    uint32_t batch_size;
    uint32_t level;
    uint64_t count;
    uint64_t target_bytes; // 0 once it has been reached, and `count` says where
} Plan;

// One host's share of the batches: every `of`-th, from `number`. The whole is 0 of 1.
typedef struct {
    uint32_t number;
    uint32_t of;
} Part;

enum { PART_MAX = 10000 };
#define PART_WHOLE ((Part){0, 1})

static inline bool part_has(Part part, uint32_t batch) {
    return batch % part.of == part.number;
}

// The batches of several parts together.
typedef struct {
    const Part *parts;
    size_t count; // 0 stands for the whole
} Share;

#define SHARE_WHOLE ((Share){0})

bool share_has(Share share, uint32_t batch);

uint32_t plan_batch_count(const Plan *plan);

// How many of the plan's `count` records fall in a batch.
uint64_t plan_batch_records(const Plan *plan, uint32_t batch);

// Raises the count and the target size to those of `other`, where they are lower.
void plan_cover(Plan *plan, const Plan *other);

bool plan_check_limits(const Plan *plan, Error *error);

// Whether batches of both plans can stand in one dataset. If not, the error lists the differences,
// such as "--seed 7, not 42", with the value of `found` first. Length and level may differ.
bool plan_matches(const Plan *found, const Plan *wanted, Error *error);

// Appends the command that makes this data, without -o. Its words need no quoting.
void plan_append_command(const Plan *plan, Buffer *out);

// Appends the shares as --split takes them, such as "98/1/1".
void plan_append_shares(const Settings *settings, Buffer *out);
