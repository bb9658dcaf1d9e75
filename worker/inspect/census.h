// Counts what a source's syntax tree uses: statements, operations, built-ins and language features.
#pragma once

#include "compiler/syntax/ast.h"
#include "proto/analyze.h"

// Adds one module to the survey.
void census_take(const Node *module, Survey *survey);
