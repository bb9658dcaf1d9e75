// What the names of Warp, of Python itself and of a few other libraries stand for.
//
// Each function returns NULL if the library has no such name.
#pragma once

#include "worker/compiler/module/module.h"

// `import <dotted_name>`. Any module that farm does not know is an unknown object.
const Object *library_import(Str dotted_name);

const Object *library_member(Module *module, Library library, Name *name);

// Python's own built-in names.
const Object *library_python(const Name *name);

// Whether Warp has a function of this name that farm lacks; if so, what feature it belongs to.
const char *library_unsupported_function(const Module *module, Str name);

// How many functions of this name Warp itself defines in Python. They use up C++ names.
unsigned library_function_count(const Module *module, Str name);
