// Classes that hold constants: plain ones, and those derived from IntEnum or IntFlag.
#pragma once

#include "compiler/module/module.h"

// NULL if the class is of another kind, or does more than assign constants and define methods.
const Object *class_load(Module *module, const Node *node);

// An unknown object if the class itself does not assign that name.
const Object *class_member(const Object *owner, const Name *name);
