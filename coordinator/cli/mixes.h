// Parsers for the two options that divide a run: among categories, and among splits.
#pragma once

#include "coordinator/cli/options.h"
#include "generator/synth.h"
#include "proto/settings.h"

// A CategoryMix, from names with optional weights: `math vector:3`, `all,ml:0`. Equal mixes come
// out equal however they were written: in the generator's order, with the smallest whole weights.
bool mixes_read_categories(const SynthCatalog *catalog, const char *text, CategoryMix *mix,
                           Error *error);

// A uint32_t[SPLIT_COUNT], from 98/1/1, 0.98/0.01/0.01 or train:98,test:2.
OptionParser mixes_parse_shares;
