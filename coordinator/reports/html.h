// The parts of a self-contained page, which has no scripts and loads nothing.
#pragma once

#include "common/buffer.h"

// Opens the document, up to the start of its body.
void html_begin(Buffer *out, Str title);
void html_end(Buffer *out);

// Appends text so that it stays text, in an element or in a quoted attribute.
void html_append_text(Buffer *out, Str text);

// Appends a listing, in which the lines that start with `comment_mark` are dimmed.
void html_append_code(Buffer *out, Str code, Str comment_mark);
