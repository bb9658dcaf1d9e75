// The records and bytes of a batch, or of any number of batches, by split and by category.
#pragma once

#include "proto/settings.h"

typedef struct {
    uint64_t records;
    uint64_t text_bytes;
    uint64_t digest; // of the text: see common/digest.h
    uint64_t stored_bytes;
} SplitTally;

typedef struct {
    SplitTally splits[SPLIT_COUNT];
    uint64_t categories[SETTINGS_MAX_CATEGORIES]; // by position in the settings' mix
    uint64_t plain;                               // records whose plain_code is not empty
} Tally;

void tally_add(Tally *sum, const Tally *more);
SplitTally tally_total(const Tally *tally);

// Whether the splits and the categories both add up to `records`.
bool tally_is_of(const Tally *tally, uint64_t records);

void tally_encode(const Tally *tally, Buffer *message);
void tally_decode(MessageReader *reader, Tally *tally);
