// What a variant gives to the task `rewrite`: as an answer its demands, and as a prompt its code.
#pragma once

#include "proto/export.h"
#include "worker/records/visit.h"

// Holds the texts of one variant at a time. A zeroed VariantReader is ready.
typedef struct {
    Arena arena;
    Buffer demands; // the start of a prompt to which it is the answer; empty if it is to none
    Buffer quote;
} VariantReader;

// Fills in all but what rendering tells. The visit fails if the record is no variant.
bool variant_read(VariantReader *reader, Visit *visit, ExportVariant *variant);
void variant_reader_free(VariantReader *reader);
