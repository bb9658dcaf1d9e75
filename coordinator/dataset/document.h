// The small JSON files that describe a dataset.
//
// A sealed document ends with a checksum of its other values. Changed white space does no harm, and
// a changed value is noticed.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

#include <cJSON.h>

enum { DOCUMENT_MAX_BYTES = 64 << 10 };

// cJSON keeps whole numbers exact up to here. Hashes are therefore strings.
#define DOCUMENT_MAX_NUMBER UINT64_C(1000000000000000)

// An object that starts with the format version.
cJSON *document_create(void);
void document_put_number(cJSON *object, const char *key, uint64_t value);
void document_put_hash(cJSON *object, const char *key, uint64_t hash);
void document_seal(cJSON *document);

// Appends the text and deletes the document.
void document_render(cJSON *document, Buffer *out);

// A JSON object, or NULL with an error. Delete it with cJSON_Delete.
cJSON *document_parse(Str text, Error *error);

// The version that the document claims, or 0.
uint32_t document_format_version(const cJSON *document);

// Checks the format version and the checksum, which it takes out.
bool document_unseal(cJSON *document, Error *error);

// A value that is missing or wrong reads as 0, and the first such key is remembered. A reader thus
// takes all its values, and then asks fields_are_sound once.
typedef struct {
    const char *bad_key;
} Fields;

void fields_require(Fields *fields, bool condition, const char *key);
const cJSON *fields_object(Fields *fields, const cJSON *object, const char *key);
bool fields_flag(Fields *fields, const cJSON *object, const char *key);
uint64_t fields_number(Fields *fields, const cJSON *object, const char *key, uint64_t minimum,
                       uint64_t maximum);
uint64_t fields_hash(Fields *fields, const cJSON *object, const char *key);
const char *fields_text(Fields *fields, const cJSON *object, const char *key);

// The position in `choices`, which end with NULL.
size_t fields_choice(Fields *fields, const cJSON *object, const char *key,
                     const char *const *choices);
bool fields_are_sound(const Fields *fields, Error *error);
