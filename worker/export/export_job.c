// Checks each record as validate does, rewrites it, and applies the filters that need no other
// record.
#include "worker/export/selection.h"
#include "worker/inspect/check.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"

typedef struct {
    ExportSpec spec;
    Selector selector;
    Buffer spare;
} Exporter;

static bool check_and_select(Exporter *exporter, Visit *visit, Selection *selection) {
    CodeMatch match = check_record(visit, &exporter->spare);
    buffer_clear(visit->scratch);
    if (visit->row.problem == PROBLEM_UNCHECKED && exporter->spec.keep_unchecked) {
        visit->row.problem = PROBLEM_NONE;
    }
    return visit->row.problem == PROBLEM_NONE &&
           selection_make(&exporter->selector, visit, &exporter->spec, match, selection);
}

// Leaves the visit's scratch buffer empty if the record is not to be exported.
static void render(Exporter *exporter, Visit *visit) {
    const ExportSpec *spec = &exporter->spec;
    Selection selection;
    if (!export_wants_category(spec->categories, visit->row.category) ||
        !check_and_select(exporter, visit, &selection)) {
        return;
    }
    size_t length = selection.task == TASK_UNSET
                        ? render_record(&selection, spec->format, visit->scratch)
                        : render_task(&selection, spec->format, &exporter->spare, visit->scratch);
    if (spec->max_length > 0 && length > spec->max_length) {
        buffer_clear(visit->scratch);
    }
    visit_settle_shape(visit);
}

static void export_record(void *exporter, Visit *visit) {
    render(exporter, visit);
    message_put_bytes(visit->fields, buffer_text(visit->scratch));
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    Exporter exporter = {.spec = export_spec_decode(reader)};
    bool done = scan_job_run(job, &request, reader, export_record, &exporter, error);
    selection_free(&exporter.selector);
    buffer_free(&exporter.spare);
    return done;
}

const JobType EXPORT_JOB_TYPE = {EXPORT_JOB, run, scan_job_release};
