// The fingerprint of a syntax tree without its names, literal values, comments and docstrings. Two
// programs have one shape if they differ only in such things.
//
// Shapes are stored in datasets and decide their splits, so a version that has been released never
// changes. Another way to take them is a new version, of the generator too.
#pragma once

#include "compiler/syntax/ast.h"

typedef enum { SHAPE_VERSION_1 = 1, SHAPE_VERSION_2, SHAPE_VERSION = SHAPE_VERSION_2 } ShapeVersion;

typedef struct {
    char text[sizeof "s2" + 16];
} ShapeLabel;

// The arena is for working space.
uint64_t shape_of(const Node *tree, ShapeVersion version, Arena *arena);

// As `metadata.shape` has it.
ShapeLabel shape_label(uint64_t shape, ShapeVersion version);
