#include "worker/records/record.h"

#include "common/json_cursor.h"
#include "common/memory.h"
#include "common/text.h"

enum { MAX_NUMBER_DIGITS = 18, MAX_QUOTED_KEY_BYTES = 60 };

const char *const RECORD_CODE_KEYS[RECORD_DEVICES][RECORD_PARTS] = {
    [DEVICE_CUDA] = {"cuda_support", "cuda_forward", "cuda_backward"},
    [DEVICE_CPU] = {"cpp_support", "cpp_forward", "cpp_backward"},
};

const RecordMember *record_find(const RecordMembers *members, const char *key) {
    Str wanted = str_from(key);
    for (size_t i = 0; i < members->count; i++) {
        if (str_equal(members->items[i].key, wanted)) {
            return &members->items[i];
        }
    }
    return NULL;
}

Str record_metadata_text(const Record *record, const char *key) {
    const RecordMember *member = record_find(&record->metadata, key);
    return member ? member->text : (Str){0};
}

bool record_metadata_number(const Record *record, const char *key, uint64_t *number) {
    const RecordMember *member = record_find(&record->metadata, key);
    if (!member || member->json.length > MAX_NUMBER_DIGITS) {
        return false;
    }
    *number = 0;
    for (size_t i = 0; i < member->json.length; i++) {
        char digit = member->json.data[i];
        if (digit < '0' || digit > '9') {
            return false;
        }
        *number = *number * 10 + (uint64_t)(digit - '0');
    }
    return true;
}

static bool add_member(RecordMembers *members, RecordMember member, Error *error) {
    for (size_t i = 0; i < members->count; i++) {
        if (str_equal(members->items[i].key, member.key)) {
            Str key = text_prefix(member.key, MAX_QUOTED_KEY_BYTES);
            return error_set(error, "the key \"%.*s\" appears twice", STR_ARGS(key));
        }
    }
    if (members->count == RECORD_MAX_KEYS) {
        return error_set(error, "an object has more than %d keys", RECORD_MAX_KEYS);
    }
    members->items[members->count++] = member;
    return true;
}

// With `metadata`, the members of an object of that name go there. A fault of syntax is left in the
// cursor.
static bool read_object(JsonCursor *cursor, RecordMembers *members, RecordMembers *metadata,
                        Error *error) {
    Str key;
    for (size_t n = 0; json_cursor_member(cursor, n, &key); n++) {
        RecordMember member = {.key = key};
        char first = json_cursor_peek(cursor);
        const char *start = cursor->next;
        if (first == '"') {
            json_cursor_string(cursor, &member.text);
        } else if (first != '{' || !metadata || !str_is(key, "metadata")) {
            json_cursor_value(cursor, &member.json);
        } else if (!read_object(cursor, metadata, NULL, error)) {
            return false;
        }
        member.json = str_between(start, cursor->next);
        if (!add_member(members, member, error)) {
            return false;
        }
    }
    return true;
}

// A null stands for a missing key, as tables write it.
static bool take_text(const Record *record, const char *key, Str *text, Error *error) {
    const RecordMember *member = record_find(&record->members, key);
    *text = member ? member->text : (Str){0};
    return !member || text->data || str_is(member->json, "null") ||
           error_set(error, "%s is not a string%s", key,
                     strchr("[{", member->json.data[0]) ? "; save a table by rows, not by columns"
                                                        : "");
}

// Metadata as tables keep it

static bool is_null(const RecordMember *member) {
    return str_is(member->json, "null");
}

static bool read_metadata_string(Record *record, Str text, Error *error) {
    JsonCursor cursor = json_cursor_start(text, &record->metadata_strings);
    return read_object(&cursor, &record->metadata, NULL, error) &&
           (json_cursor_finish(&cursor) ||
            error_set(error, "metadata is a string, and holds no JSON object: %s", cursor.problem));
}

// The key in the metadata that a top-level key stands for, or nothing. Beside metadata, a key such
// as `index` is the user's own, but a Warp version is never ignored.
static Str flattened_key(Str key, bool has_metadata) {
    static const Str PREFIXES[] = {STR_INIT("metadata."), STR_INIT("metadata_")};
    static const char *const KEYS[] = {"kernel_name", "category",      "description", "device",
                                       "seed",        "index",         "shape",       "launch",
                                       "algorithm",   "specification", "contract"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        if (str_starts_with(key, PREFIXES[i]) && !has_metadata) {
            return (Str){key.data + PREFIXES[i].length, key.length - PREFIXES[i].length};
        }
    }
    bool is_known = str_is(key, "warp_version");
    for (size_t i = 0; i < COUNT_OF(KEYS) && !has_metadata; i++) {
        is_known = is_known || str_is(key, KEYS[i]);
    }
    return is_known ? key : (Str){0};
}

