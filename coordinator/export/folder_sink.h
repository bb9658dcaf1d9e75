// A folder with a numbered JSON file for each record, in the layout of FORMAT_JSON or FORMAT_FLAT.
//
// It is filled under a name that marks it as unfinished. A new folder is then renamed. An empty one
// that exists may be a mount point or someone's working directory, so the files are moved into it.
#pragma once

#include "common/file.h"
#include "proto/export.h"

// A zeroed FolderSink is closed.
typedef struct {
    ExportFormat format;
    Path path;
    Path filling; // where the files go; "" once there is nothing to undo
    bool fills_inside;
    uint64_t count;
} FolderSink;

// Refuses a folder that holds anything. Close the sink even after a failure.
bool folder_sink_open(FolderSink *sink, const char *path, ExportFormat format, Error *error);
bool folder_sink_write(FolderSink *sink, Str record, Error *error);
bool folder_sink_commit(FolderSink *sink, Error *error);

// Deletes what was written, unless it was committed.
void folder_sink_close(FolderSink *sink);
