#include "proto/shard.h"

static void split_tally_add(SplitTally *sum, const SplitTally *more) {
    sum->records += more->records;
    sum->text_bytes += more->text_bytes;
    sum->digest += more->digest;
    sum->stored_bytes += more->stored_bytes;
}

void tally_add(Tally *sum, const Tally *more) {
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        split_tally_add(&sum->splits[i], &more->splits[i]);
    }
    for (size_t i = 0; i < SETTINGS_MAX_CATEGORIES; i++) {
        sum->categories[i] += more->categories[i];
    }
}

SplitTally tally_total(const Tally *tally) {
    SplitTally total = {0};
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        split_tally_add(&total, &tally->splits[i]);
    }
    return total;
}

bool tally_is_of(const Tally *tally, uint64_t records) {
    uint64_t in_categories = 0;
    for (size_t i = 0; i < SETTINGS_MAX_CATEGORIES; i++) {
        in_categories += tally->categories[i];
    }
    return in_categories == records && tally_total(tally).records == records;
}

void tally_encode(const Tally *tally, Buffer *message) {
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        message_put_number(message, tally->splits[i].records);
        message_put_number(message, tally->splits[i].text_bytes);
        message_put_number(message, tally->splits[i].digest);
        message_put_number(message, tally->splits[i].stored_bytes);
    }
    for (size_t i = 0; i < SETTINGS_MAX_CATEGORIES; i++) {
        message_put_number(message, tally->categories[i]);
    }
}

static void tally_decode(MessageReader *reader, Tally *tally) {
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        tally->splits[i].records = message_take_at_most(reader, UINT32_MAX);
        tally->splits[i].text_bytes = message_take_number(reader);
        tally->splits[i].digest = message_take_number(reader);
        tally->splits[i].stored_bytes = message_take_number(reader);
    }
    for (size_t i = 0; i < SETTINGS_MAX_CATEGORIES; i++) {
        tally->categories[i] = message_take_at_most(reader, UINT32_MAX);
    }
}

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
    return message_finished(reader) && request->least <= request->most;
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
