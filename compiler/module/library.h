// What the names of Warp, of Python itself and of a few other libraries stand for.
//
// Each function returns NULL if the library has no such name.
#pragma once

#include "compiler/module/module.h"

// `import <dotted_name>`. Any module that farm does not know is an unknown object.
const Object *library_import(Str dotted_name);

// What a name means wherever it is not redefined. Each is NULL if it means nothing there.
struct Meanings {
    const Object *in_warp;
    const Object *in_python;
    const Builtin *builtin; // which Warp need not export
};

const Meanings *library_look_up(Module *module, Name *name);

static inline const Meanings *library_meanings(Module *module, Name *name) {
    return name->meanings ? name->meanings : library_look_up(module, name);
}

// What Warp takes the name for at the start of a dotted name, if it is no global.
static inline const Object *library_bare_meaning(Module *module, Name *name) {
    const Meanings *meanings = library_meanings(module, name);
    return meanings->in_warp ? meanings->in_warp : meanings->in_python;
}

const Object *library_find_member(Module *module, Library library, Name *name);

static inline const Object *library_member(Module *module, Library library, Name *name) {
    return library == LIBRARY_WARP && name->meanings ? name->meanings->in_warp
                                                     : library_find_member(module, library, name);
}

// What to refuse in place of a member of Warp that farm did not find: Warp may well have it.
const Object *library_unknown_member(Module *module, Name *name);

// Whether Warp has a function of this name that farm lacks; if so, what feature it belongs to.
const char *library_unsupported_function(const Module *module, Str name);

// How many functions of this name Warp itself defines in Python. They use up C++ names.
unsigned library_function_count(const Module *module, Str name);
