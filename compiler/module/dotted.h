// Finds what a name or dotted name inside a function stands for, without evaluating anything.
//
// Warp is lenient here, and its leniency reaches both the code and the hash: a bare name may be
// one of Warp's own, and an attribute that does not exist is passed over. So if a local vector is
// called `e`, `e.x` puts Euler's number into the kernel's hash.
#pragma once

#include "compiler/module/module.h"

// The name with which the path begins, or NULL if the node is no path. If that name is a local,
// the path stands for nothing static, and must not be resolved.
Name *dotted_root(const Module *module, const Node *node);

// NULL if nothing is found.
const Object *dotted_resolve(Module *module, const Node *node);

// Whether the node is like `wp.sin`, the commonest path by far, unless its root is a local.
static inline bool dotted_is_into_library(const Node *node) {
    return node->kind == NODE_ATTRIBUTE && node->child->kind == NODE_NAME &&
           object_is(node->child->name->global, OBJECT_LIBRARY);
}

// As in `wp.pi`.
void dotted_append(Buffer *out, const Node *node);
