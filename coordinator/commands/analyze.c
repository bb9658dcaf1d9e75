// farm analyze: what is in this data?
#include "coordinator/cli/command.h"
#include "coordinator/cli/values.h"
#include "coordinator/export/file_sink.h"
#include "coordinator/reports/analysis.h"
#include "coordinator/reports/report.h"

typedef struct {
    ReportOptions report;
    const char *html;
} AnalyzeOptions;

static const Option OPTIONS[] = {
    {.name = "html",
     .value = "FILE",
     .help = "also write the page to this new file",
     .parse = values_parse_text,
     .offset = offsetof(AnalyzeOptions, html)},
    {.include = REPORT_OPTIONS, .offset = offsetof(AnalyzeOptions, report)},
    {0},
};

// `page_file` may be NULL.
static int publish(const Analysis *analysis, bool as_json, FileSink *page_file) {
    Buffer json = {0};
    Buffer table = {0};
    Buffer page = {0};
    analysis_append_json(analysis, &json);
    analysis_append_table(analysis, &table);
    analysis_append_html(analysis, &page);
    // Saved first, since a reader that has had enough ends the process.
    Error error;
    bool saved = (!page_file || (file_sink_write(page_file, buffer_text(&page), &error) &&
                                 file_sink_commit(page_file, &error))) &&
                 report_save(analysis->input, REPORT_ANALYSIS, buffer_text(&json), &error) &&
                 report_save(analysis->input, REPORT_PAGE, buffer_text(&page), &error);
    int status = command_print(buffer_text(as_json ? &json : &table));
    buffer_free(&json);
    buffer_free(&table);
    buffer_free(&page);
    return report_conclude(analysis->input, saved ? status : command_fail(STATUS_FAILED, &error));
}

static int analyze(Input *input, ReportOptions options, FileSink *page_file) {
    Analysis analysis;
    Error error;
    int status = analysis_gather(input, options.pool, &analysis, &error);
    if (status == STATUS_DONE && analysis.records == 0) {
        error_set(&error, "%s has no records to analyse", input->path);
        status = STATUS_FAILED;
    }
    status = status == STATUS_DONE ? publish(&analysis, options.json, page_file)
                                   : dealer_fail(status, &error);
    analysis_free(&analysis);
    return status;
}

static int run(int count, char **words) {
    AnalyzeOptions options = {0};
    const char *path;
    Error error;
    if (!command_parse_one(OPTIONS, count, words, &options, "path", &path, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    Input input;
    FileSink page_file = {0};
    bool ready = input_open(path, "", &input, &error) &&
                 (!options.html || file_sink_open(&page_file, options.html, &error));
    int status = ready ? analyze(&input, options.report, options.html ? &page_file : NULL)
                       : command_fail(STATUS_FAILED, &error);
    file_sink_close(&page_file);
    input_close(&input);
    return status;
}

const Command ANALYZE_COMMAND = {
    .name = "analyze",
    .arguments = "PATH [options]",
    .summary = "measure balance, variety, lengths and operations",
    .details =
        "PATH is a dataset, a JSON Lines file (plain, zstd or gzip), a folder of JSON files, or -\n"
        "for standard input. A dataset also gets analysis.json and report.html. Lines that are\n"
        "not records are named and left out, and make the exit status 1.\n",
    .options = OPTIONS,
    .run = run,
};
