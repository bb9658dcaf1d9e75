// Works out the plan of a dataset whose run.json is lost, from the copies in its manifests.
#pragma once

#include "coordinator/dataset/listing.h"

// Takes the settings of most batches, and the largest size that any of those was planned for.
// `found` stays false if no manifest can be read. Fails if no run has made most of the batches.
bool recover_plan(const char *directory, const BatchNumbers *batches, Plan *plan, bool *found,
                  Error *error);
