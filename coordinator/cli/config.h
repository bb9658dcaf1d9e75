// Config files: a JSON object whose keys are the names of options.
#pragma once

#include "coordinator/cli/options.h"

enum { CONFIG_MAX_BYTES = 1 << 20 };

// Stores what the file sets. The table's parsers must not keep the text that they are given.
bool config_read(const char *path, const Option *table, void *values, Error *error);

// The same for a file's bytes. `name` is for messages.
bool config_parse(const char *name, Str bytes, const Option *table, void *values, Error *error);
