// The constants, types and functions that a function mentions, in the order in which Warp meets
// them: breadth first, as Python's ast.walk goes.
#pragma once

#include "compiler/module/program.h"

typedef struct Reference Reference;

struct Reference {
    const Object *object;
    Str path; // by which a constant is mentioned
    Reference *next;
};

// Also sets the instance's launch_rank.
const Reference *references_find(Program *program, Instance *instance);
