// Reads a file piece by piece, decompressing it if its first bytes say zstd or gzip.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

typedef struct ByteStream ByteStream;

// One stream serves any number of files in turn, and keeps its buffers between them.
ByteStream *byte_stream_create(void);
void byte_stream_destroy(ByteStream *stream);

// The path "-" is standard input. Errors give the cause without the path.
bool byte_stream_open(ByteStream *stream, const char *path, Error *error);

// Appends the next piece; nothing only at the end. Compressed data that is cut short, or that fails
// its checksum, is an error.
bool byte_stream_read(ByteStream *stream, Buffer *out, Error *error);

// Whether any loader can unpack it: it starts with a frame of data, whose window is not a long one.
bool byte_stream_is_plain_zstd(const ByteStream *stream);
