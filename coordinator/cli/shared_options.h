// Options that several commands take. Use them with an `include` row.
#pragma once

#include "coordinator/cli/options.h"
#include "proto/settings.h"

extern const Option POOL_OPTIONS[];     // a PoolOptions: --workers, --timeout
extern const Option PART_OPTIONS[];     // a Part: --part
extern const Option WARP_OPTIONS[];     // a char[SETTINGS_NAME_BYTES]: --warp
extern const Option GRAMMAR_OPTIONS[];  // a Path: --grammar
extern const Option RECORD_OPTIONS[];   // a Settings: --device, --backward, --warp, --split
extern const Option SETTINGS_OPTIONS[]; // a Settings: those two, and --seed, --size, --split-by

// A version that farm knows, into a char[SETTINGS_NAME_BYTES].
OptionParser shared_options_parse_warp;

Settings shared_options_default_settings(void);
