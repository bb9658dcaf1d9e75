// Finds the kernels of a file, wherever in it they are defined.
#pragma once

#include "worker/harvest/scope.h"

typedef struct Candidate {
    Scope *scope;
    const Node *kernel;
    const Node *overload; // a generic kernel is a candidate for each statement that adds one
    struct Candidate *next;
} Candidate;

// In the order of the file, which must have a tree. They lie in `arena`.
const Candidate *survey_file(Project *project, PythonFile *file, Arena *arena);

// Appends the first paragraph of the kernel's docstring, as one line.
void survey_append_description(const Candidate *candidate, Buffer *out);
