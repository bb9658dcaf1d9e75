// What the parts of the printer share.
#pragma once

#include "common/buffer.h"
#include "generator/print/print.h"

enum { INDENT = 4 };

typedef struct {
    const Program *program;
    const Style *style;
    Buffer *out;
} Printer;

typedef struct {
    Variable *items[MAX_VARIABLES];
    size_t count;
    size_t first_output;
} Parameters;

#define PRINT(printer, literal) BUFFER_LITERAL((printer)->out, literal)

static inline void print_text(const Printer *printer, Str word) {
    buffer_append_word(printer->out, word);
}

static inline void print_new_line(const Printer *printer, int depth) {
    PRINT(printer, "\n");
    buffer_append_repeated(printer->out, ' ', (size_t)depth * INDENT);
}

static inline void capitalise(char *letter) {
    *letter = (char)(*letter - (*letter >= 'a' && *letter <= 'z' ? 'a' - 'A' : 0));
}

// expressions.c
void print_type(const Printer *printer, Type type);
void print_composite_name(const Printer *printer, Type type); // without `wp.`
void print_expr(const Printer *printer, const Expr *expr, Binding context);

// Prints `expr` over several lines, for a statement at `depth`.
void print_wrapped(const Printer *printer, const Expr *expr, int depth);

// module.c
void order_arguments(const Program *program, Parameters *arguments);

// lines.c
void print_block(const Printer *printer, const Block *block, int depth);
