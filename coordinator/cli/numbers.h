// Parsers for counts and sizes, which take them as people type them.
#pragma once

#include "coordinator/cli/options.h"

OptionParser numbers_parse_u32;   // from `minimum` to `maximum`: 100000, 100_000, 100k, 1e5
OptionParser numbers_parse_u64;   // likewise
OptionParser numbers_parse_bytes; // uint64_t, likewise: 200MB, 1.5GiB

// Reads a number such as 0.25 or 3, multiplied by 10 to the power `places`, which must leave it
// whole.
bool numbers_read_decimal(Str text, int places, uint64_t *value);
