#include "proto/shard.h"

void shard_request_encode(const ShardRequest *request, Buffer *message) {
    settings_encode(&request->settings, message);
    message_put_number(message, request->level);
    message_put_number(message, request->first);
    message_put_number(message, request->least);
    message_put_number(message, request->most);
    message_put_number(message, request->enough_bytes);
}

bool shard_request_decode(MessageReader *reader, ShardRequest *request) {
    settings_decode(reader, &request->settings);
    request->level = (uint32_t)message_take_at_most(reader, SHARD_MAX_LEVEL);
    request->first = message_take_number(reader);
    request->least = message_take_number(reader);
    request->most = message_take_number(reader);
    request->enough_bytes = message_take_number(reader);
    request->kernels = *reader;
    bool is_whole =
        settings_are_of_harvest(&request->settings) ? !reader->failed : message_finished(reader);
    return is_whole && request->least <= request->most;
}

void shard_result_encode(const ShardResult *result, Buffer *message) {
    tally_encode(&result->tally, message);
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        message_put_number(message, result->stored_hashes[i]);
    }
    message_put_number(message, result->last_record_bytes);
}

bool shard_result_decode(MessageReader *reader, ShardResult *result) {
    tally_decode(reader, &result->tally);
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        result->stored_hashes[i] = message_take_number(reader);
    }
    result->last_record_bytes = message_take_number(reader);
    return message_finished(reader);
}
