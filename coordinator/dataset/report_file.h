// The reports of validate and analyze, where they lie in a dataset.
//
// Anyone might give a file one of their names. Such a file is never removed or replaced.
#pragma once

#include "common/error.h"
#include "common/str.h"

typedef enum { REPORT_QUALITY, REPORT_ANALYSIS, REPORT_PAGE, REPORT_FILE_COUNT } ReportFile;

const char *report_file_name(ReportFile report);
bool report_file_write(const char *directory, ReportFile report, Str text, Error *error);

// For when the data changes: removes the reports on what it was.
bool report_file_withdraw_all(const char *directory, Error *error);
