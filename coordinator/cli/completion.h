// Completion for bash, from the same tables as --help.
#pragma once

#include "common/buffer.h"

// Appends a script that needs only bash itself.
void completion_append(Buffer *out);
