// The scan job that rewrites records. Its options are an ExportSpec. Each record's row is followed
// by an ExportedRecord.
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

// What pairing the variants of a group takes, for the task `rewrite`. A set has a bit for each
// technique.
typedef struct {
    uint64_t group; // a hash, as is `launch`
    uint64_t launch;
    uint64_t technique;    // the set of the one that it is an answer for, if there is one
    uint64_t failed;       // the set of those whose check it fails
    uint64_t contradicted; // and of those that ban something in it
    Str quote; // its code as it ends a prompt, escaped for JSON; empty if it is left out
    uint64_t quote_length; // in characters
    uint64_t gap;          // where another's quote belongs in its own text
    uint64_t length;       // of its own prompt and answer without that, in characters
} ExportVariant;

typedef struct {
    Str text;              // empty if the record is left out
    bool is_ungradable;    // which is then why: it is a program, and the answer would be Python
    ExportVariant variant; // sent only for that task
} ExportedRecord;

// The device whose code answers a prompt. DEVICES_BOTH leaves that to each record.
Devices export_task_devices(ExportTask task, Devices chosen);
Devices export_answer_devices(const ExportSpec *spec);

// Whether `category` is in a list like that of an ExportSpec, in any letter case and taking `-` for
// `_`.
bool export_wants_category(Str categories, Str category);

void export_spec_encode(const ExportSpec *spec, Buffer *message);
ExportSpec export_spec_decode(MessageReader *reader);
void exported_record_encode(const ExportedRecord *record, ExportTask task, Buffer *message);
ExportedRecord exported_record_decode(ExportTask task, MessageReader *reader);
