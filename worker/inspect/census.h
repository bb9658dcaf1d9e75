// Counts what a source's syntax tree uses: statements, operations, built-ins and language features.
#pragma once

#include "proto/analyze.h"
#include "worker/compiler/syntax/ast.h"

// Adds one module to the survey.
void census_take(const Node *module, Survey *survey);
