#include "coordinator/dataset/fingerprint.h"

#include "common/human.h"

#include <stdlib.h>

void fingerprint_add(Fingerprint *fingerprint, Str bytes) {
    if (!fingerprint->hash) {
        fingerprint->hash = XXH3_createState();
        if (XXH3_64bits_reset(fingerprint->hash) != XXH_OK) {
            abort();
        }
    }
    XXH3_64bits_update(fingerprint->hash, bytes.data, bytes.length);
    fingerprint->size += bytes.length;
}

void fingerprint_free(Fingerprint *fingerprint) {
    XXH3_freeState(fingerprint->hash);
    *fingerprint = (Fingerprint){0};
}

bool fingerprint_matches(const Fingerprint *fingerprint, const Manifest *manifest, Split split,
                         Error *error) {
    uint64_t size = manifest->tally.splits[split].stored_bytes;
    if (fingerprint->size != size) {
        return error_set(error, "is %s: it has %s bytes, and should have %s",
                         fingerprint->size < size ? "cut short" : "too long",
                         human_count(fingerprint->size).text, human_count(size).text);
    }
    return size == 0 || XXH3_64bits_digest(fingerprint->hash) == manifest->stored_hashes[split] ||
           error_set(error, "is altered: its checksum does not match");
}
