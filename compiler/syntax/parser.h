// A recursive-descent parser for all of Python, so that host code around the kernels is read too.
// Its functions are named after the rules of Python's grammar.
#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/source.h"

enum { PARSER_MAX_DEPTH = 1000 };

// The module's statements, as a BLOCK.
const Node *parser_run(const Source *source, const Token *tokens, Arena *arena);
