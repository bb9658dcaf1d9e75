// The job that generates one batch: its request, and its result.
//
// In between, the worker sends each split's file as data, on the channel of the split's number.
#pragma once

#include "proto/settings.h"

#define SHARD_JOB "generate"

enum { SHARD_MAX_LEVEL = 19 };

// Past `least` records, the shard ends as soon as its text has `enough_bytes`, or at `most`.
typedef struct {
    Settings settings;
    uint32_t level;
    uint64_t first;
    uint64_t least;
    uint64_t most;
    uint64_t enough_bytes;
} ShardRequest;

typedef struct {
    uint64_t records;
    uint64_t text_bytes;
    uint64_t digest; // of the text: see common/digest.h
    uint64_t stored_bytes;
} SplitTally;

// What a batch holds, or any number of batches.
typedef struct {
    SplitTally splits[SPLIT_COUNT];
    uint64_t categories[SETTINGS_MAX_CATEGORIES]; // by position in the settings' mix
} Tally;

typedef struct {
    Tally tally;
    uint64_t stored_hashes[SPLIT_COUNT]; // XXH3 of each compressed file
    uint64_t last_record_bytes;
} ShardResult;

void tally_add(Tally *sum, const Tally *more);
SplitTally tally_total(const Tally *tally);

// Whether the splits and the categories both add up to `records`.
bool tally_is_of(const Tally *tally, uint64_t records);

void tally_encode(const Tally *tally, Buffer *message);
void shard_request_encode(const ShardRequest *request, Buffer *message);
bool shard_request_decode(MessageReader *reader, ShardRequest *request);
void shard_result_encode(const ShardResult *result, Buffer *message);
bool shard_result_decode(MessageReader *reader, ShardResult *result);
