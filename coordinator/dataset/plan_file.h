// A plan as JSON: the whole of run.json, and a part of every manifest.
#pragma once

#include "coordinator/dataset/document.h"
#include "coordinator/dataset/plan.h"

// Adds the members "settings" and "plan".
void plan_to_json(const Plan *plan, cJSON *document);
void plan_from_json(Fields *fields, const cJSON *document, Plan *plan);

typedef enum {
    PLAN_FILE_SOUND,
    PLAN_FILE_LOST,     // missing or garbled
    PLAN_FILE_UNUSABLE, // of a later format, or it may not be read
} PlanFileState;

void plan_file_render(const Plan *plan, Buffer *out);

// Any state but the first comes with an error.
PlanFileState plan_file_parse(Str text, Plan *plan, Error *error);
PlanFileState plan_file_read(const char *directory, Plan *plan, Error *error);

// Leaves the file alone if it says this already.
bool plan_file_write(const char *directory, const Plan *plan, Error *error);
