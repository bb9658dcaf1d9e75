#include "coordinator/reports/analysis.h"

#include "common/random.h"

#include <math.h>
#include <stdlib.h>

const char *const MEASURE_TITLES[MEASURE_COUNT] = {
    "Python lines", "Python characters", "CUDA lines",       "CUDA characters",
    "CPU lines",    "CPU characters",    "Basic operations", "Statements",
};

static bool take_row(void *context, const ScanRow *row, MessageReader *fields, Error *error) {
    (void)fields;
    (void)error;
    Analysis *analysis = context;
    dealer_report_row(analysis->input, row, NULL);
    if (!row->is_record) {
        analysis->skipped++;
        return true;
    }
    analysis->records++;
    analysis->unparsed += !row->has_shape;
    analysis->splits[analysis->input->files[row->place.file].split]++;
    size_t category = counter_add(&analysis->categories, row->category, 1);
    bool is_new = false;
    if (row->has_shape) {
        ++*number_map_at(&analysis->shapes, row->shape);
        is_new = ++*number_map_at(&analysis->shapes_in_categories,
                                  row->shape ^ random_mix(category)) == 1;
    }
    counter_add(&analysis->category_shapes, row->category, is_new);
    return true;
}

static void take_summary(void *context, MessageReader *summary) {
    Analysis *analysis = context;
    survey_absorb(&analysis->survey, summary);
}

int analysis_gather(Input *input, PoolOptions options, Analysis *analysis, Error *error) {
    *analysis = (Analysis){.input = input};
    DealerClient client = {
        .job = ANALYZE_JOB, .context = analysis, .row = take_row, .summary = take_summary};
    return dealer_run(input, options, &client, error);
}

void analysis_free(Analysis *analysis) {
    counter_free(&analysis->categories);
    counter_free(&analysis->category_shapes);
    number_map_free(&analysis->shapes);
    number_map_free(&analysis->shapes_in_categories);
    survey_free(&analysis->survey);
}

Balance analysis_balance(const Analysis *analysis) {
    const Counter *categories = &analysis->categories;
    Balance balance = {.least = analysis->records};
    double mean = (double)analysis->records / (double)categories->length;
    double squares = 0;
    for (size_t i = 0; i < categories->length; i++) {
        uint64_t count = categories->entries[i].count;
        balance.least = count < balance.least ? count : balance.least;
        balance.most = count > balance.most ? count : balance.most;
        squares += ((double)count - mean) * ((double)count - mean);
    }
    balance.deviation = sqrt(squares / (double)categories->length);
    balance.score = fmax(0, 1 - balance.deviation / mean);
    return balance;
}

Distribution distribution_of(const Analysis *analysis, Measure measure) {
    const NumberMap *map = &analysis->survey.measures[measure];
    Distribution distribution = {.values = number_map_sorted(map), .value_count = map->count};
    uint64_t sum = 0;
    for (size_t i = 0; i < map->count; i++) {
        distribution.records += distribution.values[i].value;
        sum += distribution.values[i].key * distribution.values[i].value;
    }
    distribution.mean = distribution.records ? (double)sum / (double)distribution.records : 0;
    return distribution;
}

void distribution_free(Distribution *distribution) {
    free(distribution->values);
}

uint64_t distribution_percentile(const Distribution *distribution, unsigned percent) {
    uint64_t before = distribution->records * percent / 100;
    size_t i = 0;
    for (; i + 1 < distribution->value_count && distribution->values[i].value <= before; i++) {
        before -= distribution->values[i].value;
    }
    return distribution->values[i].key;
}
