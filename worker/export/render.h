// Writes a record in one of the export formats.
#pragma once

#include "proto/export.h"
#include "worker/records/record.h"

// What goes into the export of one record.
typedef struct {
    const Record *record;
    Str code[RECORD_DEVICES][RECORD_PARTS]; // cleaned if asked; `data` is NULL for what is left out
    Str cpu_arguments;                      // the struct, which a task adds to the CPU's kernel
    Str warp_version;
    Str demands;     // of a rewrite
    bool has_id;     // even as a whole record or a chat
    ExportTask task; // TASK_UNSET for the whole record
    Device device;   // of the answer
} Selection;

// Both return the characters of source and code that they wrote.
size_t render_record(const Selection *selection, ExportFormat format, Buffer *out);
// `prompt_end` gets the place in `out` of the quote that closes the prompt.
size_t render_task(const Selection *selection, ExportFormat format, Buffer *spare, Buffer *out,
                   uint64_t *prompt_end);
