// Chooses the code of a record that an export needs, and completes and cleans it.
#pragma once

#include "proto/validate.h"
#include "worker/export/render.h"
#include "worker/records/visit.h"

// Holds the texts of one selection at a time. A zeroed Selector is ready.
typedef struct {
    Buffer emitted[RECORD_DEVICES][RECORD_PARTS];
    Buffer cleaned[RECORD_DEVICES][RECORD_PARTS];
    Buffer arguments;
    Buffer cleaned_arguments;
} Selector;

// `match` is what checking the record gave. False if there is nothing to export. The
// visit fails too if the record lacks the code.
bool selection_make(Selector *selector, Visit *visit, const ExportSpec *spec, CodeMatch match,
                    Selection *selection);
void selection_free(Selector *selector);
