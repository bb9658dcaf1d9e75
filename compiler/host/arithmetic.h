// Python's arithmetic on numbers, for the constants that a module computes as it is imported.
//
// Both fail where Python raises an exception, and where the result would not fit a Number.
#pragma once

#include "compiler/syntax/number.h"
#include "compiler/syntax/token.h"

bool arithmetic_unary(TokenKind op, Number operand, Number *result);

// `op` may also be a comparison.
bool arithmetic_binary(TokenKind op, Number left, Number right, Number *result);
