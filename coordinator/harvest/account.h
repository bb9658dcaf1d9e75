// The account of a harvest: what became a record, what did not, and why.
#pragma once

#include "coordinator/harvest/crop.h"

// The text of harvest_report.json.
void account_append_json(const Crop *crop, const Sources *sources, Buffer *out);

// For the terminal: the counts, each unreadable file, and an example of every other omission.
void account_append_summary(const Crop *crop, const Sources *sources, Buffer *out);
