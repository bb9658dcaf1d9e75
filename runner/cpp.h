// Reads just enough of C++ to find what a text defines. The compiler judges the rest.
#pragma once

#include "common/arena.h"

// Takes the next token off `rest`, past comments. A preprocessor line is one token. False at the
// end.
bool cpp_next_token(Str *rest, Str *token);

bool cpp_is_name(Str token);

// Whether a token of the text is this one.
bool cpp_mentions(Str text, const char *token);

typedef enum { CPP_OTHER, CPP_TYPE, CPP_FUNCTION } CppKind;

// A definition outside any function or type.
typedef struct CppItem {
    CppKind kind;
    Str name; // empty if it defines nothing
    Str text;
    Str head;              // up to its body
    Str scope;             // the namespace that it stands in, if any
    const char *outermost; // its start, or that of the `extern "C"` or namespace block around it
    struct CppItem *next;
} CppItem;

CppItem *cpp_items(Arena *arena, Str text);
