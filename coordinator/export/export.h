// Writes the records of an input, as the workers rewrite them, to a file or a folder.
#pragma once

#include "common/number_map.h"
#include "coordinator/input/dealer.h"
#include "proto/export.h"

#define EXPORT_WHY_NO_PROGRAMS                                                                     \
    "an answer in Python for a program cannot be graded, since farm runs only its kernels"

typedef struct {
    uint64_t read;
    uint64_t excluded;
    uint64_t programs; // left out, since the task's answer is Python
    uint64_t unpaired; // variants that are the answer to no rewrite
    uint64_t written;
    uint64_t bytes;                     // before compression
    uint64_t splits[SPLIT_UNKNOWN + 1]; // of the records written
    bool includes_header;               // some plain CUDA needs farm_math.cuh
} ExportCounts;

static inline bool export_makes_folder(ExportFormat format) {
    return format == FORMAT_JSON || format == FORMAT_FLAT;
}

// Returns an exit status, as dealer_run does. Any problem of the input fails it, and leaves no
// output. Records with a shape in `excluded` are left out.
int export_run(Input *input, const ExportSpec *spec, const NumberMap *excluded, const char *output,
               PoolOptions options, ExportCounts *counts, Error *error);

// Writes the header beside an exported file, unless one is there. Else it says where to get it.
void export_offer_header(const char *output);
