// One output file, which appears whole or not at all, and never replaces another.
//
// A name that ends in .zst is compressed. "-", a pipe or a device is written to directly.
#pragma once

#include "common/buffer.h"
#include "coordinator/dataset/durable.h"

#include <zstd.h>

// A zeroed FileSink is closed.
typedef struct {
    const char *path;
    DurableFile file;
    bool is_direct;
    int direct_descriptor;
    bool reader_left; // the other end of the pipe was closed
    ZSTD_CCtx *zstd;  // NULL for plain text
    Buffer waiting;
} FileSink;

// Makes missing parent folders. Close the sink even after a failure.
bool file_sink_open(FileSink *sink, const char *path, Error *error);
bool file_sink_write(FileSink *sink, Str bytes, Error *error);
bool file_sink_commit(FileSink *sink, Error *error);

// Deletes the file unless it was committed.
void file_sink_close(FileSink *sink);
