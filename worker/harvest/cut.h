// Cuts a kernel, and all that it needs from its project, into the source of one record.
//
// Statements keep their text and, within a file, their order. `module.name` loses its module, names
// that clash get a number, classes lose their host methods, and defined constants are written out.
// Nothing is evaluated: whether the result is a program is for the compiler to say.
#pragma once

#include "common/error.h"
#include "proto/harvest.h"
#include "worker/harvest/survey.h"

enum { CUT_MAX_STATEMENTS = 5000 };

typedef struct {
    const PythonFile *file; // NULL for a line that is in no file
    uint32_t line;
} Origin;

typedef struct {
    Table *values;         // as defines_read gives them
    bool replace_bindings; // they also stand for constants that the project assigns
} Defines;

// A zeroed Cut is ready, and can be used again.
typedef struct {
    Buffer text;
    Buffer origins; // an Origin for each line of the text
    // After a failure:
    Omission omission;
    Error reason;
    Origin place;
    Buffer undefined; // the foreign names that it needs, each followed by a space
    Arena arena;
} Cut;

bool cut_kernel(Cut *cut, Project *project, const Candidate *candidate, Defines defines);

// Of a line of the text, from 1.
Origin cut_origin(const Cut *cut, uint32_t line);
void cut_free(Cut *cut);
