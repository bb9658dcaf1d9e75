// Compresses text into one zstd frame with a checksum, and sends it on a job's channel as it goes.
#pragma once

#include "worker/jobs/job.h"

typedef struct Packer Packer;

// What was sent.
typedef struct {
    uint64_t bytes;
    uint64_t hash; // XXH3
} Packed;

Packer *packer_create(void);
void packer_destroy(Packer *packer);

// Starts a file, and forgets any that was left unfinished.
bool packer_begin(Packer *packer, Job *job, uint32_t channel, uint32_t level, Error *error);

// Append the file's next text to this buffer, and then say how far the file has come, from 0 to 1.
Buffer *packer_text(Packer *packer);
bool packer_advance(Packer *packer, double share_done, Error *error);

bool packer_finish(Packer *packer, Packed *packed, Error *error);
