#include "language/installation.h"

#include "common/buffer.h"
#include "common/memory.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#define USER_VENVS ".local/share/farm/venvs"
#define PACKAGES "/lib*/python3*/{site,dist}-packages"

// An empty variable counts as unset.
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static Path below(const char *folder, const char *name) {
    return folder ? path_join(folder, name) : (Path){""};
}

// Where `make test` puts them, for the farm of a checkout.
static Path venvs_beside_executable(void) {
    char *executable = realpath("/proc/self/exe", NULL);
    if (executable) {
        *strrchr(executable, '/') = '\0';
    }
    Path folder = below(executable, "venvs");
    free(executable);
    return folder;
}

static Path named_python(const char *chosen, const char *version) {
    chosen = chosen ? chosen : variable("FARM_PYTHON");
    if (chosen) {
        Path of_venv = path_join(chosen, "bin/python");
        return access(of_venv.text, X_OK) == 0 ? of_venv : path_format("%s", chosen);
    }
    Path folders[] = {below(variable("FARM_VENVS"), "."), venvs_beside_executable(),
                      below(variable("HOME"), USER_VENVS)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Path python = path_format("%s/warp-%s/bin/python", folders[i].text, version);
        if (folders[i].text[0] && access(python.text, X_OK) == 0) {
            return python;
        }
    }
    return path_format("python3");
}

// Takes the next folder off a list such as $PATH.
static bool next_folder(const char **list, Path *folder) {
    if (!*list || !**list) {
        return false;
    }
    size_t length = strcspn(*list, ":");
    *folder = length ? path_format("%.*s", (int)length, *list) : path_format(".");
    *list += length + ((*list)[length] == ':');
    return true;
}

// The program itself stays a link, by which a virtual environment knows itself.
static Path with_real_folder(Path program) {
    const char *name = path_base_name(program.text);
    Path folder = path_format("%.*s", (int)(name - program.text), program.text);
    Path real;
    return realpath(folder.text, real.text) ? path_join(real.text, name) : program;
}

Path installation_python(const char *chosen, const char *version) {
    Path python = named_python(chosen, version);
    if (strchr(python.text, '/')) {
        return with_real_folder(python);
    }
    Path folder;
    for (const char *rest = variable("PATH"); next_folder(&rest, &folder);) {
        Path program = path_join(folder.text, python.text);
        if (access(program.text, X_OK) == 0) {
            return with_real_folder(program);
        }
    }
    return python;
}

// Whether the release is in a folder of packages that `pattern` matches below `root`.
static bool find_below(Str root, const char *pattern, const char *version, Installation *found) {
    Buffer wanted = {0};
    for (size_t i = 0; i < root.length; i++) {
        buffer_printf(&wanted, "%s%c", strchr("\\*?[{", root.data[i]) ? "\\" : "", root.data[i]);
    }
    buffer_printf(&wanted, "%s/warp_lang-%s.dist-info/../warp/native/..", pattern, version);
    glob_t matches = {0};
    bool exists = root.length > 0 &&
                  glob(buffer_cstring(&wanted), GLOB_BRACE, NULL, &matches) == 0 &&
                  realpath(matches.gl_pathv[0], found->package.text);
    if (exists) {
        found->headers = path_join(found->package.text, "native");
    }
    globfree(&matches);
    buffer_free(&wanted);
    return exists;
}

bool installation_find(const char *chosen, const char *version, Installation *found, Error *error) {
    Path python = installation_python(chosen, version);
    Path folder;
    for (const char *rest = variable("PYTHONPATH"); next_folder(&rest, &folder);) {
        if (find_below(str_from(folder.text), "", version, found)) {
            return true;
        }
    }
    Str programs = str_between(python.text, path_base_name(python.text));
    return find_below(programs, "..{,/local}" PACKAGES, version, found) ||
           find_below(str_from(below(variable("HOME"), ".local").text), PACKAGES, version, found) ||
           installation_missing(python.text, version, "does not have it", error);
}

bool installation_missing(const char *python, const char *version, const char *lacks,
                          Error *error) {
    return error_set(error,
                     "the records need Warp %s, but %s %s\n"
                     "Name a Python that has it with --python, or install it where farm looks:\n"
                     "  python3 -m venv ~/" USER_VENVS "/warp-%s\n"
                     "  ~/" USER_VENVS "/warp-%s/bin/pip install warp-lang==%s",
                     version, python, lacks, version, version, version);
}
