// Carries the source's comments, docstrings and blank lines over to the lines of a function.
#pragma once

#include "compiler/plain/code.h"

// Prints what stands above and inside the statement. A comment at the end of its one line is
// returned instead, for comments_remark.
Str comments_reach(Printer *printer, const Node *statement);

// Puts a comment, which may be empty, at the end of the last line.
void comments_remark(Printer *printer, Str comment);

// The same on a line of its own.
void comments_add(Printer *printer, Str comment);

// Whether comments_reach would find any comment.
bool comments_precede(const Printer *printer, const Node *statement);

// The comments above and beside a parameter of the current function, each on a line of its own.
Str comments_of_parameter(Printer *printer, size_t position);

// Passes over the source's lines up to the end of this node.
void comments_skip(Printer *printer, const Node *node);

// The comments above a definition, and its docstring.
void comments_describe(Printer *printer, const Node *definition, Buffer *out);
