// Cuts a file into the texts of its JSON objects, in bounded memory and without parsing them.
//
// The file may be compressed. It holds JSON Lines, objects spread over several lines, or one array
// of objects. A byte order mark, CRLF, blank lines and a missing last newline are all accepted.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

enum { JSON_STREAM_MAX_ITEM_BYTES = 8 << 20 };

typedef struct {
    Str text;      // valid until the next call
    uint64_t line; // where it starts, from 1
} JsonItem;

typedef enum {
    JSON_STREAM_ITEM,
    JSON_STREAM_END,
    JSON_STREAM_FAILED, // the rest of the file cannot be read; the item's `line` says from where
} JsonStreamStatus;

// What has been read of the file so far.
typedef struct {
    uint64_t items;
    uint64_t text_bytes;
    uint64_t digest; // of the items, as lines: see common/digest.h
    bool is_plain_zstd;
} JsonStreamTotals;

typedef struct JsonStream JsonStream;

// One stream serves any number of files in turn.
JsonStream *json_stream_create(void);
void json_stream_destroy(JsonStream *stream);

// The path "-" is standard input. Errors give the cause without the path.
bool json_stream_open(JsonStream *stream, const char *path, Error *error);
JsonStreamStatus json_stream_next(JsonStream *stream, JsonItem *item, Error *error);
JsonStreamTotals json_stream_totals(const JsonStream *stream);
