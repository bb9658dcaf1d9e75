// Feeds a file to all that reads users' records, and holds what is accepted to cJSON's reading.
#include "common/file.h"
#include "common/json_stream.h"
#include "worker/export/render.h"
#include "worker/records/clean.h"

#include <cJSON.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Compressed input may hold any number.
enum { MAX_ITEMS = 64 };

// cJSON gives up on longer numbers.
enum { MAX_NUMBER_BYTES = 63 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static bool is_beyond_cjson(Str json) {
    size_t run = 0;
    for (size_t i = 0; i < json.length && run < MAX_NUMBER_BYTES; i++) {
        run = strchr("0123456789+-.eE", json.data[i]) ? run + 1 : 0;
    }
    return run == MAX_NUMBER_BYTES || str_contains(json, STR("\\u0000"));
}

static void compare_with_cjson(const Record *record, Str json) {
    cJSON *tree = cJSON_ParseWithLength(json.data, json.length);
    require(tree != NULL && (size_t)cJSON_GetArraySize(tree) == record->members.count);
    const RecordMember *member = record->members.items;
    for (const cJSON *item = tree->child; item; item = item->next, member++) {
        require(str_is(member->key, item->string));
        require(cJSON_IsString(item) ? str_is(member->text, item->valuestring)
                                     : !member->text.data);
    }
    cJSON_Delete(tree);
}

static void export_and_read_back(const Record *record) {
    Selection selection = {
        .record = record, .task = TASK_UNSET, .device = record_main_device(record)};
    const Str *code = record->code[selection.device];
    Buffer cleaned = {0};
    clean_append(&cleaned, code[CODE_FORWARD],
                 (CleanContext){code[CODE_SUPPORT], code[CODE_FORWARD]});
    require(cleaned.length <= code[CODE_FORWARD].length);
    selection.code[selection.device][CODE_FORWARD] = buffer_text(&cleaned);
    Buffer line = {0};
    render_record(&selection, FORMAT_JSONL, &line);
    Record again = {0};
    size_t lines;
    Error error;
    RecordStatus status = record_read(&again, buffer_text(&line), &lines, &error);
    // Metadata is added where there was none, which may be one key too many.
    require(status == RECORD_READ ? str_equal(again.source, record->source)
                                  : record->members.count == RECORD_MAX_KEYS);
    record_free(&again);
    buffer_free(&line);
    buffer_free(&cleaned);
}

static void read_record(Str json) {
    Record record = {0};
    size_t lines;
    Error error;
    if (record_read(&record, json, &lines, &error) == RECORD_READ) {
        export_and_read_back(&record);
        if (!is_beyond_cjson(json)) {
            compare_with_cjson(&record, json);
        }
    }
    record_free(&record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str bytes = {(const char *)data, size};
    // Here the text ends where its memory does, so that reading past it is caught.
    read_record(bytes);

    int file = memfd_create("records", 0);
    require(file >= 0 && file_write_all(file, bytes));
    JsonStream *stream = json_stream_create();
    Error error;
    if (json_stream_open(stream, path_format("/proc/self/fd/%d", file).text, &error)) {
        JsonItem item;
        for (int n = 0;
             n < MAX_ITEMS && json_stream_next(stream, &item, &error) == JSON_STREAM_ITEM; n++) {
            read_record(item.text);
        }
    }
    json_stream_destroy(stream);
    close(file);
    return 0;
}
