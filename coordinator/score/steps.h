// The steps of `farm score`, in order. Each returns an exit status, as pool_run does.
#pragma once

#include "coordinator/export/file_sink.h"
#include "coordinator/input/input.h"
#include "coordinator/score/sheet.h"

typedef struct {
    ExportTask task;
    Devices devices;
    const char *python; // NULL to look for Warp in the usual places
    uint32_t workers;
    uint32_t seconds;
    bool unconfined;
    bool gpu;
} ScoreSettings;

// Fills the sheet from the file at its path. Bad lines go to its findings.
int score_read_answers(Sheet *sheet, ExportTask task, Error *error);

// Gives each question its record. Unknown ids go to the sheet's findings.
int score_find_records(Sheet *sheet, Input *input, const ScoreSettings *settings, Error *error);

// Gives a verdict to each attempt at a question that has a record.
int score_grade(Sheet *sheet, const ScoreSettings *settings, Error *error);

int score_write_verdicts(Sheet *sheet, FileSink *sink, Error *error);
