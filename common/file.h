// Paths, and reading files.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

#include <limits.h>

// One byte longer than the system allows, so that a path that was cut to fit is refused as too long
// rather than naming some other file.
typedef struct {
    char text[PATH_MAX + 1];
} Path;

Path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
Path path_join(const char *directory, const char *name);
const char *path_base_name(const char *path);

// Appends all that is left to read, and refuses more than `limit` bytes. `name` is for messages.
bool file_read_descriptor(int descriptor, const char *name, size_t limit, Buffer *out,
                          Error *error);

// On failure errno still holds the cause; past the limit it is EFBIG.
bool file_read(const char *path, size_t limit, Buffer *out, Error *error);

// Hands a file of any size to `take`, piece by piece. If reading fails, errno holds the cause.
bool file_read_pieces(const char *path, bool (*take)(void *context, Str piece, Error *error),
                      void *context, Error *error);

// Carries on after short writes. On failure errno holds the cause.
bool file_write_all(int descriptor, Str bytes);
