#include "proto/tally.h"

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
    sum->plain += more->plain;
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
    message_put_number(message, tally->plain);
}

void tally_decode(MessageReader *reader, Tally *tally) {
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        tally->splits[i].records = message_take_at_most(reader, UINT32_MAX);
        tally->splits[i].text_bytes = message_take_number(reader);
        tally->splits[i].digest = message_take_number(reader);
        tally->splits[i].stored_bytes = message_take_number(reader);
    }
    for (size_t i = 0; i < SETTINGS_MAX_CATEGORIES; i++) {
        tally->categories[i] = message_take_at_most(reader, UINT32_MAX);
    }
    tally->plain = message_take_at_most(reader, UINT32_MAX);
}
