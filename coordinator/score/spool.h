// Texts kept in a temporary file that has no name, so that memory holds only their places.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

typedef struct {
    uint64_t offset : 40;
    uint64_t length : 24;
} Spooled;

// A zeroed Spool is closed.
typedef struct {
    const char *folder;
    int descriptor;
    uint64_t length;
} Spool;

bool spool_open(Spool *spool, const char *folder, Error *error);
void spool_close(Spool *spool);

// `text` is shorter than 16 MiB.
bool spool_put(Spool *spool, Str text, Spooled *place, Error *error);

// Appends the text to `out`.
bool spool_get(const Spool *spool, Spooled place, Buffer *out, Error *error);
