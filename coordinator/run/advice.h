// Words that tell the user where a dataset stands and what to do next.
#pragma once

#include "common/file.h"
#include "coordinator/dataset/inventory.h"

#define ADVICE_HARVEST_AGAIN "To finish or mend it, run the same farm harvest command again."

// "farm COMMAND DIRECTORY", quoted so that it can be pasted into a shell.
Path advice_command(const char *command, const char *directory);

// Explains why `version` of the generator cannot add to this dataset. Returns false.
bool advice_on_versions(const char *directory, const Plan *found, uint32_t version, Error *error);

// Appends a few lines on a finished dataset.
void advice_append_summary(const char *directory, const Stats *stats, Buffer *out);

// Appends a line for each kind of thing that is lacking. `of` is the number of parts, or 1.
void advice_append_lacks(const Inventory *inventory, uint32_t of, Buffer *out);
