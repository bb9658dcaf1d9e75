// The Python files that a harvest may read, each parsed when it is first asked for.
#pragma once

#include "common/path.h"
#include "common/table.h"
#include "compiler/syntax/ast.h"
#include "compiler/syntax/source.h"

typedef struct Scope Scope;

typedef struct {
    Str path;         // absolute
    const Node *tree; // NULL if the file cannot be read or parsed
    const char *fault;
    uint32_t fault_line; // 0 if the file as a whole is at fault
    Source source;
    const Token *tokens;
    size_t token_count;
    Scope *scope; // see scope_of_file
} PythonFile;

typedef struct Project Project;

Project *project_create(void);
void project_destroy(Project *project);

// Imports are followed only into such folders, which are absolute. So no other installed package is
// ever copied under the licence that the user states.
void project_allow(Project *project, Str folder);

// The end of a file's path, from the name of the allowed folder that it is in.
const char *project_short_path(const Project *project, Str path);

// All that is read lives here, until the project is destroyed.
Arena *project_arena(Project *project);
size_t project_bytes_read(const Project *project);

PythonFile *project_file(Project *project, Str path);

// Of text that is in no file.
PythonFile *project_parse(Project *project, Str text);

// The dotted name by which the file is imported.
Path project_module_name(Project *project, const PythonFile *file);

// A module is known by its path without `.py` or `/__init__.py`. Both give an empty one if there is
// no such module. `dotted` is as it stands in an import statement, and may begin with dots.
Str project_import(Project *project, const PythonFile *importer, Str dotted);
Str project_submodule(Project *project, Str module, Str name);

// NULL for a folder without `__init__.py`.
PythonFile *project_module_file(Project *project, Str module);
