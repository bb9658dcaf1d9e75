// Follows a module's top-level statements as importing it would, without running anything.
//
// Imports, constants, type aliases, options and Warp's decorators are understood. Other host code
// is passed over, and every name that it could bind becomes unknown.
#pragma once

#include "compiler/module/module.h"

// Also names the kernels, and puts them in the order in which they are emitted.
void load_module(Module *module, const Node *statements);
