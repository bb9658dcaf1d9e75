#include "worker/harvest/project.h"

#include "common/file.h"
#include "common/memory.h"
#include "compiler/compiler.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parser.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct Project {
    Names names;
    LexerStorage lexer;
    Arena arena;
    Buffer bytes;
    Table *files;
    Table *kinds; // what is at each path that was looked at
    size_t bytes_read;
    Table *is_allowed;
    Str *folders;
    size_t folder_count;
};

Project *project_create(void) {
    Project *project = memory_allocate(1, sizeof *project);
    names_trim(&project->names);
    return project;
}

void project_allow(Project *project, Str folder) {
    void **known = table_at(&project->is_allowed, folder, &project->arena);
    if (!*known) {
        *known = project;
        project->folders = memory_resize(project->folders, ++project->folder_count * sizeof(Str));
        project->folders[project->folder_count - 1] = arena_copy(&project->arena, folder);
    }
}

void project_destroy(Project *project) {
    if (project) {
        names_free(&project->names);
        lexer_storage_free(&project->lexer);
        arena_free(&project->arena);
        buffer_free(&project->bytes);
        free(project->folders);
        free(project);
    }
}

Arena *project_arena(Project *project) {
    return &project->arena;
}

size_t project_bytes_read(const Project *project) {
    return project->bytes_read;
}

// Files

static void parse(Project *project, PythonFile *file) {
    source_load(&file->source, buffer_text(&project->bytes), &project->arena);
    const Token *tokens = lexer_run(&file->source, &project->names, &project->lexer);
    while (tokens[file->token_count++].kind != TOKEN_END) {
    }
    size_t size = file->token_count * sizeof *tokens;
    file->tokens = memcpy(arena_take(&project->arena, size), tokens, size);
    file->tree = parser_run(&file->source, file->tokens, &project->arena);
}

static bool try_to_parse(Project *project, PythonFile *file, Diagnostic *diagnostic) {
    jmp_buf refused;
    file->source = (Source){.name = "", .diagnostic = diagnostic, .refused = &refused};
    if (setjmp(refused)) {
        return false;
    }
    parse(project, file);
    return true;
}

// The system's own messages have the absolute path, which is not for a dataset.
static const char *why_unreadable(void) {
    return errno == EFBIG    ? "a file of more than 4 MiB"
           : errno == ESPIPE ? "it is not a regular file"
                             : strerror(errno);
}

static void load(Project *project, PythonFile *file) {
    _Static_assert(COMPILER_MAX_SOURCE_BYTES == 4 << 20, "as why_unreadable says");
    Error error;
    Diagnostic diagnostic;
    buffer_clear(&project->bytes);
    if (!file_read_regular(file->path.data, COMPILER_MAX_SOURCE_BYTES, &project->bytes, &error)) {
        file->fault = arena_copy(&project->arena, str_from(why_unreadable())).data;
    } else if (!try_to_parse(project, file, &diagnostic)) {
        file->fault = arena_copy(&project->arena, str_from(diagnostic.message)).data;
        file->fault_line = diagnostic.line;
    }
    project->bytes_read += project->bytes.length;
}

PythonFile *project_file(Project *project, Str path) {
    void **known = table_at(&project->files, path, &project->arena);
    if (!*known) {
        PythonFile *file = *known = ARENA_NEW(&project->arena, PythonFile);
        file->path = arena_copy(&project->arena, path);
        load(project, file);
    }
    return *known;
}

PythonFile *project_parse(Project *project, Str text) {
    PythonFile *file = ARENA_NEW(&project->arena, PythonFile);
    buffer_clear(&project->bytes);
    buffer_append(&project->bytes, text);
    try_to_parse(project, file, &(Diagnostic){0});
    return file;
}

// Modules

static mode_t kind_at(Project *project, Path path) {
    void **known = table_at(&project->kinds, str_from(path.text), &project->arena);
    if (!*known) {
        struct stat status;
        mode_t *kind = *known = ARENA_NEW(&project->arena, mode_t);
        *kind = stat(path.text, &status) == 0 ? status.st_mode : 0;
    }
    return *(mode_t *)*known;
}

