#include "worker/export/render.h"

#include "common/json_text.h"
#include "common/memory.h"
#include "common/text.h"
#include "worker/export/task_text.h"
#include "worker/records/id.h"

enum { INDENT = 2 };

static const CodePart PARTS_IN_ORDER[] = {CODE_FORWARD, CODE_SUPPORT, CODE_BACKWARD};

// Objects

typedef struct {
    Buffer *out;
    bool indented;
    size_t depth;
    bool is_empty;
} Writer;

static void break_line(Writer *writer) {
    if (writer->indented) {
        buffer_append_char(writer->out, '\n');
        buffer_append_repeated(writer->out, ' ', writer->depth * INDENT);
    }
}

static void open_object(Writer *writer) {
    buffer_append_char(writer->out, '{');
    writer->depth++;
    writer->is_empty = true;
}

static void close_object(Writer *writer) {
    writer->depth--;
    break_line(writer);
    buffer_append_char(writer->out, '}');
    writer->is_empty = false;
}

static void put_key(Writer *writer, Str key) {
    buffer_append(writer->out, writer->is_empty ? STR("") : STR(","));
    writer->is_empty = false;
    break_line(writer);
    json_append_string(writer->out, key);
    buffer_append(writer->out, writer->indented ? STR(": ") : STR(":"));
}

// Returns the text's characters.
static size_t put_text(Writer *writer, const char *key, Str text) {
    put_key(writer, str_from(key));
    json_append_string(writer->out, text);
    return text_count_characters(text);
}

// The value is put on one line. No JSON string holds a raw line break, so none is changed.
static void put_member(Writer *writer, const RecordMember *member) {
    put_key(writer, member->key);
    bool in_margin = false;
    for (size_t i = 0; i < member->json.length; i++) {
        char byte = member->json.data[i];
        in_margin = byte == '\n' || byte == '\r' || (in_margin && (byte == ' ' || byte == '\t'));
        if (!in_margin) {
            buffer_append_char(writer->out, byte);
        }
    }
}

static bool holds(const Selection *selection, Device device) {
    return selection->code[device][CODE_FORWARD].data != NULL;
}

static void put_metadata(Writer *writer, const Selection *selection) {
    bool has_both = holds(selection, DEVICE_CUDA) && holds(selection, DEVICE_CPU);
    Devices devices = selection->device == DEVICE_CUDA ? DEVICES_CUDA : DEVICES_CPU;
    if (has_both && selection->task == TASK_UNSET) {
        devices = DEVICES_BOTH;
    }
    const RecordMembers *metadata = &selection->record->metadata;
    put_key(writer, STR("metadata"));
    open_object(writer);
    for (size_t i = 0; i < metadata->count; i++) {
        if (str_is(metadata->items[i].key, "device")) {
            put_text(writer, "device", str_from(DEVICES_NAMES[devices]));
        } else {
            put_member(writer, &metadata->items[i]);
        }
    }
    close_object(writer);
}

static void put_id(Writer *writer, const Selection *selection) {
    RecordId id = record_id(selection->record);
    put_text(writer, "id", str_from(id.text));
}

// Whole records

static bool is_farm_key(Str key) {
    bool found =
        str_is(key, "python_source") || str_is(key, "metadata") || str_is(key, RECORD_PLAIN_KEY);
    for (int device = 0; device < RECORD_DEVICES; device++) {
        for (int part = 0; part < RECORD_PARTS; part++) {
            found = found || str_is(key, RECORD_CODE_KEYS[device][part]);
        }
    }
    return found;
}

size_t render_record(const Selection *selection, ExportFormat format, Buffer *out) {
    const Record *record = selection->record;
    Writer writer = {.out = out, .indented = format != FORMAT_JSONL};
    open_object(&writer);
    if (selection->has_id) {
        put_id(&writer, selection);
    }
    size_t length = put_text(&writer, "python_source", record->source);
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        const char *const *keys = RECORD_CODE_KEYS[format == FORMAT_FLAT ? DEVICE_CPU : device];
        for (size_t i = 0; i < COUNT_OF(PARTS_IN_ORDER); i++) {
            Str code = selection->code[device][PARTS_IN_ORDER[i]];
            length += code.data ? put_text(&writer, keys[PARTS_IN_ORDER[i]], code) : 0;
        }
    }
    length += record->plain.data ? put_text(&writer, RECORD_PLAIN_KEY, record->plain) : 0;
    for (size_t i = 0; i < record->members.count; i++) {
        bool is_older_id = selection->has_id && str_is(record->members.items[i].key, "id");
        if (!is_older_id && !is_farm_key(record->members.items[i].key) &&
            !record->members.items[i].is_metadata) {
            put_member(&writer, &record->members.items[i]);
        }
    }
    put_metadata(&writer, selection);
    close_object(&writer);
    buffer_append_char(out, '\n');
    return length;
}

// Tasks

static size_t put_message(Writer *writer, Str role, Str content) {
    open_object(writer);
    put_text(writer, "role", role);
    size_t length = put_text(writer, "content", content);
    close_object(writer);
    return length;
}

size_t render_task(const Selection *selection, ExportFormat format, Buffer *spare, Buffer *out,
                   uint64_t *prompt_end) {
    buffer_clear(spare);
    if (format == FORMAT_CHAT) {
        task_text_append_instruction(selection, spare);
    }
    task_text_append_prompt(selection, spare);
    size_t question_bytes = spare->length;
    task_text_append_answer(selection, spare);
    Str both = buffer_text(spare);
    Str question = {both.data, question_bytes};
    Str answer = {both.data + question_bytes, both.length - question_bytes};

    Writer writer = {.out = out};
    size_t length = 0;
    open_object(&writer);
    if (format == FORMAT_CHAT) {
        put_key(&writer, STR("messages"));
        buffer_append_char(out, '[');
        length += put_message(&writer, STR("user"), question);
        *prompt_end = out->length - strlen("\"}");
        buffer_append_char(out, ',');
        length += put_message(&writer, STR("assistant"), answer);
        buffer_append_char(out, ']');
        if (selection->has_id) {
            put_id(&writer, selection);
            put_metadata(&writer, selection);
        }
    } else {
        put_id(&writer, selection);
        length += put_text(&writer, "prompt", question);
        *prompt_end = out->length - strlen("\"");
        length += put_text(&writer, "completion", answer);
        put_metadata(&writer, selection);
    }
    close_object(&writer);
    buffer_append_char(out, '\n');
    return length;
}
