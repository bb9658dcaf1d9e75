#include "sandbox/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DEPTH = 16, BYTES_PER_BLOCK = 512, BYTES_PER_ENTRY = 4096 };

bool scratch_create(const char *parent, const char *name, Path *folder, Error *error) {
    parent = parent ? parent : getenv("TMPDIR");
    parent = parent && parent[0] ? parent : "/tmp";
    Path made = path_format("%s/%s-XXXXXX", parent, name);
    if (!mkdtemp(made.text) || !realpath(made.text, folder->text)) {
        return error_from_errno(error, "cannot make a temporary folder in %s", parent);
    }
    return true;
}

static DIR *open_folder(int parent, const char *name) {
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (descriptor >= 0 && !folder) {
        close(descriptor);
    }
    return folder;
}

static const char *next_name(DIR *folder) {
    const struct dirent *entry;
    do {
        entry = readdir(folder);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    return entry ? entry->d_name : NULL;
}

// Takes what the entry uses from `room`. What has vanished meanwhile uses nothing.
static bool fits(int parent, const char *name, int depth, int64_t *room) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return errno == ENOENT;
    }
    *room -= BYTES_PER_ENTRY + status.st_blocks * BYTES_PER_BLOCK;
    if (*room < 0 || depth > MAX_DEPTH || !S_ISDIR(status.st_mode)) {
        return *room >= 0 && depth <= MAX_DEPTH;
    }
    DIR *folder = open_folder(parent, name);
    if (!folder) {
        return errno == ENOENT;
    }
    bool all_fit = true;
    for (const char *inner; all_fit && (inner = next_name(folder));) {
        all_fit = fits(dirfd(folder), inner, depth + 1, room);
    }
    closedir(folder);
    return all_fit;
}

bool scratch_exceeds(const char *folder, size_t bytes) {
    int64_t room = (int64_t)bytes;
    return !fits(AT_FDCWD, folder, 0, &room);
}

// Folders nested too deep to hold open are moved up to `top`, for another pass.
typedef struct {
    int top;
    unsigned long moved;
} Removal;

static void remove_entries(DIR *folder, int depth, Removal *removal) {
    int parent = dirfd(folder);
    for (const char *name; (name = next_name(folder));) {
        if (unlinkat(parent, name, 0) == 0 || errno != EISDIR) {
            continue;
        }
        (void)fchmodat(parent, name, S_IRWXU, 0);
        DIR *inner = depth < MAX_DEPTH ? open_folder(parent, name) : NULL;
        if (inner) {
            remove_entries(inner, depth + 1, removal);
            closedir(inner);
            (void)unlinkat(parent, name, AT_REMOVEDIR);
        } else if (depth == MAX_DEPTH) {
            char higher[32];
            (void)snprintf(higher, sizeof higher, "deep-%lu", removal->moved);
            removal->moved += renameat(parent, name, removal->top, higher) == 0;
        }
    }
}

void scratch_empty(const char *folder) {
    DIR *top = open_folder(AT_FDCWD, folder);
    if (!top) {
        return;
    }
    Removal removal = {.top = dirfd(top)};
    unsigned long moved_before;
    do {
        moved_before = removal.moved;
        rewinddir(top);
        remove_entries(top, 0, &removal);
    } while (removal.moved > moved_before);
    closedir(top);
}

void scratch_remove(const char *folder) {
    scratch_empty(folder);
    (void)rmdir(folder);
}
