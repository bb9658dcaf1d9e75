#include "coordinator/dataset/document.h"

#include "coordinator/dataset/layout.h"

#include <stdlib.h>
#include <xxhash.h>

#define VERSION_KEY "format_version"
#define CHECKSUM_KEY "checksum"

cJSON *document_create(void) {
    cJSON *document = cJSON_CreateObject();
    fields_put_number(document, VERSION_KEY, DATASET_FORMAT_VERSION);
    return document;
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

// cJSON prints a number as a double and reads it back, which is slow for a manifest's many.
static void spell_whole_numbers(cJSON *item) {
    for (cJSON *child = item->child; child; child = child->next) {
        spell_whole_numbers(child);
    }
    if (cJSON_IsNumber(item) && item->valueint >= 0 && item->valuedouble == item->valueint) {
        char *digits = printed(cJSON_malloc(DECIMAL_MAX_DIGITS));
        digits[decimal_write(digits, (uint64_t)item->valueint)] = '\0';
        item->type = cJSON_Raw;
        item->valuestring = digits;
    }
}

void document_seal(cJSON *document) {
    spell_whole_numbers(document);
    fields_put_hash(document, CHECKSUM_KEY, checksum_of(document));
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
