// README.md, which farm shares with the dataset's owner.
//
// farm owns three keys of the header and one marked part of the page. The rest is the owner's.
#pragma once

#include "coordinator/dataset/stats.h"

// Fails, saying why, unless the card is whole and its header leads a loader to just this data.
bool card_file_check(const char *directory, const Stats *stats, Error *error);

// Renews farm's parts and keeps the rest. If someone has changed farm's own parts, the old file is
// kept too, under another name.
bool card_file_write(const char *directory, const Stats *stats, Error *error);
