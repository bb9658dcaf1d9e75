// What @wp.kernel, @wp.func and @wp.struct make of the definitions that they decorate.
//
// Each returns the object to which the definition's name is then bound.
#pragma once

#include "compiler/module/module.h"

const Object *definition_kernel(Module *module, const Node *node, const Node *decorator);
const Object *definition_function(Module *module, const Node *node, const Node *decorator);
const Object *definition_struct(Module *module, const Node *node, const Node *decorator);
