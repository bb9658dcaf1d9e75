// Picks, from each record that may have answers, what grading them takes.
#include "proto/score.h"
#include "worker/records/id.h"
#include "worker/records/scan_job.h"
#include "worker/score/jobs.h"

static Fit pack(const FindSpec *spec, const Visit *visit, uint64_t key) {
    const Record *record = visit->record;
    Str launch = record_metadata_text(record, "launch");
    if (task_answer(spec->task) == TASK_TEXT_PLAIN) {
        ScoreRecord plain = {key, record->source, launch, .forward = record->plain};
        score_record_encode(&plain, visit->scratch);
        return record->plain.length > 0 ? FIT_CUDA : FIT_LACKS_CODE;
    }
    Device device = visit_device(visit, export_task_devices(spec->task, spec->devices));
    bool is_backward = task_answer(spec->task) == TASK_TEXT_BACKWARD;
    if (!record_has(record, device, CODE_FORWARD) ||
        (is_backward && !record_has(record, device, CODE_BACKWARD))) {
        return FIT_LACKS_CODE;
    }
    const Str *code = record->code[device];
    score_record_encode(
        &(ScoreRecord){key, record->source, launch, code[CODE_SUPPORT], code[CODE_FORWARD],
                       is_backward ? code[CODE_BACKWARD] : STR(""), device == DEVICE_CPU,
                       record_metadata_text(record, "technique")},
        visit->scratch);
    return device == DEVICE_CPU ? FIT_CPU : FIT_CUDA;
}

static void find_record(void *context, Visit *visit) {
    const FindSpec *spec = context;
    FoundRecord found = {.key = score_key(str_from(record_id(visit->record).text))};
    if (spec->wanted.data[score_wanted_byte(found.key, spec->wanted.length)] &
        score_wanted_mask(found.key)) {
        found.fit = pack(spec, visit, found.key);
        found.warp_version = visit_label(visit, visit_warp_version(visit));
        found.packed = buffer_text(visit->scratch);
    }
    found_record_encode(&found, visit->fields);
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    FindSpec spec = find_spec_decode(reader);
    return scan_job_run(job, &request, reader, find_record, &spec, error);
}

const JobType FIND_JOB_TYPE = {FIND_JOB, run, scan_job_release};
