#include "proto/verify.h"

void verify_request_encode(const VerifyRequest *request, Buffer *message) {
    message_put_bytes(message, request->warp_version);
    message_put_bytes(message, request->folder);
    message_put_bytes(message, request->python);
    message_put_bytes(message, request->import_path);
    message_put_bytes(message, request->headers);
    message_put_bytes(message, request->readable);
    message_put_number(message, request->timeout_seconds);
    message_put_number(message, request->compile);
    message_put_number(message, request->run);
    message_put_number(message, request->gpu);
    message_put_number(message, request->unconfined);
}

VerifyRequest verify_request_decode(MessageReader *reader) {
    VerifyRequest request;
    request.warp_version = message_take_bytes(reader);
    request.folder = message_take_bytes(reader);
    request.python = message_take_bytes(reader);
    request.import_path = message_take_bytes(reader);
    request.headers = message_take_bytes(reader);
    request.readable = message_take_bytes(reader);
    request.timeout_seconds = (uint32_t)message_take_at_most(reader, UINT32_MAX);
    request.compile = message_take_at_most(reader, 1);
    request.run = message_take_at_most(reader, 1);
    request.gpu = message_take_at_most(reader, 1);
    request.unconfined = message_take_at_most(reader, 1);
    return request;
}

void verify_item_encode(const VerifyItem *item, Buffer *message) {
    message_put_number(message, item->number);
    message_put_bytes(message, item->place);
    message_put_bytes(message, item->text);
}

VerifyItem verify_item_decode(MessageReader *reader) {
    VerifyItem item;
    item.number = message_take_number(reader);
    item.place = message_take_bytes(reader);
    item.text = message_take_bytes(reader);
    return item;
}

void verify_standing_encode(const VerifyStanding *standing, Buffer *message) {
    message_put_bytes(message, standing->obstacle);
    message_put_bytes(message, standing->gpu_name);
    message_put_bytes(message, standing->gpu_trouble);
}

VerifyStanding verify_standing_decode(MessageReader *reader) {
    VerifyStanding standing;
    standing.obstacle = message_take_bytes(reader);
    standing.gpu_name = message_take_bytes(reader);
    standing.gpu_trouble = message_take_bytes(reader);
    return standing;
}

void verify_outcome_encode(const VerifyOutcome *outcome, Buffer *message) {
    message_put_number(message, outcome->number);
    message_put_number(message, outcome->check);
    message_put_number(message, outcome->state);
    message_put_bytes(message, outcome->message);
}

VerifyOutcome verify_outcome_decode(MessageReader *reader) {
    VerifyOutcome outcome;
    outcome.number = message_take_number(reader);
    outcome.check = (VerifyCheck)message_take_at_most(reader, VERIFY_CHECK_COUNT - 1);
    outcome.state = (VerifyState)message_take_at_most(reader, VERIFY_STATE_COUNT - 1);
    outcome.message = message_take_bytes(reader);
    return outcome;
}
