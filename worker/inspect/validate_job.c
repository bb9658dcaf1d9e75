// Checks each record by itself. What takes several records, the coordinator works out from the
// rows.
#include "worker/inspect/check.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"

#include <xxhash.h>

// The same source for another device or another Warp is another pair.
static uint64_t fingerprint(const Visit *visit) {
    Str version = visit_warp_version(visit);
    Str source = visit->record->source;
    uint64_t seed = XXH3_64bits(version.data, version.length) + record_main_device(visit->record);
    return XXH3_64bits_withSeed(source.data, source.length, seed);
}

static void validate_record(void *spare, Visit *visit) {
    Verdict verdict = {
        .kernel_name = visit_label(visit, record_metadata_text(visit->record, "kernel_name")),
        .fingerprint = fingerprint(visit),
    };
    verdict.has_index = record_metadata_number(visit->record, "index", &verdict.index);
    verdict.match = check_record(visit, spare);
    verdict.has_stored_shape = check_stored_shape(visit, &verdict.stored_shape);
    uint64_t deciding_shape = verdict.stored_shape;
    check_group(visit, &deciding_shape);
    verdict.split_key = settings_split_key(&visit->request->settings, deciding_shape,
                                           record_metadata_text(visit->record, "algorithm"));
    verdict_encode(&verdict, visit->fields);
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    Buffer spare = {0};
    bool done = scan_job_run(job, &request, reader, validate_record, &spare, error);
    buffer_free(&spare);
    return done;
}

const JobType VALIDATE_JOB_TYPE = {VALIDATE_JOB, run, scan_job_release};
