// Finds what a name or dotted name inside a function stands for, without evaluating anything.
//
// Warp is lenient here, and its leniency reaches both the code and the hash: a bare name may be
// one of Warp's own, and an attribute that does not exist is passed over. So if a local vector is
// called `e`, `e.x` puts Euler's number into the kernel's hash.
#pragma once

#include "worker/compiler/module/module.h"

// The name with which the path begins, or NULL if the node is no path. If that name is a local,
// the path stands for nothing static, and must not be resolved.
Name *path_root(const Module *module, const Node *node);

// NULL if nothing is found.
const Object *path_resolve(Module *module, const Node *node);

// As in `wp.pi`.
void path_append(Buffer *out, const Node *node);
