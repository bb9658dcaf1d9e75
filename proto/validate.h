// The scan job that checks records. It has no options of its own.
#pragma once

#include "proto/scan.h"

#define VALIDATE_JOB "validate"

// How a record's code compares with the compiler's, from best to worst.
typedef enum {
    MATCH_IDENTICAL,
    MATCH_RELOCATED, // but for its place in a larger file
    MATCH_CLEANED,   // but for what `export --clean` drops
    MATCH_UNCHECKED, // farm does not compile this source or this Warp version
    MATCH_DIFFERENT,
    MATCH_COUNT,
} CodeMatch;

extern const char *const MATCH_NAMES[MATCH_COUNT];

// Follows each record's row.
typedef struct {
    Str kernel_name; // printable and short
    bool has_index;
    uint64_t index;
    uint64_t fingerprint; // equal for exact duplicates
    CodeMatch match;
    bool has_stored_shape;
    uint64_t stored_shape; // an earlier generator's is not the row's
    uint64_t split_key;    // that shape, unless the dataset is split by something else
} Verdict;

void verdict_encode(const Verdict *verdict, Buffer *message);
Verdict verdict_decode(MessageReader *reader);
