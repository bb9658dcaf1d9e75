#include "common/digest.h"

#include "common/memory.h"

#include <xxhash.h>

uint64_t digest_line(Str line_with_newline) {
    return XXH3_64bits(line_with_newline.data, line_with_newline.length);
}

Hasher *hasher_create(void) {
    Hasher *hasher = memory_require(XXH3_createState());
    XXH3_64bits_reset(hasher);
    return hasher;
}

void hasher_destroy(Hasher *hasher) {
    XXH3_freeState(hasher);
}

void hasher_add(Hasher *hasher, Str bytes) {
    XXH3_64bits_update(hasher, bytes.data, bytes.length);
}

uint64_t hasher_result(const Hasher *hasher) {
    return XXH3_64bits_digest(hasher);
}
