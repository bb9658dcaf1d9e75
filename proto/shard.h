// The job that generates one batch: its request, and its result.
//
// In between, the worker sends each split's file as data, on the channel of the split's number.
#pragma once

#include "proto/tally.h"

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
    MessageReader kernels; // of a harvest: a HarvestedKernel for each record follows the request
} ShardRequest;

typedef struct {
    Tally tally;
    uint64_t stored_hashes[SPLIT_COUNT]; // XXH3 of each compressed file
    uint64_t last_record_bytes;
} ShardResult;

void shard_request_encode(const ShardRequest *request, Buffer *message);
bool shard_request_decode(MessageReader *reader, ShardRequest *request);
void shard_result_encode(const ShardResult *result, Buffer *message);
bool shard_result_decode(MessageReader *reader, ShardResult *result);
