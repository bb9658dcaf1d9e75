// Evaluates the Python that runs as a module is imported: constants, type annotations, decorators.
//
// Whatever it cannot be sure of is an unknown object, which is refused only if a kernel needs it.
#pragma once

#include "compiler/module/module.h"

// NULL if the expression is a name that is not defined.
const Object *evaluate(Module *module, const Node *node);

const Object *evaluate_binary(Module *module, TokenKind op, const Object *left,
                              const Object *right);

// Refuses anything but a type.
Type evaluate_annotation(Module *module, const Node *node);

// Whether the object is a plain int from `low` to `high`.
bool evaluate_is_int(const Object *object, int low, int high);
