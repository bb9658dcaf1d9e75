// Prints expressions, with Warp's arithmetic where that is not Python's or C++'s.
#pragma once

#include "compiler/plain/code.h"

Code expression_print(Printer *printer, const Node *node);

// As the test of a branch or a loop.
Code expression_condition(Printer *printer, const Node *node);

// What a binary or augmented node computes from these values of its two children.
Code expression_operate(Printer *printer, const Node *node, Code left, Code right);

// The C++ operator that does just what the node's does, and has a form with `=`. Else empty.
Str expression_plain_operator(const Printer *printer, const Node *node);

// `keeps_digits`: a constant is converted as it was written, and not as its own type holds it.
Code expression_converted(Printer *printer, const Node *node, Scalar scalar, bool keeps_digits);
Code expression_cast(Printer *printer, Code code, Scalar from, Scalar to);

// C++ computes with short integers as with `int`, so a result of such a type needs a cast.
Code expression_narrowed(Printer *printer, Code code, Type type);

// The right operand of `node`. If that is a shift, without the suffix that only Warp needs.
Code expression_shift_count(const Printer *printer, const Node *node, Code right);
