// Checks each record as validate does, rewrites it, and applies the filters that need no other
// record.
#include "worker/export/selection.h"
#include "worker/inspect/check.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"
#include "worker/rewrite/variant.h"

typedef struct {
    ExportSpec spec;
    Selector selector;
    VariantReader variants;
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

// The coordinator ends its prompt with another variant's code, and so knows its length.
static void render_variant(Exporter *exporter, Visit *visit, Selection *selection,
                           ExportVariant *variant) {
    if (variant_read(&exporter->variants, visit, variant) && variant->technique) {
        selection->demands = buffer_text(&exporter->variants.demands);
        variant->length = render_task(selection, exporter->spec.format, &exporter->spare,
                                      visit->scratch, &variant->gap);
    }
}

static void render_alone(Exporter *exporter, const Selection *selection, Buffer *out) {
    const ExportSpec *spec = &exporter->spec;
    uint64_t unused;
    size_t length = selection->task == TASK_UNSET
                        ? render_record(selection, spec->format, out)
                        : render_task(selection, spec->format, &exporter->spare, out, &unused);
    if (spec->max_length > 0 && length > spec->max_length) {
        buffer_clear(out);
    }
}

// Leaves the visit's scratch buffer empty if the record is not to be exported.
static void render(Exporter *exporter, Visit *visit, ExportedRecord *exported) {
    const ExportSpec *spec = &exporter->spec;
    Selection selection;
    if (!export_wants_category(spec->categories, visit->row.category) ||
        !check_and_select(exporter, visit, &selection)) {
        return;
    }
    if (task_answer(spec->task) == TASK_TEXT_PYTHON && record_is_program(visit->record)) {
        exported->is_ungradable = true;
    } else if (spec->task == TASK_REWRITE) {
        render_variant(exporter, visit, &selection, &exported->variant);
    } else {
        render_alone(exporter, &selection, visit->scratch);
    }
    visit_settle_shape(visit);
}

static void export_record(void *context, Visit *visit) {
    Exporter *exporter = context;
    ExportedRecord exported = {0};
    render(exporter, visit, &exported);
    exported.text = buffer_text(visit->scratch);
    exported_record_encode(&exported, exporter->spec.task, visit->fields);
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    Exporter exporter = {.spec = export_spec_decode(reader)};
    bool done = scan_job_run(job, &request, reader, export_record, &exporter, error);
    selection_free(&exporter.selector);
    variant_reader_free(&exporter.variants);
    buffer_free(&exporter.spare);
    return done;
}

const JobType EXPORT_JOB_TYPE = {EXPORT_JOB, run, scan_job_release};
