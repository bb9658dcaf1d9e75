#include "coordinator/score/answer.h"

#include "common/json_cursor.h"
#include "common/text.h"

#include <cJSON.h>

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

// A string, null, or a list of parts of which those without `text` are reasoning or the like.
static bool append_content(const cJSON *content, Buffer *out) {
    if (cJSON_IsString(content)) {
        buffer_append_cstring(out, content->valuestring);
    }
    for (const cJSON *part = cJSON_IsArray(content) ? content->child : NULL; part;
         part = part->next) {
        if (!cJSON_IsObject(part)) {
            return false;
        }
        buffer_append_cstring(out, text_of(part, "text") ? text_of(part, "text") : "");
    }
    return cJSON_IsString(content) || cJSON_IsArray(content) || cJSON_IsNull(content);
}

static bool read_message(const cJSON *message, Buffer *out) {
    const char *role = text_of(message, "role");
    if (role && strcmp(role, "assistant") != 0 && strcmp(role, "model") != 0) {
        return true;
    }
    buffer_clear(out);
    return append_content(cJSON_GetObjectItemCaseSensitive(message, "content"), out);
}

// A message, a list of messages of which the assistant's last counts, or one message's content.
static bool read_chat(Answer *answer, Str json) {
    cJSON *chat = cJSON_ParseWithLength(json.data, json.length);
    buffer_clear(&answer->chat);
    bool is_read = true;
    if (cJSON_IsObject(chat)) {
        is_read = read_message(chat, &answer->chat);
    } else if (cJSON_IsArray(chat) && text_of(chat->child, "role")) {
        for (const cJSON *message = chat->child; message && is_read; message = message->next) {
            is_read = read_message(message, &answer->chat);
        }
    } else {
        is_read = append_content(chat, &answer->chat);
    }
    cJSON_Delete(chat);
    answer->completion = buffer_text(&answer->chat);
    return is_read;
}

// A value that is a string, or else its JSON.
typedef struct {
    size_t times;
    Str text;
    Str json;
} Member;

static void read_member(JsonCursor *cursor, Member *member) {
    member->times++;
    if (json_cursor_peek(cursor) == '"') {
        json_cursor_string(cursor, &member->text);
    } else {
        json_cursor_value(cursor, &member->json);
    }
}

static bool check_once(const Member *member, const char *key, Error *error) {
    return member->times == 1 ||
           error_set(error, "the line has %s \"%s\"", member->times ? "more than one" : "no", key);
}

bool answer_read(Answer *answer, Str json, Error *error) {
    JsonCursor cursor = json_cursor_start(json, &answer->strings);
    cursor.takes_python_numbers = true;
    Member id = {0};
    Member completion = {0};
    Str key;
    Str ignored;
    for (size_t n = 0; json_cursor_member(&cursor, n, &key); n++) {
        if (str_is(key, "id") || str_is(key, "completion")) {
            read_member(&cursor, str_is(key, "id") ? &id : &completion);
        } else {
            json_cursor_value(&cursor, &ignored);
        }
    }
    if (!json_cursor_finish(&cursor)) {
        return error_set(error, "not a JSON object: %s", cursor.problem);
    }
    if (!check_once(&id, "id", error) || !check_once(&completion, "completion", error)) {
        return false;
    }
    answer->id = id.text.data ? text_trim(id.text) : STR("");
    if (answer->id.length == 0 || answer->id.length > ANSWER_MAX_ID_BYTES) {
        return error_set(error, "\"id\" must be the string that `farm export --task` wrote");
    }
    answer->completion = completion.text;
    return completion.text.data || read_chat(answer, completion.json) ||
           error_set(error, "\"completion\" must be a string or a chat; give each sample a line");
}

void answer_free(Answer *answer) {
    buffer_free(&answer->strings);
    buffer_free(&answer->chat);
}
