// report.html: the analysis as charts, and an example of each category.
#include "coordinator/reports/analysis.h"

#include "common/human.h"
#include "common/memory.h"
#include "common/text.h"
#include "coordinator/reports/html.h"
#include "coordinator/reports/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_BARS = 19, MAX_CATEGORY_BARS = 32, MAX_COLUMNS = 40 };

// The summary

static void append_origin(const Analysis *analysis, Buffer *out) {
    const Input *input = analysis->input;
    const Settings *settings = &input->plan.settings;
    BUFFER_LITERAL(out, "<p>");
    if (input->is_dataset) {
        BUFFER_LITERAL(out, "Warp ");
        html_append_text(out, str_from(settings->warp_version));
        buffer_printf(out, " · device %s%s · size %s · seed %" PRIu32,
                      DEVICES_NAMES[settings->devices], settings->backward ? " with adjoints" : "",
                      KERNEL_SIZE_NAMES[settings->size], settings->seed);
    } else {
        buffer_printf(out, "%s %s", human_count(input->file_count).text,
                      human_plural(input->file_count, "file", "files"));
    }
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        if (analysis->splits[split] > 0 && analysis->splits[split] < analysis->records) {
            buffer_printf(out, " · %s %s", human_count(analysis->splits[split]).text,
                          SPLIT_NAMES[split]);
        }
    }
    BUFFER_LITERAL(out, "</p>\n");
}

static void append_count_tile(Buffer *out, uint64_t count, const char *label) {
    buffer_printf(out, "<div class=\"card\"><b>%s</b><span>%s</span></div>\n",
                  human_count(count).text, label);
}

static void append_percent_tile(Buffer *out, double percent, const char *label) {
    buffer_printf(out, "<div class=\"card\"><b>%.1f%%</b><span>%s</span></div>\n", percent, label);
}

static void append_tiles(const Analysis *analysis, Buffer *out) {
    BUFFER_LITERAL(out, "<div class=\"row tiles\">\n");
    append_count_tile(out, analysis->records, "pairs");
    append_count_tile(out, analysis->shapes.count, "distinct shapes");
    append_percent_tile(out, report_percent(analysis->shapes.count, analysis->records),
                        "shapes per pair");
    append_percent_tile(out, 100 * analysis_balance(analysis).score, "category balance");
    append_count_tile(out, analysis->survey.counted[COUNTED_BUILTINS].length, "built-ins called");
    if (analysis->input->findings.total > 0) {
        append_count_tile(out, analysis->input->findings.total, "problems; see farm validate");
    }
    BUFFER_LITERAL(out, "</div>\n");
}

// Charts

typedef struct {
    const char *title;
    const char *note;
    const Counter *counter;
    size_t limit;
    uint64_t whole; // the counts are shown as shares of this, unless it is 0
} BarChart;

static void append_bars(BarChart chart, Buffer *out) {
    buffer_printf(out, "<div class=\"card\"><h3>%s</h3><p>%s", chart.title, chart.note);
    size_t shown = chart.counter->length < chart.limit ? chart.counter->length : chart.limit;
    if (shown < chart.counter->length) {
        buffer_printf(out, ": the top %zu of %s", shown, human_count(chart.counter->length).text);
    }
    BUFFER_LITERAL(out, "</p><table>\n");
    CounterEntry *ranked = counter_ranked(chart.counter);
    for (size_t i = 0; i < shown; i++) {
        BUFFER_LITERAL(out, "<tr><th>");
        html_append_text(out, text_trim(ranked[i].name));
        buffer_printf(out, "</th><td class=\"bar\"><i style=\"width:%.1f%%\"></i></td><td>",
                      report_percent(ranked[i].count, chart.whole ? chart.whole : ranked[0].count));
        if (chart.whole > 0) {
            buffer_printf(out, "%.1f%%", report_percent(ranked[i].count, chart.whole));
        } else {
            buffer_append_cstring(out, human_count(ranked[i].count).text);
        }
        BUFFER_LITERAL(out, "</td></tr>\n");
    }
    BUFFER_LITERAL(out, "</table></div>\n");
    free(ranked);
}

static void append_frequencies(const Analysis *analysis, Buffer *out) {
    const Counter *counted = analysis->survey.counted;
    const BarChart charts[] = {
        {"Categories", "Pairs", &analysis->categories, MAX_CATEGORY_BARS, 0},
        {"Language features", "Share of sources", &counted[COUNTED_FEATURES], MAX_BARS,
         analysis->records - analysis->unparsed},
        {"Basic operations", "Uses", &counted[COUNTED_OPERATIONS], MAX_BARS, 0},
        {"Built-ins", "Calls", &counted[COUNTED_BUILTINS], MAX_BARS, 0},
    };
    BUFFER_LITERAL(out, "<div class=\"row\">\n");
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        append_bars(charts[i], out);
    }
    BUFFER_LITERAL(out, "</div>\n");
}

typedef struct {
    uint64_t first;
    uint64_t width;
    uint64_t last; // of the values; the last column takes all up to it
    size_t count;
    uint64_t records[MAX_COLUMNS];
    uint64_t tallest;
} Histogram;