static bool take_flattened(Record *record, bool has_metadata, Error *error) {
    for (size_t i = 0; i < record->members.count; i++) {
        RecordMember *member = &record->members.items[i];
        RecordMember moved = *member;
        moved.key = flattened_key(member->key, has_metadata);
        member->is_metadata = moved.key.length > 0 && !is_null(member);
        bool is_repeat = str_is(moved.key, "warp_version") && member->text.data &&
                         str_equal(member->text, record_metadata_text(record, "warp_version"));
        if (member->is_metadata && !is_repeat && !add_member(&record->metadata, moved, error)) {
            return error_set(error, "%s, in the metadata and beside it", error->message);
        }
    }
    return true;
}

static bool take_metadata(Record *record, Error *error) {
    const RecordMember *metadata = record_find(&record->members, "metadata");
    if (metadata && metadata->text.length > 0) {
        if (!read_metadata_string(record, metadata->text, error)) {
            return false;
        }
    } else if (metadata && !metadata->text.data && !is_null(metadata) &&
               !str_starts_with(metadata->json, STR("{"))) {
        return error_set(error, "metadata is not an object");
    }
    if (!take_flattened(record, record->metadata.count > 0, error)) {
        return false;
    }
    const RecordMember *version = record_find(&record->metadata, "warp_version");
    return !version || version->text.data || is_null(version) ||
           error_set(error, "metadata.warp_version is not a string");
}

// The source and the code

static bool explain_missing_source(const Record *record, Error *error) {
    for (size_t i = 0; i < record->members.count; i++) {
        const RecordMember *member = &record->members.items[i];
        if (!member->text.data && str_contains(member->json, STR("\"python_source\""))) {
            return error_set(error,
                             "the records are wrapped in \"%.*s\"; unwrap them with: jq -c '.. | "
                             "objects | select(has(\"python_source\"))'",
                             STR_ARGS(text_prefix(member->key, MAX_QUOTED_KEY_BYTES)));
        }
    }
    return error_set(error, "python_source is missing");
}

static void move_misplaced_cuda(Record *record) {
    Str forward = record->code[DEVICE_CPU][CODE_FORWARD];
    if (record_has(record, DEVICE_CUDA, CODE_FORWARD) ||
        str_contains(forward, STR("_cpu_kernel_forward("))) {
        return;
    }
    if (str_contains(forward, STR("_cuda_kernel_forward(")) ||
        str_is(record_metadata_text(record, "device"), "cuda")) {
        for (int part = 0; part < RECORD_PARTS; part++) {
            record->code[DEVICE_CUDA][part] = record->code[DEVICE_CPU][part];
            record->code[DEVICE_CPU][part] = (Str){0};
        }
    }
}

static bool take_fields(Record *record, Error *error) {
    if (!take_text(record, "python_source", &record->source, error)) {
        return false;
    }
    if (!record->source.data) {
        return explain_missing_source(record, error);
    }
    for (int device = 0; device < RECORD_DEVICES; device++) {
        for (int part = 0; part < RECORD_PARTS; part++) {
            if (!take_text(record, RECORD_CODE_KEYS[device][part], &record->code[device][part],
                           error)) {
                return false;
            }
        }
    }
    move_misplaced_cuda(record);
    return take_text(record, RECORD_PLAIN_KEY, &record->plain, error);
}

static RecordStatus report_syntax(const JsonCursor *cursor, size_t *lines_before, Error *error) {
    Str before = str_between(cursor->start, cursor->next);
    const char *newline = memrchr(before.data, '\n', before.length);
    Str in_line = str_between(newline ? newline + 1 : before.data, cursor->next);
    *lines_before = text_count_newlines(before);
    error_set(error, "not valid JSON at character %zu: %s", text_count_characters(in_line) + 1,
              cursor->problem);
    return RECORD_BAD_JSON;
}

RecordStatus record_read(Record *record, Str json, size_t *lines_before, Error *error) {
    record->members.count = record->metadata.count = 0;
    JsonCursor cursor = json_cursor_start(json, &record->strings);
    if (!read_object(&cursor, &record->members, &record->metadata, error)) {
        return RECORD_BAD_FIELDS;
    }
    if (!json_cursor_finish(&cursor)) {
        return report_syntax(&cursor, lines_before, error);
    }
    if (!take_metadata(record, error) || !take_fields(record, error)) {
        return RECORD_BAD_FIELDS;
    }
    if (!record_has(record, record_main_device(record), CODE_FORWARD)) {
        error_set(error, "cuda_forward or cpp_forward is missing");
        return RECORD_NO_CODE;
    }
    return RECORD_READ;
}

void record_free(Record *record) {
    buffer_free(&record->strings);
    buffer_free(&record->metadata_strings);
}

bool record_is_program(const Record *record) {
    Str code = record->code[record_main_device(record)][CODE_FORWARD];
    Str mark = STR("_kernel_forward(");
    const char *first = code.data ? memmem(code.data, code.length, mark.data, mark.length) : NULL;
    return first && str_contains(str_between(first + 1, code.data + code.length), mark);
}
