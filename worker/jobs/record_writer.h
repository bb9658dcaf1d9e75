// Compiles a kernel's source, and writes the pair as one line of JSON.
#pragma once

#include "common/error.h"
#include "compiler/compiler.h"
#include "proto/settings.h"

// What a record says of its kernel, beside what follows from the source and the settings.
typedef struct {
    uint64_t index;
    Str name;
    const char *category;
    Str description;
    Str place; // of a harvested kernel
    // Of a generated one:
    Str algorithm;
    Str specification;
    Str launch;
    bool needs_launch;
    // Of a variant:
    const char *group;
    Str technique;
} RecordLabels;

typedef struct {
    Settings settings;
    Compiler *compiler;
    Buffer module;  // the Python file that the compiler sees
    uint64_t shape; // of the source that was last compiled
    bool has_plain; // the record that was last written has plain CUDA
} RecordWriter;

// Fails if the settings name a Warp release that this program does not have.
bool record_writer_open(RecordWriter *writer, const Settings *settings, Error *error);
void record_writer_close(RecordWriter *writer);

bool record_writer_compile(RecordWriter *writer, Str source, Diagnostic *diagnostic);

// Appends the record that was last compiled, and returns that line, with its newline.
Str record_writer_write(RecordWriter *writer, const RecordLabels *labels, Buffer *out);
