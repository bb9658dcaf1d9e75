// The verdicts of a sheet, added up for each category and for all, with pass@k.
#pragma once

#include "coordinator/score/sheet.h"

enum { TOTALS_MAX_KS = 16 };

// The values of k, rising.
typedef struct {
    uint32_t values[TOTALS_MAX_KS];
    size_t count;
} Ks;

typedef struct {
    Str name;
    uint64_t answers;
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t tasks; // that can be graded
    double passes[TOTALS_MAX_KS];
} Total;

typedef struct {
    Ks ks;                   // without those that some task has too few samples for
    uint64_t fewest_samples; // of a task that can be graded
    uint64_t not_graded;     // bad lines, and answers with unknown ids
    Total all;
    Total *categories; // by name
    size_t category_count;
} Totals;

Totals totals_of(const Sheet *sheet, Ks ks);
void totals_free(Totals *totals);

void totals_append_table(const Totals *totals, Buffer *out);
void totals_append_json(const Totals *totals, Buffer *out);
