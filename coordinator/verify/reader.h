// The records of all files of an input in turn, read by this process instead of by workers.
#pragma once

#include "common/json_stream.h"
#include "coordinator/input/input.h"

// Set the first two members and zero the rest.
typedef struct {
    Input *input;
    JsonStream *stream;
    size_t files_opened;
    const InputFile *file; // that of `item`; NULL between files
    JsonItem item;
} Reader;

// False at the end. A file that cannot be read goes to the input's findings, and the next is tried.
bool reader_next(Reader *reader);
