// Which statements of a file, a function, a class or a block give each name its value.
//
// A statement with blocks counts as a whole: what `if` or `for` binds, the `if` or `for` binds.
#pragma once

#include "worker/harvest/project.h"

typedef enum { SCOPE_FILE, SCOPE_FUNCTION, SCOPE_CLASS, SCOPE_BLOCK } ScopeKind;

// A list, with the last in the file first.
typedef struct Statements {
    const Node *node;
    const Node *alias; // of an import
    struct Statements *next;
} Statements;

typedef struct {
    Str name;
    Scope *scope;
    Statements *statements; // that bind it, change its value, or add an overload or a gradient
    const Statements *import;
    bool is_bound;     // by any statement but an import
    bool is_defined;   // likewise, and whatever way an `if` or a `try` goes
    bool is_assigned;  // an attribute or element of it
    bool is_ambiguous; // imported from two places
    bool is_parameter;
    bool is_being_resolved;
} Binding;

struct Scope {
    ScopeKind kind;
    Scope *outer;
    PythonFile *file;
    const Node *owner; // the statement whose block it is; NULL for a file
    Table *bindings;
    Table *blocks;          // the scopes within it that have been asked for
    Statements *options;    // that set Warp's options for the module
    Statements *stars;      // from X import *
    Statements *submodules; // import X.Y
    bool is_being_searched;
};

// The file must have a tree.
Scope *scope_of_file(Project *project, PythonFile *file);

// Of one of the blocks of `owner`, which stands in `outer`.
Scope *scope_of_block(Project *project, Scope *outer, const Node *owner, const Node *block);

// The last name of `a.b` or `a.b(...)`; empty for any other expression.
Str scope_last_name(const Node *expression);

// Whether the statement adds an overload to a generic kernel.
bool scope_is_overload(const Node *statement);
bool scope_has_decorator(const Node *definition, const char *last_name);
