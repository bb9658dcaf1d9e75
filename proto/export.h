// The scan job that rewrites records. Its options are an ExportSpec. Each record's row is followed
// by its new text, which is empty if a filter leaves the record out.
#pragma once

#include "proto/scan.h"
#include "proto/task.h"

#define EXPORT_JOB "export"

typedef enum { FORMAT_JSON, FORMAT_FLAT, FORMAT_JSONL, FORMAT_CHAT, FORMAT_UNSET } ExportFormat;

// In the order of the enum, and ended by NULL.
extern const char *const EXPORT_FORMAT_NAMES[];

typedef struct {
    ExportFormat format;
    ExportTask task;
    Devices devices; // with DEVICES_BOTH, CUDA is preferred where only one fits
    bool clean;
    bool ids; // where the format has none by itself
    bool unique_shapes;
    bool keep_unchecked; // records whose code farm cannot compare
    uint64_t max_length; // in characters; 0 for any
    Str categories;      // parted by commas; empty for all
} ExportSpec;

// The device whose code answers a prompt. DEVICES_BOTH leaves that to each record.
Devices export_task_devices(ExportTask task, Devices chosen);
Devices export_answer_devices(const ExportSpec *spec);

// Whether `category` is in a list like that of an ExportSpec, in any letter case and taking `-` for
// `_`.
bool export_wants_category(Str categories, Str category);

void export_spec_encode(const ExportSpec *spec, Buffer *message);
ExportSpec export_spec_decode(MessageReader *reader);
