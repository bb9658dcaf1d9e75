// Finds the files of Python modules.
#pragma once

#include "compiler/module/program.h"

typedef struct {
    Str name;   // with its packages
    Str folder; // if the file is a package's own
} Location;

// Where the main file stands among packages. This also settles where imports are looked for.
Location search_locate(Program *program, SourceFile file, const Node *tree);

typedef struct {
    const char *file; // NULL for a package without a file of its own
    Str folder;       // of a package
} Found;

// `parent` is what the name's package stands for, or NULL if it has none. Zeroed if none is found.
Found search_module(Program *program, Str name, const Object *parent);

static inline bool search_has_module(Program *program, Str name, const Object *parent) {
    Found found = search_module(program, name, parent);
    return found.file || found.folder.length > 0;
}

// The folder of the installed Warp, or NULL.
const char *search_warp(const Program *program);

// NULL, and the reason, if the file cannot be read or parsed.
const Node *search_read(Program *program, const char *path, const char **reason);
