#include "proto/scan.h"

const char *const PROBLEM_NAMES[PROBLEM_COUNT] = {
    [PROBLEM_NONE] = "none",
    [PROBLEM_UNREADABLE] = "unreadable",
    [PROBLEM_CHECKSUM] = "checksum",
    [PROBLEM_MANIFEST] = "manifest",
    [PROBLEM_GAP] = "gap",
    [PROBLEM_JSON] = "json",
    [PROBLEM_FIELD] = "field",
    [PROBLEM_PATTERN] = "pattern",
    [PROBLEM_SOURCE] = "source",
    [PROBLEM_CODE] = "code",
    [PROBLEM_UNCHECKED] = "unchecked",
    [PROBLEM_DUPLICATE] = "duplicate",
    [PROBLEM_LEAK] = "leak",
};

void scan_request_encode(const ScanRequest *request, Buffer *message) {
    message_put_number(message, request->is_dataset);
    settings_encode(&request->settings, message);
    message_put_bytes(message, request->path);
}

ScanRequest scan_request_decode(MessageReader *reader) {
    ScanRequest request = {.is_dataset = message_take_at_most(reader, 1)};
    settings_decode(reader, &request.settings);
    request.path = message_take_bytes(reader);
    return request;
}

static void place_encode(ScanPlace place, Buffer *message) {
    message_put_number(message, place.file);
    message_put_number(message, place.line);
}

static ScanPlace place_decode(MessageReader *reader) {
    uint64_t file = message_take_number(reader);
    return (ScanPlace){file, message_take_number(reader)};
}

void scan_item_encode(const ScanItem *item, Buffer *message) {
    place_encode(item->place, message);
    message_put_bytes(message, item->text);
}

ScanItem scan_item_decode(MessageReader *reader) {
    ScanPlace place = place_decode(reader);
    return (ScanItem){place, message_take_bytes(reader)};
}

void scan_row_encode(const ScanRow *row, Buffer *message) {
    place_encode(row->place, message);
    message_put_number(message, row->is_record);
    message_put_number(message, row->problem);
    message_put_bytes(message, row->message);
    message_put_bytes(message, row->category);
    message_put_number(message, row->has_shape);
    message_put_number(message, row->shape);
}

ScanRow scan_row_decode(MessageReader *reader) {
    ScanRow row = {.place = place_decode(reader)};
    row.is_record = message_take_at_most(reader, 1);
    row.problem = (Problem)message_take_at_most(reader, PROBLEM_COUNT - 1);
    row.message = message_take_bytes(reader);
    row.category = message_take_bytes(reader);
    row.has_shape = message_take_at_most(reader, 1);
    row.shape = message_take_number(reader);
    return row;
}

void scan_ending_encode(const ScanEnding *ending, Buffer *message) {
    message_put_number(message, ending->totals.items);
    message_put_number(message, ending->totals.text_bytes);
    message_put_number(message, ending->totals.digest);
    message_put_number(message, ending->totals.is_plain_zstd);
    message_put_number(message, ending->failed);
    message_put_number(message, ending->failed_line);
    message_put_bytes(message, str_from(ending->error.message));
}

void scan_ending_decode(MessageReader *reader, ScanEnding *ending) {
    ending->totals.items = message_take_number(reader);
    ending->totals.text_bytes = message_take_number(reader);
    ending->totals.digest = message_take_number(reader);
    ending->totals.is_plain_zstd = message_take_at_most(reader, 1);
    ending->failed = message_take_at_most(reader, 1);
    ending->failed_line = message_take_number(reader);
    message_take_cstring(reader, ending->error.message, sizeof ending->error.message);
}

bool scan_file_open(JsonStream *stream, const char *path, ScanEnding *ending) {
    *ending = (ScanEnding){0};
    ending->failed = !json_stream_open(stream, path, &ending->error);
    return !ending->failed;
}

bool scan_file_next(JsonStream *stream, JsonItem *item, ScanEnding *ending) {
    JsonStreamStatus status = json_stream_next(stream, item, &ending->error);
    ending->totals = json_stream_totals(stream);
    ending->failed = status == JSON_STREAM_FAILED;
    ending->failed_line = ending->failed ? item->line : 0;
    return status == JSON_STREAM_ITEM;
}
