// Reads one record, of farm's or of the older pipelines that use the same keys.
#pragma once

#include "common/error.h"
#include "compiler/compiler.h"

enum { RECORD_DEVICES = DEVICE_CPU + 1, RECORD_PARTS = CODE_BACKWARD + 1, RECORD_MAX_KEYS = 64 };

// The keys under which farm writes code, by Device and CodePart.
extern const char *const RECORD_CODE_KEYS[RECORD_DEVICES][RECORD_PARTS];

#define RECORD_PLAIN_KEY "plain_code"

typedef struct {
    Str key;
    Str json;         // the value as it is written
    Str text;         // decoded, if it is a string; otherwise `data` is NULL
    bool is_metadata; // it stands at the top level, where a table has put it
} RecordMember;

typedef struct {
    RecordMember items[RECORD_MAX_KEYS];
    size_t count;
} RecordMembers;

// The texts borrow from the JSON and from `strings`. A zeroed Record is ready to be read into.
typedef struct {
    Str source;
    Str code[RECORD_DEVICES][RECORD_PARTS]; // `data` is NULL where the record has no such key
    Str plain;                              // the same; empty where farm could not promise it
    RecordMembers members;
    RecordMembers metadata;
    Buffer strings;
    Buffer metadata_strings; // where the metadata is JSON in a string
} Record;

typedef enum { RECORD_READ, RECORD_BAD_JSON, RECORD_BAD_FIELDS, RECORD_NO_CODE } RecordStatus;

// A record needs a source and a forward kernel. CUDA code under `cpp_forward`, where older data has
// it, is taken for what it is, and so is metadata that is flattened or in a string. On bad JSON,
// `*lines_before` is where the fault lies.
RecordStatus record_read(Record *record, Str json, size_t *lines_before, Error *error);
void record_free(Record *record);

// NULL if there is no such key.
const RecordMember *record_find(const RecordMembers *members, const char *key);

// `data` is NULL if the metadata has no string under that key.
Str record_metadata_text(const Record *record, const char *key);
bool record_metadata_number(const Record *record, const char *key, uint64_t *number);

static inline bool record_has(const Record *record, Device device, CodePart part) {
    return record->code[device][part].data != NULL;
}

// CUDA, if the record has it.
static inline Device record_main_device(const Record *record) {
    return record_has(record, DEVICE_CUDA, CODE_FORWARD) ? DEVICE_CUDA : DEVICE_CPU;
}

// Whether its code is that of several kernels.
bool record_is_program(const Record *record);
