// The size and hash of a compressed file, by which its manifest knows it.
#pragma once

#include "common/digest.h"
#include "coordinator/dataset/manifest.h"

// A zeroed Fingerprint is that of no bytes.
typedef struct {
    uint64_t size;
    Hasher *hasher;
} Fingerprint;

void fingerprint_add(Fingerprint *fingerprint, Str bytes);
void fingerprint_free(Fingerprint *fingerprint);

// Whether these are the bytes of that split's file. The error reads on from the file's name.
bool fingerprint_matches(const Fingerprint *fingerprint, const Manifest *manifest, Split split,
                         Error *error);
