// The checks that validate makes of a record by itself. Each returns false after giving the visit's
// row a problem. The records of a dataset are held to its settings; others to what they must mean.
#pragma once

#include "proto/validate.h"
#include "worker/records/visit.h"

// All that follow, up to the first problem. `spare` is working space.
CodeMatch check_record(Visit *visit, Buffer *spare);

bool check_fields(Visit *visit);

// What every kernel of the device has, whatever its source.
bool check_patterns(Visit *visit);

// Compiles the source, puts its shape in the row, and compares the code.
CodeMatch check_code(Visit *visit, Buffer *spare);

// That the metadata's name and shape are those of the source. It needs the row's shape.
bool check_labels(Visit *visit);

// The shape that a dataset's generator gave the record, and chose its split by. False for other
// data, for a later generator, and for a row without a shape.
bool check_stored_shape(Visit *visit, uint64_t *shape);

// For a variant of a dataset, replaces its stored shape by that of the first of its group. False if
// `metadata.group` is not sound.
bool check_group(const Visit *visit, uint64_t *shape);
