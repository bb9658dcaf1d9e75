// Writes JSON strings straight into a buffer, for records, where building a tree would be too slow.
#pragma once

#include "common/buffer.h"

// Appends `text`, which is UTF-8, in quotes and escaped.
void json_append_string(Buffer *out, Str text);

// The same without a copy, for padded text.
void json_append_padded(Buffer *out, Str text);
