// A record's own code as a part of a unit, with the entries through which the host calls it.
#pragma once

#include "runner/subject.h"

typedef struct {
    Subject subject;
    Str text;           // in a namespace of its own; empty if it cannot be run
    bool includes_math; // the unit must include that header first, outside any namespace
    bool stands_alone;  // it cannot share a unit
} Member;

// Where there is no text, the reference says why.
Member member_make(Subject subject);
