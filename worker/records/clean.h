// Takes out of generated code what a model cannot or need not learn.
#pragma once

#include "common/buffer.h"

// The code from which the hashes in names are learnt. The support may be empty.
typedef struct {
    Str support;
    Str forward;
} CleanContext;

// Appends `code` without the hash suffixes of its kernel and structs, and without the comments that
// quote the source or say where it stands. What is left compiles as before.
void clean_append(Buffer *out, Str code, CleanContext context);

// If `line` is a comment that Warp ends with a line number, gives all that is before the number.
// These are `// source <L 5>` and, above a function, `// kernel.py:4`.
bool clean_find_place_comment(Str line, Str *before_place);
