// Why the compiler refused a file or warns of it, and where.
#pragma once

#include "common/buffer.h"

typedef enum {
    DIAGNOSTIC_ERROR,       // the program is wrong: Python or Warp rejects it too
    DIAGNOSTIC_UNSUPPORTED, // Warp may accept it, but farm cannot promise Warp's text
    DIAGNOSTIC_WARNING,     // the text is Warp's, but it does not do what the program means
} DiagnosticKind;

typedef struct {
    DiagnosticKind kind;
    const char *file_name;
    uint32_t line;   // from 1
    uint32_t column; // from 1, in characters
    Str source_line; // valid until the compiler's next module
    char message[320];
} Diagnostic;

// Appends "file:line:column: error: message", the source line and a caret, each with its newline.
void diagnostic_render(const Diagnostic *diagnostic, Buffer *out);