static Str folder_of(Str path) {
    const char *slash = memrchr(path.data, '/', path.length);
    return slash ? str_between(path.data, slash) : STR("");
}

// The allowed folder that is or holds the path; empty if there is none.
static Str reach_of(const Project *project, Str path) {
    while (path.length > 0 && !table_get(project->is_allowed, path)) {
        path = folder_of(path);
    }
    return path;
}

static bool is_within_reach(const Project *project, Str path) {
    return reach_of(project, path).length > 0;
}

const char *project_short_path(const Project *project, Str path) {
    return path.data + folder_of(reach_of(project, path)).length + 1;
}

static Path opening_of(Str package) {
    return path_format("%.*s/__init__.py", STR_ARGS(package));
}

static Str above_packages(Project *project, Str folder) {
    while (folder.length > 0 && kind_at(project, opening_of(folder))) {
        folder = folder_of(folder);
    }
    return folder;
}

Path project_module_name(Project *project, const PythonFile *file) {
    Str folder = folder_of(file->path);
    Path name = path_format("%s", file->path.data + above_packages(project, folder).length + 1);
    char *ending = strstr(name.text, "/__init__.py");
    ending = ending ? ending : strrchr(name.text, '.');
    for (char *next = name.text; *next; next++) {
        *next = (char)(next == ending ? '\0' : *next == '/' ? '.' : *next);
    }
    return name;
}

PythonFile *project_module_file(Project *project, Str module) {
    Path paths[] = {opening_of(module), path_format("%.*s.py", STR_ARGS(module))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (kind_at(project, paths[i]) && is_within_reach(project, str_from(paths[i].text))) {
            return project_file(project, str_from(paths[i].text));
        }
    }
    return NULL;
}

// `dotted` may be empty, for the folder itself.
static Str module_in(Project *project, Str folder, Str dotted, bool may_be_bare) {
    Path path =
        path_format("%.*s%s%.*s", STR_ARGS(folder), dotted.length ? "/" : "", STR_ARGS(dotted));
    for (size_t i = folder.length; i < strlen(path.text); i++) {
        path.text[i] = (char)(path.text[i] == '.' ? '/' : path.text[i]);
    }
    Str module = str_from(path.text);
    bool exists = is_within_reach(project, module) &&
                  (kind_at(project, path_format("%s.py", path.text)) ||
                   (may_be_bare ? S_ISDIR(kind_at(project, path))
                                : kind_at(project, opening_of(module)) != 0));
    return exists ? arena_copy(&project->arena, module) : STR("");
}

Str project_submodule(Project *project, Str module, Str name) {
    return module_in(project, module, name, true);
}

// Where Python would look depends on how the project is run. These are the usual places: above the
// importer's package, beside the importer, and at the top of each source.
static Str search(Project *project, Str home, Str dotted, bool may_be_bare) {
    Str found = STR("");
    for (Str folder = above_packages(project, home); !found.length && folder.length > 0;
         folder = folder_of(folder)) {
        found = module_in(project, folder, dotted, may_be_bare);
    }
    found = found.length ? found : module_in(project, home, dotted, may_be_bare);
    for (size_t i = 0; i < project->folder_count; i++) {
        Str top = project->folders[i];
        Path sources = path_format("%.*s/src", STR_ARGS(top));
        const Str places[] = {folder_of(top), top, str_from(sources.text)};
        for (size_t j = 0; !found.length && j < COUNT_OF(places); j++) {
            found = module_in(project, places[j], dotted, may_be_bare);
        }
    }
    return found;
}

Str project_import(Project *project, const PythonFile *importer, Str dotted) {
    if (!str_starts_with(dotted, STR("."))) {
        Str home = folder_of(importer->path);
        Str found = search(project, home, dotted, false);
        return found.length ? found : search(project, home, dotted, true);
    }
    Str folder = importer->path;
    for (; str_starts_with(dotted, STR(".")); dotted = (Str){dotted.data + 1, dotted.length - 1}) {
        folder = folder_of(folder);
    }
    return module_in(project, folder, dotted, true);
}
