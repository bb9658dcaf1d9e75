// The figures of a set of records, and their three forms: JSON, a table and a page.
#pragma once

#include "coordinator/input/dealer.h"
#include "proto/analyze.h"

typedef struct {
    Input *input;
    uint64_t records;
    uint64_t skipped;  // lines that are not records
    uint64_t unparsed; // records whose source has no tree, and so no shape, features or operations
    uint64_t splits[SPLIT_UNKNOWN + 1];
    Counter categories;
    Counter category_shapes; // the distinct shapes of each, in the same order
    NumberMap shapes;
    NumberMap shapes_in_categories;
    Survey survey;
} Analysis;

// Returns an exit status, as dealer_run does. Free `analysis` whatever it is.
int analysis_gather(Input *input, PoolOptions options, Analysis *analysis, Error *error);
void analysis_free(Analysis *analysis);

typedef struct {
    uint64_t least;
    uint64_t most;
    double deviation; // of the categories' counts, as a whole population
    double score;     // 1 - deviation / mean, and at least 0
} Balance;

Balance analysis_balance(const Analysis *analysis);

// The values of one measure.
typedef struct {
    NumberEntry *values; // rising, each with its number of records
    size_t value_count;
    uint64_t records; // if 0, the functions below must not be called
    double mean;
} Distribution;

Distribution distribution_of(const Analysis *analysis, Measure measure);
void distribution_free(Distribution *distribution);

// The value that `percent` of the sorted records come before: 0 gives the least, 100 the greatest.
uint64_t distribution_percentile(const Distribution *distribution, unsigned percent);

// As people read them, such as "Python lines".
extern const char *const MEASURE_TITLES[MEASURE_COUNT];

void analysis_append_json(const Analysis *analysis, Buffer *out);
void analysis_append_table(const Analysis *analysis, Buffer *out);
void analysis_append_html(const Analysis *analysis, Buffer *out);
