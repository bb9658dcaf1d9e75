#include "worker/records/id.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

// With 64 bits, two records of the largest dataset would be likely to share an id.
RecordId record_id(const Record *record) {
    Str version = record_metadata_text(record, "warp_version");
    XXH128_hash_t hash = XXH3_128bits_withSeed(record->source.data, record->source.length,
                                               XXH3_64bits(version.data, version.length));
    RecordId id;
    snprintf(id.text, sizeof id.text, "r%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return id;
}
