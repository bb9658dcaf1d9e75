// A batch that is being written. It grows in a hidden folder, and appears only when it is whole.
#pragma once

#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/fingerprint.h"

// Set the first two members and zero the rest. Nothing is on disk until the first append.
typedef struct {
    const char *directory;
    uint32_t batch;
    bool has_folder;
    DurableFile files[SPLIT_COUNT];
    Fingerprint fingerprints[SPLIT_COUNT];
} Staging;

bool staging_append(Staging *staging, Split split, Str bytes, Error *error);

// Whether the files hold just what the manifest says.
bool staging_matches(const Staging *staging, const Manifest *manifest, Error *error);

// Puts the batch in its place, over any older one. It waits for the disk: keep it off the loop.
bool staging_commit(Staging *staging, const Manifest *manifest, Error *error);

// Deletes whatever was not committed. The staging can then start again.
void staging_clear(Staging *staging);
