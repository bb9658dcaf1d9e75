// The part of a harvested dataset's card that lists the files that its kernels came from.
#pragma once

#include "common/buffer.h"

// Appends nothing if the directory has no sound harvest_report.json.
void card_sources_append(const char *directory, Buffer *out);
