// Finds what a name or dotted name inside a function stands for, without evaluating anything.
//
// Warp is lenient here, and its leniency reaches both the code and the hash: a bare name may be
// one of Warp's own, and an attribute that does not exist is passed over. So if a local vector is
// called `e`, `e.x` puts Euler's number into the kernel's hash.
#pragma once

#include "compiler/module/program.h"

// The name with which the path begins, or NULL if the node is no path. If that name is a local,
// the path stands for nothing static, and must not be resolved.
const Name *dotted_root(const Program *program, const Node *node);

// NULL if nothing is found.
const Object *dotted_resolve(Program *program, const Function *function, const Node *node);

// The same for a name or `name.name`, without reading any of Warp's files for it.
const Object *dotted_peek(Program *program, const Function *function, const Node *node);

// NULL if the owner has no such attribute.
const Object *dotted_member(Program *program, const Object *owner, const Name *name);

// As in `wp.pi`.
void dotted_append(Buffer *out, const Node *node);
