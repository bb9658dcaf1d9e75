// Makes the records of a batch, from the generator's kernels or from harvested ones.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "proto/harvest.h"

typedef struct {
    uint64_t split_key;
    size_t category; // its position in the settings' mix
} BuiltRecord;

typedef struct RecordBuilder RecordBuilder;

// NULL if the settings name a generator version, a Warp release or a category that this program
// does not have.
RecordBuilder *record_builder_create(const Settings *settings, Error *error);

// Its kernels are all of one algorithm, unless that is NULL.
RecordBuilder *record_builder_create_for(const Settings *settings, const char *algorithm,
                                         Error *error);
void record_builder_destroy(RecordBuilder *builder);

// A pure function of the settings and the index. It passes over kernels whose adjoint is wrong,
// and fails only through a fault in a grammar or in farm. Saying that the records up to `end` are
// likely to follow makes them faster.
bool record_builder_build(RecordBuilder *builder, uint64_t index, uint64_t end, BuiltRecord *record,
                          Error *error);

// In place of record_builder_build, where the settings are of a harvest.
bool record_builder_adopt(RecordBuilder *builder, uint64_t index, const HarvestedKernel *kernel,
                          BuiltRecord *record, Error *error);

// Fails if the record that was last built has an adjoint that is known to be wrong.
bool record_builder_check_adjoint(const RecordBuilder *builder, Error *error);

// Appends the record that was last built, and returns that line, with its newline.
Str record_builder_write(RecordBuilder *builder, Buffer *out);

// Whether the record that was last written has plain CUDA.
bool record_builder_wrote_plain(const RecordBuilder *builder);