// The columns span 99% of the records, so that a few very long ones do not squeeze the rest.
static Histogram histogram_of(const Distribution *distribution) {
    Histogram histogram = {.first = distribution_percentile(distribution, 0),
                           .last = distribution_percentile(distribution, 100)};
    uint64_t span = distribution_percentile(distribution, 99) - histogram.first;
    histogram.width = span / MAX_COLUMNS + 1;
    histogram.count = span / histogram.width + 1;
    for (size_t i = 0; i < distribution->value_count; i++) {
        uint64_t column = (distribution->values[i].key - histogram.first) / histogram.width;
        uint64_t *records =
            &histogram.records[column < histogram.count ? column : histogram.count - 1];
        *records += distribution->values[i].value;
        histogram.tallest = *records > histogram.tallest ? *records : histogram.tallest;
    }
    return histogram;
}

static void append_columns(const Histogram *histogram, Buffer *out) {
    BUFFER_LITERAL(out, "<div class=\"columns\">");
    uint64_t from = histogram->first;
    for (size_t i = 0; i < histogram->count; i++) {
        from = histogram->first + i * histogram->width;
        uint64_t to = i + 1 < histogram->count ? from + histogram->width - 1 : histogram->last;
        buffer_printf(out, "<span title=\"%s to %s: %s\">", human_count(from).text,
                      human_count(to).text, human_count(histogram->records[i]).text);
        if (histogram->records[i] > 0) {
            buffer_printf(out, "<i style=\"height:%.1f%%\"></i>",
                          report_percent(histogram->records[i], histogram->tallest));
        }
        BUFFER_LITERAL(out, "</span>");
    }
    buffer_printf(out, "</div><div class=\"axis\"><span>%s</span><span>%s%s</span></div>",
                  human_count(histogram->first).text, human_count(from).text,
                  histogram->last > from ? "+" : "");
}

static void append_histogram(const Analysis *analysis, Measure measure, Buffer *out) {
    Distribution distribution = distribution_of(analysis, measure);
    if (distribution.records > 0) {
        Histogram histogram = histogram_of(&distribution);
        buffer_printf(out, "<div class=\"card\"><h3>%s</h3><p>Median %s · p90 %s · max %s</p>",
                      MEASURE_TITLES[measure],
                      human_count(distribution_percentile(&distribution, 50)).text,
                      human_count(distribution_percentile(&distribution, 90)).text,
                      human_count(histogram.last).text);
        append_columns(&histogram, out);
        BUFFER_LITERAL(out, "</div>\n");
    }
    distribution_free(&distribution);
}

static void append_lengths(const Analysis *analysis, Buffer *out) {
    BUFFER_LITERAL(out, "<div class=\"row\">\n");
    for (Measure measure = MEASURE_PYTHON_LINES; measure <= MEASURE_CPU_CHARS; measure++) {
        append_histogram(analysis, measure, out);
    }
    BUFFER_LITERAL(out, "</div>\n");
}

// Examples

static void append_example(const Example *example, bool is_open, Buffer *out) {
    const Str *texts = example->texts;
    buffer_printf(out, "<details class=\"card\"%s><summary><b>", is_open ? " open" : "");
    html_append_text(out, texts[EXAMPLE_CATEGORY]);
    BUFFER_LITERAL(out, "</b> <code>");
    html_append_text(out, texts[EXAMPLE_NAME]);
    BUFFER_LITERAL(out, "</code> <span>");
    html_append_text(out, texts[EXAMPLE_DESCRIPTION]);
    BUFFER_LITERAL(out, "</span></summary>\n<div class=\"row pair\"><div><h3>Python</h3>");
    html_append_code(out, texts[EXAMPLE_SOURCE], STR("#"));
    buffer_printf(out, "</div>\n<div><h3>%s</h3>", example->is_cuda ? "CUDA" : "CPU C++");
    html_append_code(out, texts[EXAMPLE_CODE], STR("//"));
    BUFFER_LITERAL(out, "</div></div></details>\n");
}

static int by_category(const void *left, const void *right) {
    return strcmp(((const Example *)left)->texts[EXAMPLE_CATEGORY].data,
                  ((const Example *)right)->texts[EXAMPLE_CATEGORY].data);
}

static void append_examples(const Survey *survey, Buffer *out) {
    Example examples[SURVEY_MAX_EXAMPLES];
    memcpy(examples, survey->examples, sizeof examples);
    qsort(examples, survey->example_count, sizeof *examples, by_category);
    BUFFER_LITERAL(out, "<h2>An example of each category</h2>\n");
    for (size_t i = 0; i < survey->example_count; i++) {
        append_example(&examples[i], i == 0, out);
    }
}

// Only the last part of the path is shown, since the page may be published.
static Path title_of(const Input *input) {
    if (strcmp(input->path, "-") == 0) {
        return path_format("Standard input");
    }
    Path real;
    return path_format("%s",
                       path_base_name(realpath(input->path, real.text) ? real.text : input->path));
}

void analysis_append_html(const Analysis *analysis, Buffer *out) {
    Path title = title_of(analysis->input);
    html_begin(out, str_from(title.text));
    BUFFER_LITERAL(out, "<h1>");
    html_append_text(out, str_from(title.text));
    BUFFER_LITERAL(out, "</h1>\n");
    append_origin(analysis, out);
    append_tiles(analysis, out);
    append_frequencies(analysis, out);
    append_lengths(analysis, out);
    append_examples(&analysis->survey, out);
    html_end(out);
}
