// The job that checks records against real Warp.
//
// A request is a VerifyRequest, and then VerifyItems to its end. The result is a VerifyStanding,
// and then VerifyOutcomes to its end. A request without items asks which GPU can be used.
#pragma once

#include "proto/message.h"

#define VERIFY_JOB "verify"

enum { VERIFY_MAX_ITEMS = 128 };

// In the run's temporary folder.
#define VERIFY_SCRIPTS_FOLDER "scripts"

typedef enum {
    VERIFY_COMPARE,
    VERIFY_COMPILE,
    VERIFY_RUN,
    VERIFY_GRADIENTS,
    VERIFY_GROUP, // of each variant but the first of its group
    VERIFY_CHECK_COUNT,
} VerifyCheck;

typedef enum {
    VERIFY_UNCHECKED,
    VERIFY_PASSED,
    VERIFY_FAILED,
    VERIFY_UNSTABLE,     // it runs soundly, but has no result that two runs must share
    VERIFY_UNLAUNCHABLE, // farm cannot guess its arguments, or the runner lacks a feature
    VERIFY_STATE_COUNT,
} VerifyState;

// All requests of a run are equal, but for `gpu`.
typedef struct {
    Str warp_version;
    Str folder;      // the run's temporary folder
    Str python;      // the executable
    Str import_path; // for PYTHONPATH
    Str headers;     // Warp's
    Str readable;    // the paths that Python needs, each ended by a NUL
    uint32_t timeout_seconds;
    bool compile, run, gpu, unconfined;
} VerifyRequest;

typedef struct {
    uint64_t number; // in the whole input
    Str place;       // the file and the line
    Str text;
} VerifyItem;

typedef struct {
    Str obstacle;    // why nothing can be checked on this machine, if so
    Str gpu_name;    // empty if there is none to use
    Str gpu_trouble; // why one that is there cannot be used
} VerifyStanding;

typedef struct {
    uint64_t number;
    VerifyCheck check;
    VerifyState state;
    Str message; // printable, and naming the record; empty if it passed
} VerifyOutcome;

void verify_request_encode(const VerifyRequest *request, Buffer *message);
VerifyRequest verify_request_decode(MessageReader *reader);
void verify_item_encode(const VerifyItem *item, Buffer *message);
VerifyItem verify_item_decode(MessageReader *reader);
void verify_standing_encode(const VerifyStanding *standing, Buffer *message);
VerifyStanding verify_standing_decode(MessageReader *reader);
void verify_outcome_encode(const VerifyOutcome *outcome, Buffer *message);
VerifyOutcome verify_outcome_decode(MessageReader *reader);
