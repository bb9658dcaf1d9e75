#include "compiler/host/search.h"

#include "common/file.h"
#include "common/text.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

// How many folders that are no packages may lie between a script and the package that it is part
// of.
enum { MOST_PLAIN_FOLDERS = 2 };

static bool is_of_kind(const char *path, mode_t kind) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

static bool is_package(const Program *program, Str folder) {
    return folder.length > 0 &&
           is_of_kind(program_format(program, "%.*s/__init__.py", STR_ARGS(folder)).data, S_IFREG);
}

static Str folder_of(Str path) {
    const char *slash = path.length > 0 ? memrchr(path.data, '/', path.length) : NULL;
    return (Str){path.data, slash ? (size_t)(slash - path.data) : 0};
}

static Str above_packages(const Program *program, Str folder) {
    while (is_package(program, folder)) {
        folder = folder_of(folder);
    }
    return folder;
}

// Only the folder is resolved, since Python names a module after the link and not after its target.
static Str full_path(Program *program, const char *path) {
    Str folder = folder_of(str_from(path));
    char *real = realpath(path_base_name(path) == path
                              ? "."
                              : program_format(program, "%.*s/", STR_ARGS(folder)).data,
                          NULL);
    Str full = program_format(program, "%s/%s", real ? real : ".", path_base_name(path));
    free(real);
    return full;
}

// What stands before the first `separator`.
static Str first_part(Str text, char separator) {
    const char *end = text.length > 0 ? memchr(text.data, separator, text.length) : NULL;
    return end ? str_between(text.data, end) : text;
}

// An empty name stands for relative imports.
static bool imports_from(const Node *tree, Str package) {
    FOR_EACH_CHILD(statement, tree) {
        const Node *named = statement->kind == NODE_IMPORT ? statement->child : statement;
        if ((statement->kind == NODE_IMPORT || statement->kind == NODE_IMPORT_FROM) &&
            str_equal(first_part(*named->text, '.'), package)) {
            return true;
        }
    }
    return false;
}

// Whether the file imports the package in `root` that leads to its own folder.
static bool imports_through(const Node *tree, Str root, Str folder) {
    const char *end = folder.data + folder.length;
    return root.length < folder.length &&
           imports_from(tree, first_part(str_between(folder.data + root.length + 1, end), '/'));
}

// The folder above all packages that hold `folder`, with or without plain folders between them.
static Str above_all_packages(const Program *program, Str folder) {
    Str root = above_packages(program, folder);
    Str outer = root;
    for (int i = 0; i < MOST_PLAIN_FOLDERS && !is_package(program, outer); i++) {
        outer = folder_of(outer);
    }
    return is_package(program, outer) ? above_packages(program, outer) : root;
}

// A folder needs no `__init__.py` to be a package, if the file's imports say that it is one.
static Str find_root(const Program *program, Str folder, const Node *tree) {
    Str inner = above_packages(program, folder);
    Str outer = above_all_packages(program, folder);
    if (imports_through(tree, inner, folder)) {
        return inner;
    }
    if (imports_from(tree, STR(""))) {
        return outer.length < folder.length ? outer : folder_of(folder);
    }
    return inner.length < folder.length || imports_through(tree, outer, folder) ? outer : folder;
}

Location search_locate(Program *program, SourceFile file, const Node *tree) {
    Str path = file.path ? full_path(program, file.path) : str_from(file.name);
    path.length -= text_ends_with(path, STR(".py")) ? STR(".py").length : 0;
    if (!file.path) {
        return (Location){.name = path};
    }
    Str folder = folder_of(path);
    Str root = find_root(program, folder, tree);
    // A script also imports from its own folder, and from the project around it.
    bool is_script = !is_package(program, folder) && !imports_from(tree, STR(""));
    Str outer = above_all_packages(program, folder);
    program->host.roots =
        is_script ? program_format(program, "%.*s:%.*s", STR_ARGS(folder), STR_ARGS(outer)) : root;
    bool is_init = text_ends_with(path, STR("/__init__")) && root.length < folder.length;
    Buffer *name = program_begin_text(program);
    for (size_t i = root.length + 1; i < (is_init ? folder : path).length; i++) {
        buffer_append_char(name, path.data[i] == '/'   ? '.'
                                 : path.data[i] == '.' ? '_'
                                                       : path.data[i]);
    }
    return (Location){program_end_text(program), is_init ? folder : STR("")};
}

