// The job that cuts the kernels out of one Python file.
//
// A request is a HarvestSetup and then a HarvestFile. The worker answers with a HarvestOutcome for
// each kernel, or with one for a file that it cannot read, as data on channel 0. Its result is
// empty.
#pragma once

#include "proto/settings.h"

#define HARVEST_JOB "harvest"

enum { HARVEST_MAX_SOURCE_BYTES = 1 << 20 }; // of one record

// Why something is not in the dataset.
typedef enum {
    OMISSION_NONE,
    OMISSION_UNREADABLE, // a file or a folder
    OMISSION_SKIPPED,    // likewise, on purpose
    OMISSION_IMPORT,     // a name cannot be followed to its definition
    OMISSION_UNDEFINED,  // it needs names of a package that is not among the sources
    OMISSION_HOST_VALUE, // it needs what only running the program would give
    OMISSION_UNSUPPORTED,
    OMISSION_INVALID,
    OMISSION_NO_ADJOINT,
    OMISSION_TOO_LARGE,
    OMISSION_DUPLICATE,
    OMISSION_COUNT,
} Omission;

// As the report spells them.
extern const char *const OMISSION_NAMES[OMISSION_COUNT];

// What is the same for every file.
typedef struct {
    Settings settings;
    Str folders; // into which imports are followed: a run of byte strings
    Str defines; // lines of NAME=VALUE
} HarvestSetup;

typedef struct {
    uint64_t number;
    Str path;  // absolute
    Str shown; // the end of that, from the source that was given
} HarvestFile;

// All that a record is made from.
typedef struct {
    Str name;
    Str place; // path:line
    Str description;
    Str source;
} HarvestedKernel;

// Without an omission, only the kernel counts. With one, only its name and place do.
typedef struct {
    HarvestedKernel kernel;
    Omission omission;
    Str reason;
    Str cause_place;
    Str undefined; // names, each followed by a space
} HarvestOutcome;

void harvest_setup_encode(const HarvestSetup *setup, Buffer *message);
HarvestSetup harvest_setup_decode(MessageReader *reader);
void harvest_file_encode(const HarvestFile *file, Buffer *message);
HarvestFile harvest_file_decode(MessageReader *reader);
void harvested_kernel_encode(const HarvestedKernel *kernel, Buffer *message);
HarvestedKernel harvested_kernel_decode(MessageReader *reader);
void harvest_outcome_encode(const HarvestOutcome *outcome, Buffer *message);
HarvestOutcome harvest_outcome_decode(MessageReader *reader);
