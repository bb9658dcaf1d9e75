// What the names of Warp, of Python itself and of a few other libraries stand for: the outermost
// layers of every environment. Host code sees only Python's; kernels see Warp's too.
//
// Each function returns NULL if the library has no such name.
#pragma once

#include "compiler/module/program.h"

// `import <dotted_name>`, if it is one of the modules that farm knows without reading them.
const Object *library_import(Str dotted_name);

// What a name means wherever it is not redefined. Each is NULL if it means nothing there.
typedef struct {
    const Object *in_warp;
    const Object *in_python;
    const Builtin *builtin; // which Warp need not export
} Meanings;

const Meanings *library_look_up(Program *program, const Name *name);

static inline const Meanings *library_meanings(Program *program, const Name *name) {
    const NameEntry *known = name_map_find(&program->storage->meanings, name);
    return known ? known->pointer : library_look_up(program, name);
}

// What Warp takes the name for at the start of a dotted name, if it is no global.
const Object *library_bare_meaning(Program *program, const Name *name);

const Object *library_member(Program *program, Library library, const Name *name);

// What to refuse in place of a member of Warp that farm did not find: Warp may well have it.
const Object *library_unknown_member(Program *program, const Name *name);

// Whether Warp has a function of this name that farm lacks; if so, what feature it belongs to.
const char *library_unsupported_function(const Program *program, Str name);

// How many functions of this name `import warp` defines. They use up C++ names.
unsigned library_function_count(const Program *program, Str name);
