// Imports. A project's own files are read and followed, and so are those of Warp and of packages
// that depend on it. Any other module is unknown, and is taken to define nothing for Warp.
#pragma once

#include "compiler/host/host.h"

// Imports the file as Python would: by its full name and after its packages, if it is in one.
void import_main(Program *program, SourceFile file, const Node *tree);

// `name` may be relative to `package`.
const Object *import_module(Program *program, const Node *where, Str package, Str name);

// What `sys.modules[name]` gives.
const Object *import_loaded(Program *program, const Object *name);

void import_statement(Frame *frame, const Node *statement);
void import_from_statement(Frame *frame, const Node *statement);

// Both give NULL if the module has no such name. Only the second asks its `__getattr__`.
const Object *import_member(Program *program, const Module *module, const Name *name);
const Object *import_attribute(Frame *frame, const Node *where, const Module *module,
                               const Name *name);

// An attribute of something unknown, which the user may have defined.
const Object *import_unknown_member(Program *program, const Object *owner, const Name *name);

// What `--define` has given for a dotted name, or NULL.
const Object *import_find_define(Program *program, Str name);

// One of the functions that Warp writes in Python, such as `norm_l2`.
const Object *import_warps_function(Program *program, const Name *name);

// `warp.<name>` if it has been imported, or is always.
const Object *import_warps_module(Program *program, const Name *name, bool is_always_imported);
