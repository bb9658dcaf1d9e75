// The dataset card: a README.md for people, under the YAML header that Hugging Face's loader reads.
#pragma once

#include "coordinator/dataset/stats.h"

// The text depends on the plan and the records, not on when or where they were made.
void card_render(const Stats *stats, Buffer *out);
