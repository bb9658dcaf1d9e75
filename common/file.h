// Reading and writing files, pipes and terminals.
//
// On failure errno holds the cause. Once farm is asked to stop, reading fails with EINTR, and so
// does a write that would wait.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "common/path.h"

#include <sys/types.h>

// Like read(2), also where the descriptor does not block.
ssize_t file_read_some(int descriptor, char *space, size_t size);

// Appends all that is left to read, and refuses more than `limit` bytes with EFBIG. `name` is for
// messages.
bool file_read_descriptor(int descriptor, const char *name, size_t limit, Buffer *out,
                          Error *error);

// For a path that the user gave, which may be a pipe.
bool file_read(const char *path, size_t limit, Buffer *out, Error *error);

// A file that farm comes across in a folder must be a regular one: a pipe or a device could hold it
// up for ever. Those fail with ESPIPE.
bool file_check_regular(const char *path, Error *error);
bool file_read_regular(const char *path, size_t limit, Buffer *out, Error *error);

// Hands a regular file of any size to `take`, piece by piece.
bool file_read_pieces(const char *path, bool (*take)(void *context, Str piece, Error *error),
                      void *context, Error *error);

// Fails, with ENOENT, if the path is a symbolic link that leads nowhere. The system reports such a
// link as missing to some calls and as existing to others.
bool file_check_link(const char *path, Error *error);

// Says why the path could not be read, going by errno. Returns false.
bool file_cannot_read(const char *path, Error *error);

// Carries on after short writes.
bool file_write_all(int descriptor, Str bytes);
