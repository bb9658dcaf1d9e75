// Writes the lines of a function, with the source's comments and blank lines among them.
#pragma once

#include "compiler/plain/code.h"

// A space at which no line is broken.
#define GLUE "\x1f"

// The text with GLUE for each of its spaces.
Str lines_glued(Printer *printer, Str text);

// A line is broken at each newline in the text, and if it is long, where it binds most loosely.
void lines_write(Buffer *out, unsigned indentation, Str text);

void lines_add(Printer *printer, Str text);

// Adds lines that have been left whole, and breaks those that are long.
void lines_break_all(Printer *printer, Str lines);

#define LINE(printer, ...) lines_add(printer, FORMAT(printer, __VA_ARGS__))

// At an earlier place in the body.
void lines_insert(Printer *printer, size_t place, Str line);

bool lines_fits(const Printer *printer, size_t length);

// Whether only blank lines and comments follow this place in the body.
bool lines_no_code_since(const Printer *printer, size_t place);

// A line that ends in `{`, after which lines are indented, and the line that closes it.
void lines_open(Printer *printer, Str head);
void lines_close(Printer *printer);

// Takes back the line that closed a block.
void lines_take_back(Printer *printer);

// Goes on from the bracket that closed a block, as `} else {` does.
void lines_reopen(Printer *printer, Str head);

// Nothing at the start of a block, or after another.
void lines_blank(Printer *printer);

// Prints what stands above and inside the statement. A comment at the end of its one line is
// returned instead, for lines_remark.
Str lines_reach(Printer *printer, const Node *statement);

// Puts a comment, which may be empty, at the end of the last line.
void lines_remark(Printer *printer, Str comment);

// The same on a line of its own.
void lines_comment(Printer *printer, Str comment);

// Whether lines_reach would find any comment.
bool lines_has_comments(const Printer *printer, const Node *statement);

// The comments above and beside a parameter of the current function, each on a line of its own.
Str lines_of_parameter(Printer *printer, size_t position);

// Passes over the source's lines up to the end of this node.
void lines_skip(Printer *printer, const Node *node);

// The comments above a definition, and its docstring.
void lines_describe(Printer *printer, const Node *definition, Buffer *out);
