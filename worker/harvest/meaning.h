// What a dotted name stands for, after following the project's imports.
#pragma once

#include "worker/harvest/scope.h"
#include "worker/harvest/span.h"

typedef enum {
    MEANING_NONE,    // nothing binds it, so it is built in or wrong
    MEANING_BINDING, // the project defines it
    MEANING_MODULE,  // of the project; `text` is as project_import gives it
    MEANING_LIBRARY, // in Warp, numpy or Python's library; `text` is its dotted path
    MEANING_FOREIGN, // in a package that is not among the sources; likewise
    MEANING_UNCLEAR, // `text` says why
} MeaningKind;

typedef struct {
    MeaningKind kind;
    Str text;
    Binding *binding;
    bool is_module; // a library itself, or one of its modules that `import` names
    size_t length;  // how many names of the chain it takes to say it
} Meaning;

// The body of a function does not see the class around it: pass `sees_class` false there.
Meaning meaning_of_name(Project *project, Scope *scope, Str name, bool sees_class);

// Follows the chain through modules and through the classes of host code.
Meaning meaning_of_chain(Project *project, Scope *scope, Chain chain, bool sees_class);

// Whether a record may import the module.
bool meaning_is_library(Str dotted);

// Whether a statement in the body of a class, which stands in `scope`, is a method that neither a
// kernel nor the making of the class can need.
bool meaning_is_host_method(Project *project, Scope *scope, const Node *member);

// `path.name`, in the project's arena.
Str meaning_join(Project *project, Str path, Str name);
