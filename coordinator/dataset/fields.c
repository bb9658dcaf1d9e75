#include "coordinator/dataset/fields.h"

#include "common/str.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define HASH_PREFIX "xxh3:"

enum { HASH_DIGITS = 16 };

void fields_put_number(cJSON *object, const char *key, uint64_t value) {
    cJSON_AddNumberToObject(object, key, (double)value);
}

void fields_put_hash(cJSON *object, const char *key, uint64_t hash) {
    char text[sizeof HASH_PREFIX + HASH_DIGITS];
    snprintf(text, sizeof text, HASH_PREFIX "%0*" PRIx64, HASH_DIGITS, hash);
    cJSON_AddStringToObject(object, key, text);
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
