// JSON as people write and save it: UTF-8 or UTF-16, with or without a byte order mark, with
// comments and trailing commas.
#pragma once

#include "common/error.h"
#include "common/str.h"

#include <cJSON.h>

// Release the result with cJSON_Delete. On NULL, the error starts with `name` and the place.
cJSON *lenient_json_parse(const char *name, Str bytes, Error *error);
