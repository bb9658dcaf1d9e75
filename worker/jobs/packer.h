// Compresses text into one zstd frame with a checksum, and sends it on a job's channel as it goes.
#pragma once

#include "worker/jobs/job.h"

typedef struct Packer Packer;

typedef struct {
    uint32_t channel;
    uint32_t level;
    double share; // of the batch's text that is expected in this file, from 0 to 1
} PackerFile;

// What was sent.
typedef struct {
    uint64_t bytes;
    uint64_t hash; // XXH3
} Packed;

Packer *packer_create(void);
void packer_destroy(Packer *packer);

// Starts a file, and forgets any that was left unfinished.
bool packer_begin(Packer *packer, Job *job, PackerFile file, Error *error);

// Append the file's next text to this buffer, and then advance.
Buffer *packer_text(Packer *packer);
bool packer_advance(Packer *packer, Error *error);

bool packer_finish(Packer *packer, Packed *packed, Error *error);
