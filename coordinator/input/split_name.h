// The split that the name of a file or a folder suggests.
#pragma once

#include "proto/settings.h"

#define SPLIT_UNKNOWN SPLIT_COUNT

// That of the first word that names one, as in train.jsonl, pairs_test-001.json or myDevSet.
Split split_name_find(Str name);
