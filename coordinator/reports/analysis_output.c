// analysis.json, and the table that analyze prints.
#include "coordinator/reports/analysis.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/reports/report.h"

#include <stdio.h>
#include <stdlib.h>

enum { TABLE_MAX_CATEGORIES = 32 };

static const unsigned PERCENTILES[] = {1, 10, 25, 50, 75, 90, 99};

// A measure that no record has is null.
static void add_measure(cJSON *json, cJSON *percentiles, const Analysis *analysis,
                        Measure measure) {
    Distribution distribution = distribution_of(analysis, measure);
    const char *name = MEASURE_NAMES[measure];
    if (distribution.records == 0) {
        cJSON_AddNullToObject(json, name);
        cJSON_AddNullToObject(percentiles, name);
        distribution_free(&distribution);
        return;
    }
    cJSON *figures = cJSON_AddObjectToObject(json, name);
    report_add_count(figures, "min", distribution_percentile(&distribution, 0));
    report_add_count(figures, "max", distribution_percentile(&distribution, 100));
    report_add_real(figures, "avg", distribution.mean);
    report_add_count(figures, "median", distribution_percentile(&distribution, 50));
    cJSON *points = cJSON_AddObjectToObject(percentiles, name);
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++) {
        char key[16];
        snprintf(key, sizeof key, "p%u", PERCENTILES[i]);
        report_add_count(points, key, distribution_percentile(&distribution, PERCENTILES[i]));
    }
    distribution_free(&distribution);
}

static void add_categories(cJSON *json, const Analysis *analysis) {
    Balance balance = analysis_balance(analysis);
    report_add_counter(json, "categories", &analysis->categories);
    cJSON *figures = cJSON_AddObjectToObject(json, "category_balance");
    report_add_count(figures, "min", balance.least);
    report_add_count(figures, "max", balance.most);
    report_add_real(figures, "std_dev", balance.deviation);
    report_add_real(json, "balance_score", balance.score);
}

void analysis_append_json(const Analysis *analysis, Buffer *out) {
    cJSON *json = cJSON_CreateObject();
    report_add_count(json, "total_pairs", analysis->records);
    report_add_count(json, "skipped_lines", analysis->skipped);
    report_add_count(json, "unparsed_sources", analysis->unparsed);
    report_add_splits(json, analysis->splits);
    add_categories(json, analysis);
    report_add_count(json, "distinct_shapes", analysis->shapes.count);
    report_add_counter(json, "distinct_shapes_by_category", &analysis->category_shapes);
    cJSON *percentiles = cJSON_CreateObject();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        add_measure(json, percentiles, analysis, measure);
    }
    cJSON_AddItemToObject(json, "percentiles", percentiles);
    for (Counted counted = 0; counted < COUNTED_COUNT; counted++) {
        report_add_counter(json, COUNTED_NAMES[counted], &analysis->survey.counted[counted]);
    }
    report_finish_json(json, out);
}

static void append_measures(const Analysis *analysis, Buffer *out) {
    buffer_printf(out, "\n%-18s %8s %8s %8s %8s %8s %10s\n", "", "min", "p10", "median", "p90",
                  "max", "mean");
    static const unsigned columns[] = {0, 10, 50, 90, 100};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        Distribution distribution = distribution_of(analysis, measure);
        if (distribution.records > 0) {
            buffer_printf(out, "%-18s", MEASURE_TITLES[measure]);
            for (size_t i = 0; i < COUNT_OF(columns); i++) {
                buffer_printf(out, " %8s",
                              human_count(distribution_percentile(&distribution, columns[i])).text);
            }
            buffer_printf(out, " %10.1f\n", distribution.mean);
        }
        distribution_free(&distribution);
    }
}

static void append_categories(const Analysis *analysis, Buffer *out) {
    buffer_printf(out, "\n%-18s %8s %8s %8s\n", "", "pairs", "share", "shapes");
    CounterEntry *ranked = counter_ranked(&analysis->categories);
    for (size_t i = 0; i < analysis->categories.length && i < TABLE_MAX_CATEGORIES; i++) {
        buffer_printf(out, "%-18s %8s %7.1f%% %8s\n", ranked[i].name.data,
                      human_count(ranked[i].count).text,
                      report_percent(ranked[i].count, analysis->records),
                      human_count(counter_get(&analysis->category_shapes, ranked[i].name)).text);
    }
    if (analysis->categories.length > TABLE_MAX_CATEGORIES) {
        buffer_printf(out, "and %zu more\n", analysis->categories.length - TABLE_MAX_CATEGORIES);
    }
    free(ranked);
}

void analysis_append_table(const Analysis *analysis, Buffer *out) {
    report_append_row(out, "Pairs", "%s", human_count(analysis->records).text);
    if (analysis->skipped > 0) {
        report_append_row(out, "Skipped lines", "%s", human_count(analysis->skipped).text);
    }
    if (analysis->unparsed > 0) {
        report_append_row(out, "Unparsed sources", "%s", human_count(analysis->unparsed).text);
    }
    report_append_row(out, "Distinct shapes", "%s (%.1f%%)",
                      human_count(analysis->shapes.count).text,
                      report_percent(analysis->shapes.count, analysis->records));
    report_append_row(out, "Built-ins called", "%zu",
                      analysis->survey.counted[COUNTED_BUILTINS].length);
    report_append_row(out, "Category balance", "%.1f%%", 100 * analysis_balance(analysis).score);
    append_measures(analysis, out);
    append_categories(analysis, out);
}
