#include "coordinator/dataset/durable.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"
#include "coordinator/console.h"
#include "coordinator/dataset/fault.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_SUFFIX ".partial"

// Some file systems cannot sync, and say so with EINVAL. Nothing more can be done there.
static bool sync_descriptor(int descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL;
}

bool durable_open(DurableFile *file, const char *path, Error *error) {
    Path temporary = durable_temporary(path);
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int descriptor = fault_strikes("create", path) ? -1 : open(temporary.text, flags, 0666);
    if (descriptor < 0) {
        error_from_errno(error, "cannot create %s", path);
        return false;
    }
    size_t size = strlen(temporary.text) + 1;
    *file = (DurableFile){memcpy(memory_allocate(size, 1), temporary.text, size), descriptor};
    return true;
}

bool durable_append(DurableFile *file, Str bytes, Error *error) {
    if (fault_strikes("write", file->temporary_path) || !file_write_all(file->descriptor, bytes)) {
        return error_from_errno(error, "cannot write %s", file->temporary_path);
    }
    return true;
}

// Once data is on disk, its pages can serve the next batch, which is cheaper than finding new ones
// and spares other programs' cached files. Small files stay, since they are soon read again.
static void release_cached_pages(int descriptor) {
    enum { KEPT_BYTES = 64 << 10 };
    posix_fadvise(descriptor, KEPT_BYTES, 0, POSIX_FADV_DONTNEED);
}

typedef bool Rename(const char *from, const char *to, Error *error);

static bool commit(DurableFile *file, const char *path, Rename *give_name, Error *error) {
    bool ok = !fault_strikes("sync", path) && sync_descriptor(file->descriptor);
    if (!ok) {
        error_from_errno(error, "cannot write %s", path);
    }
    release_cached_pages(file->descriptor);
    if (close(file->descriptor) != 0 && ok) {
        ok = error_from_errno(error, "cannot write %s", path);
    }
    ok = ok && give_name(file->temporary_path, path, error);
    if (!ok) {
        unlink(file->temporary_path);
    }
    free(file->temporary_path);
    *file = (DurableFile){0};
    return ok;
}

bool durable_commit(DurableFile *file, const char *path, Error *error) {
    return commit(file, path, durable_rename, error);
}

bool durable_commit_new(DurableFile *file, const char *path, Error *error) {
    return commit(file, path, durable_rename_new, error);
}

void durable_discard(DurableFile *file) {
    if (file->temporary_path) {
        close(file->descriptor);
        unlink(file->temporary_path);
        free(file->temporary_path);
        *file = (DurableFile){0};
    }
}

bool durable_write_file(const char *directory, const char *name, Str bytes, Error *error) {
    Path path = path_join(directory, name);
    DurableFile file = {0};
    bool ok = durable_open(&file, path.text, error) && durable_append(&file, bytes, error) &&
              durable_commit(&file, path.text, error) && durable_sync_directory(directory, error);
    durable_discard(&file);
    return ok;
}

static bool is_directory(const char *path) {
    int cause = errno;
    struct stat status;
    bool found = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    errno = cause;
    return found;
}

static bool make_one_directory(const char *path) {
    return !fault_strikes("mkdir", path) && (mkdir(path, 0777) == 0 || is_directory(path));
}

// "" if the path has only one component.
static Path parent_of(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/') {
        length--;
    }
    while (length > 0 && path[length - 1] != '/') {
        length--;
    }
    return path_format("%.*s", (int)length, path);
}

bool durable_make_directory(const char *path, Error *error) {
    bool made = make_one_directory(path);
    if (!made && errno == ENOENT) {
        Path parent = parent_of(path);
        if (parent.text[0] && !durable_make_directory(parent.text, error)) {
            return false;
        }
        made = make_one_directory(path);
    }
    return made || (file_check_link(path, error) &&
                    error_from_errno(error, "cannot create the directory %s", path));
}

bool durable_sync_directory(const char *path, Error *error) {
    int descriptor = fault_strikes("sync", path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && sync_descriptor(descriptor);
    if (!ok) {
        error_from_errno(error, "cannot write the directory %s", path);
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

// Over NFS, a rename whose reply was lost is sent again, and then finds its source gone.
static bool was_renamed_already(const char *to) {
    return errno == ENOENT && access(to, F_OK) == 0;
}

bool durable_rename(const char *from, const char *to, Error *error) {
    bool had_source = access(from, F_OK) == 0;
    if (fault_strikes("rename", to) ||
        (rename(from, to) != 0 && !(had_source && was_renamed_already(to)))) {
        return error_from_errno(error, "cannot rename %s to %s", from, to);
    }
    return true;
}

static bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

// NFS cannot rename on a condition, but refuses to link to a name that is taken. Where there are
// no links either, and for a folder, a look just before is the best that can be done.
static bool rename_if_free(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
        return true;
    }
    if (errno != EINVAL && errno != ENOSYS) {
        return false;
    }
    if (link(from, to) == 0) {
        return unlink(from) == 0;
    }
    errno = EEXIST;
    return !is_taken(to) && rename(from, to) == 0;
}

bool durable_rename_new(const char *from, const char *to, Error *error) {
    if (!fault_strikes("rename", to) && rename_if_free(from, to)) {
        return true;
    }
    return errno == EEXIST
               ? error_set(error, "%s has appeared in the meantime, and is left as it is", to)
               : error_from_errno(error, "cannot rename %s to %s", from, to);
}

bool durable_set_aside(const char *path, Error *error) {
    if (!is_taken(path)) {
        return true;
    }
    Path aside = path_format("%s.old", path);
    for (unsigned number = 2; is_taken(aside.text); number++) {
        aside = path_format("%s.old%u", path, number);
    }
    if (!durable_rename_new(path, aside.text, error)) {
        return false;
    }
    console_say("farm: warning: %s was not as farm writes it, so it is kept as %s",
                path_shown(path).text, path_base_name(aside.text));
    return true;
}

static void remove_files_in(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));) {
            unlinkat(descriptor, entry->d_name, 0);
        }
        closedir(directory);
    } else if (descriptor >= 0) {
        close(descriptor);
    }
}

static bool remove_entry(const char *path, bool with_files, Error *error) {
    if (!is_taken(path) && errno == ENOENT) {
        return true;
    }
    if (!fault_strikes("remove", path)) {
        if (with_files) {
            remove_files_in(path);
        }
        if (remove(path) == 0 || errno == ENOENT) {
            return true;
        }
    }
    return error_from_errno(error, "cannot remove %s", path);
}

bool durable_remove(const char *path, Error *error) {
    return remove_entry(path, false, error);
}

bool durable_remove_folder(const char *path, Error *error) {
    return remove_entry(path, true, error);
}

Path durable_temporary(const char *path) {
    enum { ROOM = NAME_MAX - sizeof ".4194304" TEMPORARY_SUFFIX };
    Str name = text_prefix(str_from(path_base_name(path)), ROOM);
    return path_format("%.*s.%ld" TEMPORARY_SUFFIX, (int)(name.data + name.length - path), path,
                       (long)getpid());
}

bool durable_is_temporary(const char *name) {
    const char *suffix = strrchr(name, '.');
    const char *dot = suffix ? memrchr(name, '.', (size_t)(suffix - name)) : NULL;
    size_t digits = dot ? strspn(dot + 1, "0123456789") : 0;
    return digits > 0 && strcmp(dot + 1 + digits, TEMPORARY_SUFFIX) == 0;
}

bool durable_is_damage(int cause) {
    return cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ESPIPE ||
           cause == EFBIG || cause == EIO;
}
