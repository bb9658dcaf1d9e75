#include "proto/validate.h"

const char *const MATCH_NAMES[MATCH_COUNT] = {"identical", "relocated", "cleaned", "unchecked",
                                              "different"};

void verdict_encode(const Verdict *verdict, Buffer *message) {
    message_put_bytes(message, verdict->kernel_name);
    message_put_number(message, verdict->has_index);
    message_put_number(message, verdict->index);
    message_put_number(message, verdict->fingerprint);
    message_put_number(message, verdict->match);
    message_put_number(message, verdict->has_stored_shape);
    message_put_number(message, verdict->stored_shape);
    message_put_number(message, verdict->split_key);
}

Verdict verdict_decode(MessageReader *reader) {
    Verdict verdict = {.kernel_name = message_take_bytes(reader)};
    verdict.has_index = message_take_at_most(reader, 1);
    verdict.index = message_take_number(reader);
    verdict.fingerprint = message_take_number(reader);
    verdict.match = (CodeMatch)message_take_at_most(reader, MATCH_COUNT - 1);
    verdict.has_stored_shape = message_take_at_most(reader, 1);
    verdict.stored_shape = message_take_number(reader);
    verdict.split_key = message_take_number(reader);
    return verdict;
}
