#include "coordinator/dataset/fingerprint.h"

#include "common/human.h"

void fingerprint_add(Fingerprint *fingerprint, Str bytes) {
    if (!fingerprint->hasher) {
        fingerprint->hasher = hasher_create();
    }
    hasher_add(fingerprint->hasher, bytes);
    fingerprint->size += bytes.length;
}

void fingerprint_free(Fingerprint *fingerprint) {
    hasher_destroy(fingerprint->hasher);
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
    return size == 0 || hasher_result(fingerprint->hasher) == manifest->stored_hashes[split] ||
           error_set(error, "is altered: its checksum does not match");
}
