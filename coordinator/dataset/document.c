#include "coordinator/dataset/document.h"

#include "coordinator/dataset/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#define HASH_PREFIX "xxh3:"
#define VERSION_KEY "format_version"
#define CHECKSUM_KEY "checksum"

enum { HASH_DIGITS = 16 };

cJSON *document_create(void) {
    cJSON *document = cJSON_CreateObject();
    document_put_number(document, VERSION_KEY, DATASET_FORMAT_VERSION);
    return document;
}

void document_put_number(cJSON *object, const char *key, uint64_t value) {
    cJSON_AddNumberToObject(object, key, (double)value);
}

void document_put_hash(cJSON *object, const char *key, uint64_t hash) {
    char text[sizeof HASH_PREFIX + HASH_DIGITS];
    snprintf(text, sizeof text, HASH_PREFIX "%0*" PRIx64, HASH_DIGITS, hash);
    cJSON_AddStringToObject(object, key, text);
}

// cJSON gives NULL only when memory has run out, which ends the process here as everywhere.
static char *printed(char *text) {
    if (!text) {
        abort();
    }
    return text;
}

static uint64_t checksum_of(const cJSON *document) {
    char *text = printed(cJSON_PrintUnformatted(document));
    uint64_t checksum = XXH3_64bits(text, strlen(text));
    cJSON_free(text);
    return checksum;
}

void document_seal(cJSON *document) {
    document_put_hash(document, CHECKSUM_KEY, checksum_of(document));
}

void document_render(cJSON *document, Buffer *out) {
    char *text = printed(cJSON_Print(document));
    // cJSON indents with tabs and puts one after each key. Those inside strings are escaped.
    for (const char *next = text; *next; next++) {
        if (*next == '\t') {
            buffer_append_repeated(out, ' ', next[-1] == ':' ? 1 : 2);
        } else {
            buffer_append_char(out, *next);
        }
    }
    buffer_append_char(out, '\n');
    cJSON_free(text);
    cJSON_Delete(document);
}

cJSON *document_parse(Str text, Error *error) {
    Buffer copy = {0};
    buffer_append(&copy, text);
    const char *terminated = buffer_cstring(&copy);
    cJSON *document =
        strlen(terminated) == text.length ? cJSON_ParseWithOpts(terminated, NULL, true) : NULL;
    buffer_free(&copy);
    if (!cJSON_IsObject(document)) {
        cJSON_Delete(document);
        error_set(error, text.length ? "it is not a valid JSON object" : "it is empty");
        return NULL;
    }
    return document;
}

uint32_t document_format_version(const cJSON *document) {
    Fields fields = {0};
    return (uint32_t)fields_number(&fields, document, VERSION_KEY, 1, UINT32_MAX);
}

bool document_unseal(cJSON *document, Error *error) {
    Fields fields = {0};
    fields_number(&fields, document, VERSION_KEY, 1, DATASET_FORMAT_VERSION);
    uint64_t checksum = fields_hash(&fields, document, CHECKSUM_KEY);
    if (!fields_are_sound(&fields, error)) {
        return false;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(document, CHECKSUM_KEY);
    return checksum == checksum_of(document) ||
           error_set(error, "its values do not match its checksum");
}

void fields_require(Fields *fields, bool condition, const char *key) {
    if (!condition && !fields->bad_key) {
        fields->bad_key = key;
    }
}

const cJSON *fields_object(Fields *fields, const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    fields_require(fields, cJSON_IsObject(item), key);
    return cJSON_IsObject(item) ? item : NULL;
}

bool fields_flag(Fields *fields, const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    fields_require(fields, cJSON_IsBool(item), key);
    return cJSON_IsTrue(item);
}

uint64_t fields_number(Fields *fields, const cJSON *object, const char *key, uint64_t minimum,
                       uint64_t maximum) {
    // Anything but a number gives NaN, which is in no range.
    double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
    bool is_sound =
        value >= (double)minimum && value <= (double)maximum && value == (double)(uint64_t)value;
    fields_require(fields, is_sound, key);
    return is_sound ? (uint64_t)value : 0;
}

const char *fields_text(Fields *fields, const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    fields_require(fields, text != NULL, key);
    return text ? text : "";
}

uint64_t fields_hash(Fields *fields, const cJSON *object, const char *key) {
    Str text = str_from(fields_text(fields, object, key));
    Str prefix = STR(HASH_PREFIX);
    bool is_sound = text.length == prefix.length + HASH_DIGITS && str_starts_with(text, prefix) &&
                    strspn(text.data + prefix.length, "0123456789abcdef") == HASH_DIGITS;
    fields_require(fields, is_sound, key);
    return is_sound ? strtoull(text.data + prefix.length, NULL, 16) : 0;
}

size_t fields_choice(Fields *fields, const cJSON *object, const char *key,
                     const char *const *choices) {
    const char *text = fields_text(fields, object, key);
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    fields_require(fields, false, key);
    return 0;
}

bool fields_are_sound(const Fields *fields, Error *error) {
    return !fields->bad_key || error_set(error, "its \"%s\" is missing or wrong", fields->bad_key);
}
