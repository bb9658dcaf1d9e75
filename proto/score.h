// The two jobs of `farm score`: one finds the records that the answers are for, and one grades.
#pragma once

#include "proto/export.h"

// A scan job, whose options are a FindSpec. A FoundRecord follows each record's row.
#define FIND_JOB "find"

// The request is a GradeSpec and then, to its end, for each record: its packed ScoreRecord, the
// number of its answers, and the code of each. The result is a verdict and a reason for each
// answer.
#define GRADE_JOB "grade"

enum { SCORE_MAX_CODE_BYTES = 4 << 20, SCORE_MAX_RECORDS = 16 }; // the latter in one job

typedef struct {
    ExportTask task;
    Devices devices; // as in an ExportSpec
    Str wanted;      // a bit for each id that has answers, which other ids may share
} FindSpec;

// Records for different devices share an id. The task is graded on the one that suits it best.
typedef enum { FIT_NONE, FIT_LACKS_CODE, FIT_CPU, FIT_CUDA } Fit;

typedef struct {
    uint64_t key;
    Fit fit; // FIT_NONE if it is not wanted, and the texts are empty
    Str warp_version;
    Str packed; // a ScoreRecord
} FoundRecord;

// The code is that of the device that answers are for.
typedef struct {
    uint64_t key;
    Str source;
    Str launch;
    Str support, forward, backward; // plain CUDA is in `forward`
    bool is_cpu;
    Str technique; // of a variant
} ScoreRecord;

typedef struct {
    Str warp_version; // of all records of the request
    Str warp_headers;
    Str scratch;
    uint32_t seconds;
    ExportTask task;
    bool unconfined;
    bool gpu;
} GradeSpec;

// The number that stands for an id.
uint64_t score_key(Str id);

// A key's bit among `wanted`, which has `bytes` bytes.
static inline size_t score_wanted_byte(uint64_t key, size_t bytes) {
    return (size_t)(key / 8 % bytes);
}

static inline unsigned score_wanted_mask(uint64_t key) {
    return 1U << key % 8;
}

void find_spec_encode(const FindSpec *spec, Buffer *message);
FindSpec find_spec_decode(MessageReader *reader);
void found_record_encode(const FoundRecord *found, Buffer *message);
FoundRecord found_record_decode(MessageReader *reader);
void score_record_encode(const ScoreRecord *record, Buffer *message);
ScoreRecord score_record_decode(MessageReader *reader);
void grade_spec_encode(const GradeSpec *spec, Buffer *message);
GradeSpec grade_spec_decode(MessageReader *reader);
