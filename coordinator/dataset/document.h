// The small JSON files that describe a dataset.
//
// A sealed document ends with a checksum of its other values. Changed white space does no harm, and
// a changed value is noticed.
#pragma once

#include "common/buffer.h"
#include "coordinator/dataset/fields.h"

enum { DOCUMENT_MAX_BYTES = 64 << 10 };

// An object that starts with the format version.
cJSON *document_create(void);

// After this, the document can only be rendered.
void document_seal(cJSON *document);

// Appends the text and deletes the document.
void document_render(cJSON *document, Buffer *out);

// A JSON object, or NULL with an error. Delete it with cJSON_Delete.
cJSON *document_parse(Str text, Error *error);

// The version that the document claims, or 0.
uint32_t document_format_version(const cJSON *document);

// Checks the format version and the checksum, which it takes out.
bool document_unseal(cJSON *document, Error *error);
