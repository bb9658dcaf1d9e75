// File names as values, which need no freeing.
#pragma once

#include <limits.h>

// One byte longer than the system allows, so that a path that was cut to fit is refused as too long
// rather than naming some other file.
typedef struct {
    char text[PATH_MAX + 1];
} Path;

Path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
Path path_join(const char *directory, const char *name);
const char *path_base_name(const char *path);
Path path_without_last_slashes(const char *path);

// For a message: control characters and bytes that are not UTF-8 become '?'.
Path path_shown(const char *path);
