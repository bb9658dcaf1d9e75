// Puts pieces of C++ together, with only the brackets that they need.
#pragma once

#include "compiler/plain/printer.h"
#include "compiler/template.h"

// In a template, `$0` to `$9` stand for the words. A function's name is marked by where it is
// from: `^sqrt` is CUDA's, `~dot` is in farm_math.cuh, and `@clamp` is a helper (helpers.h). `$T`
// is the scalar type, `$f` the suffix of its mathematical functions, and `$F` the `f` of `fmin`.
// `$~` is a tilde.
Str code_expand(Printer *printer, const char *template, Scalar scalar, const Str *words);

#define FORMAT(printer, template, ...)                                                             \
    code_expand(printer, template, SCALAR_INT32, WORDS(__VA_ARGS__))
#define CALL(printer, template, ...) ((Code){FORMAT(printer, template, __VA_ARGS__), LEVEL_POSTFIX})

static inline Code code_atom(Str text) {
    return (Code){text, LEVEL_ATOM};
}

// In brackets, unless it binds at least so tightly.
Str code_operand(Printer *printer, Code code, Level level);

Code code_unary(Printer *printer, Str op, Code operand);
Code code_binary(Printer *printer, Code left, Str op, Level level, Code right);
Code code_conditional(Printer *printer, Code test, Code if_true, Code if_false);

// `list` may be empty.
Str code_list_add(Printer *printer, Str list, Str item);
Str code_list(Printer *printer, const Str *items, size_t count);
Str code_number(Printer *printer, uint64_t value);

// For longer texts: begin, append to `printer->stack`, and end. They may nest.
static inline size_t code_begin(const Printer *printer) {
    return printer->stack->length;
}

Str code_end(Printer *printer, size_t start);
