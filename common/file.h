// Reading and writing whole files.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "common/path.h"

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
