// Writes the lines of a function, and breaks those that are long.
#pragma once

#include "compiler/plain/code.h"

enum { LINES_WIDTH = 100, LINES_INDENT = 4 };

// Without the blanks around it, or a backslash at its end, which would continue a comment.
Str lines_trimmed(Str text);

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

// Removes the body from this place on, and returns it.
Str lines_take_from(Printer *printer, size_t place);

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
