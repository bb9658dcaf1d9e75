#include "coordinator/harvest/sources.h"

#include "common/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DEPTH = 100 };

typedef struct {
    Sources *sources;
    const char *name;  // of the source
    size_t top_length; // of what stands before the part of a path that is shown
} Lister;

static void add(const Lister *lister, const char *path, Omission omission, const char *reason) {
    Sources *sources = lister->sources;
    Str whole = arena_copy(&sources->arena, str_from(path));
    size_t top = whole.length < lister->top_length ? whole.length : lister->top_length;
    SourceEntry entry = {{sources->count, whole, str_from(whole.data + top)},
                         lister->name,
                         omission,
                         arena_copy(&sources->arena, str_from(reason)).data};
    buffer_append(&sources->storage, (Str){(const char *)&entry, sizeof entry});
    sources->entries = (SourceEntry *)sources->storage.data;
    sources->count++;
}

static bool has(const char *folder, const char *name) {
    return access(path_join(folder, name).text, F_OK) == 0;
}

static bool has_ending(const char *name, const char *ending) {
    return strlen(name) > strlen(ending) &&
           strcasecmp(name + strlen(name) - strlen(ending), ending) == 0;
}

// Hidden entries are the litter of editors, tools and archivers.
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **one, const struct dirent **other) {
    return strcmp((*one)->d_name, (*other)->d_name);
}

static void list_folder(const Lister *lister, const char *folder, int depth);

static void list_entry(const Lister *lister, const char *path, int depth) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        if (has_ending(path, ".py")) {
            add(lister, path, OMISSION_NONE, "");
        } else if (has_ending(path, ".ipynb")) {
            add(lister, path, OMISSION_SKIPPED, "a notebook; export it as a script");
        }
    } else if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) {
        add(lister, path, OMISSION_SKIPPED, "a link to a folder; give it as a source of its own");
    } else if (has(path, "pyvenv.cfg") || has(path, "conda-meta") ||
               strcmp(path_base_name(path), "site-packages") == 0) {
        add(lister, path, OMISSION_SKIPPED, "installed packages, which have licences of their own");
    } else if (depth == MAX_DEPTH) {
        add(lister, path, OMISSION_SKIPPED, "folders are nested too deep");
    } else {
        list_folder(lister, path, depth + 1);
    }
}

static void list_folder(const Lister *lister, const char *folder, int depth) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_names);
    if (count < 0) {
        add(lister, folder, OMISSION_UNREADABLE, strerror(errno));
        return;
    }
    for (int i = 0; i < count; i++) {
        list_entry(lister, path_join(folder, entries[i]->d_name).text, depth);
        free(entries[i]);
    }
    free(entries);
}

static Path parent_of(const char *path) {
    return path_format("%.*s", (int)(strrchr(path, '/') - path), path);
}

// A source within a package may import from all of that package.
static void allow(Sources *sources, Path folder) {
    while (folder.text[0] && has(folder.text, "__init__.py") &&
           has(parent_of(folder.text).text, "__init__.py")) {
        folder = parent_of(folder.text);
    }
    message_put_bytes(&sources->folders, str_from(folder.text));
}

bool sources_add(Sources *sources, const char *path, Error *error) {
    Path whole;
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0 || !realpath(path, whole.text)) {
        return file_cannot_read(path, error);
    }
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
        return error_set(error, "%s is neither a regular file nor a folder; save it as a file",
                         path);
    }
    if (has_ending(path, ".ipynb")) {
        return error_set(error, "%s is a notebook; export it as a script", path);
    }
    Path folder = S_ISDIR(status.st_mode) ? whole : parent_of(whole.text);
    Path name = path_shown(path_base_name(whole.text));
    Lister lister = {sources, arena_copy(&sources->arena, str_from(name.text)).data,
                     strlen(folder.text) + 1};
    allow(sources, folder);
    if (S_ISDIR(status.st_mode)) {
        list_folder(&lister, whole.text, 0);
    } else {
        add(&lister, whole.text, OMISSION_NONE, "");
    }
    return true;
}

void sources_free(Sources *sources) {
    buffer_free(&sources->folders);
    buffer_free(&sources->storage);
    arena_free(&sources->arena);
}
