// Takes the code out of what a model wrote. docs/scoring.md has the rules.
#pragma once

#include "common/buffer.h"
#include "proto/export.h"

// Appends the code, or nothing if there is none.
void completion_code(Str completion, ExportTask task, Buffer *code);