static Found search_folder(Program *program, Str folder, Str name) {
    Str stem = program_format(program, "%.*s/%.*s", STR_ARGS(folder), STR_ARGS(name));
    if (is_package(program, stem)) {
        return (Found){program_format(program, "%s/__init__.py", stem.data).data, stem};
    }
    const char *file = program_format(program, "%s.py", stem.data).data;
    return is_of_kind(file, S_IFREG)        ? (Found){.file = file}
           : is_of_kind(stem.data, S_IFDIR) ? (Found){.folder = stem}
                                            : (Found){0};
}

// In a list of folders with colons between them. A folder without `__init__.py` comes last.
static Found search_folders(Program *program, Str folders, Str name) {
    Found plain = {0};
    while (folders.length > 0) {
        const char *colon = memchr(folders.data, ':', folders.length);
        const char *end = folders.data + folders.length;
        Str folder = str_between(folders.data, colon ? colon : end);
        Found found = folder.length > 0 ? search_folder(program, folder, name) : (Found){0};
        if (found.file) {
            return found;
        }
        plain = plain.folder.length > 0 ? plain : found;
        folders = str_between(colon ? colon + 1 : end, end);
    }
    return plain;
}

const char *search_warp(const Program *program) {
    return program->settings->warp_folder;
}

// Of the packages that are installed beside Warp, only those that require it are read.
static bool requires_warp(Program *program, Str site, Str name) {
    glob_t matches;
    bool found = false;
    Str pattern =
        program_format(program, "%.*s/%.*s-*.dist-info/METADATA", STR_ARGS(site), STR_ARGS(name));
    if (glob(pattern.data, 0, NULL, &matches) == 0) {
        Buffer *text = program_begin_text(program);
        found = is_of_kind(matches.gl_pathv[0], S_IFREG) &&
                file_read(matches.gl_pathv[0], COMPILER_MAX_SOURCE_BYTES, text, &(Error){0}) &&
                str_contains(buffer_text(text), STR("Requires-Dist: warp-lang"));
    }
    globfree(&matches);
    return found;
}

Found search_module(Program *program, Str name, const Object *parent) {
    const char *warp = search_warp(program);
    const char *dot = memrchr(name.data, '.', name.length);
    Str last = dot ? str_between(dot + 1, name.data + name.length) : name;
    if (last.length == 0 || str_has(last, '/') || str_has(last, '\0')) {
        return (Found){0};
    }
    if (parent) {
        Str folder = parent->kind == OBJECT_MODULE ? parent->module->folder : STR("");
        if (warp && parent->kind == OBJECT_LIBRARY && parent->library <= LIBRARY_WARP_SOURCES) {
            folder = program_format(program, "%s%s", warp,
                                    parent->library == LIBRARY_WARP ? "" : "/_src");
        }
        return folder.length > 0 ? search_folder(program, folder, last) : (Found){0};
    }
    if (program->host.roots.length == 0) {
        return (Found){0};
    }
    Found found = search_folders(program, program->host.roots, name);
    const char *more = program->settings->search_path;
    Found other = !found.file && more ? search_folders(program, str_from(more), name) : (Found){0};
    Str site = warp ? folder_of(str_from(warp)) : STR("");
    if (!found.file && !other.file && warp && requires_warp(program, site, name)) {
        other = search_folder(program, site, name);
    }
    return other.file || (!found.file && found.folder.length == 0) ? other : found;
}

const Node *search_read(Program *program, const char *path, const char **reason) {
    Error error;
    if (!file_read(path, COMPILER_MAX_SOURCE_BYTES, program_begin_text(program), &error)) {
        *reason = program_format(program, "%s", error.message).data;
        return NULL;
    }
    program->host.bytes_read += program->scratch->length;
    return program_try_parse(program, path, program_end_text(program), reason);
}
