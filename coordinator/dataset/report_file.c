#include "coordinator/dataset/report_file.h"

#include "common/file.h"
#include "coordinator/dataset/durable.h"

enum { REPORT_MAX_BYTES = 64 << 20 };

// Each mark is in that report of every release.
static const struct {
    const char *name;
    Str mark;
} REPORTS[REPORT_FILE_COUNT] = {
    [REPORT_QUALITY] = {"quality_report.json", STR_INIT("\"errors_not_listed\":")},
    [REPORT_ANALYSIS] = {"analysis.json", STR_INIT("\"distinct_shapes_by_category\":")},
    [REPORT_PAGE] = {"report.html", STR_INIT(":root{color-scheme:light dark;--page:")},
};

const char *report_file_name(ReportFile report) {
    return REPORTS[report].name;
}

static bool is_farms(const char *path, ReportFile report) {
    Buffer text = {0};
    Error unused;
    bool has_mark = file_read_regular(path, REPORT_MAX_BYTES, &text, &unused) &&
                    str_contains(buffer_text(&text), REPORTS[report].mark);
    buffer_free(&text);
    return has_mark;
}

bool report_file_write(const char *directory, ReportFile report, Str text, Error *error) {
    Path path = path_join(directory, REPORTS[report].name);
    return (is_farms(path.text, report) || durable_set_aside(path.text, error)) &&
           durable_write_file(directory, REPORTS[report].name, text, error);
}

bool report_file_withdraw_all(const char *directory, Error *error) {
    for (ReportFile report = 0; report < REPORT_FILE_COUNT; report++) {
        Path path = path_join(directory, REPORTS[report].name);
        if (is_farms(path.text, report) && !durable_remove(path.text, error)) {
            return false;
        }
    }
    return true;
}
