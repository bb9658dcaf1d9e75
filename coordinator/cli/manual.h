// The manual page, from the same tables as --help.
#pragma once

#include "common/buffer.h"

// Appends farm(1), in roff.
void manual_append(Buffer *out);
