// What the reports of validate and analyze share: their JSON, their tables and where they go.
#pragma once

#include "common/counter.h"
#include "coordinator/cli/options.h"
#include "coordinator/dataset/report_file.h"
#include "coordinator/input/input.h"
#include "coordinator/pool/pool.h"

#include <cJSON.h>

typedef struct {
    bool json;
    PoolOptions pool;
} ReportOptions;

extern const Option REPORT_OPTIONS[];

// The shortest text that reads back as the same number, which cJSON's own does not always do.
void report_add_real(cJSON *object, const char *key, double value);
void report_add_count(cJSON *object, const char *key, uint64_t count);

// An object of the counts by name, the largest first.
void report_add_counter(cJSON *object, const char *key, const Counter *counter);

// `records` has a count for each Split. Empty ones are left out.
void report_add_splits(cJSON *object, const uint64_t *records);

// Appends the JSON and a newline, and deletes it.
void report_finish_json(cJSON *json, Buffer *out);

// Appends a line of a table: a label and a value.
void report_append_row(Buffer *out, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Writes a report into the input if that is a dataset. One that is read-only, or that a run has
// been changing meanwhile, is left alone, with a note.
bool report_save(const Input *input, ReportFile report, Str text, Error *error);

// The exit status of a command that has published its report with `status`: problems make it fail.
int report_conclude(const Input *input, int status);

// 0 of 0 is 0.
static inline double report_percent(uint64_t part, uint64_t whole) {
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}
