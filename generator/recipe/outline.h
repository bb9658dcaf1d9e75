// A text as a tree of lines, by their indentation.
#pragma once

#include "common/arena.h"

typedef struct Outline Outline;

struct Outline {
    Str text; // without its indentation
    const char *file;
    int line;
    const Outline *children;
    const Outline *next;
};

// Blank lines are left out, and so are comments at the left margin.
const Outline *outline_read(Arena *arena, const char *file, Str text);
