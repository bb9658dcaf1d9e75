// The values in a dataset's JSON documents: how they are written, and checked as they are read.
#pragma once

#include "common/error.h"

#include <cJSON.h>
#include <stdint.h>

// cJSON keeps whole numbers exact up to here. Hashes are therefore strings.
#define FIELDS_MAX_NUMBER UINT64_C(1000000000000000)

void fields_put_number(cJSON *object, const char *key, uint64_t value);
void fields_put_hash(cJSON *object, const char *key, uint64_t hash);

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
