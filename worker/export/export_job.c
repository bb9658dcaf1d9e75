// Picks from each record what the export needs, and applies the filters that need no other record.
#include "worker/export/render.h"
#include "worker/records/clean.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"

#include <xxhash.h>

typedef struct {
    ExportSpec spec;
    Buffer cleaned[RECORD_DEVICES][RECORD_PARTS];
    Buffer spare;
} Exporter;

static Device answer_device(const ExportSpec *spec, const Record *record) {
    Devices devices = export_answer_devices(spec);
    if (devices == DEVICES_BOTH) {
        return record_main_device(record);
    }
    return devices == DEVICES_CUDA ? DEVICE_CUDA : DEVICE_CPU;
}

static bool require(Visit *visit, Device device, CodePart part) {
    if (record_has(visit->record, device, part)) {
        return true;
    }
    error_set(&visit->reason, "this export needs %s %s code, which the record lacks",
              device == DEVICE_CUDA ? "CUDA" : "CPU",
              part == CODE_BACKWARD ? "backward" : "forward");
    return visit_fail(visit, PROBLEM_FIELD);
}

static void take_code(Exporter *exporter, Selection *selection, Device device) {
    const Str *code = selection->record->code[device];
    for (int part = 0; part < RECORD_PARTS; part++) {
        selection->code[device][part] = code[part];
        if (exporter->spec.clean && code[part].data) {
            Buffer *cleaned = &exporter->cleaned[device][part];
            buffer_clear(cleaned);
            clean_append(cleaned, code[part],
                         (CleanContext){code[CODE_SUPPORT], code[CODE_FORWARD]});
            selection->code[device][part] = buffer_text(cleaned);
        }
    }
}

static bool select_code(Exporter *exporter, Visit *visit, Selection *selection) {
    const ExportSpec *spec = &exporter->spec;
    Device device = answer_device(spec, visit->record);
    *selection = (Selection){.record = visit->record,
                             .warp_version = visit_warp_version(visit),
                             .task = spec->task,
                             .device = device};
    if (spec->task == TASK_UNSET && spec->format == FORMAT_CHAT) {
        selection->task = device == DEVICE_CUDA ? TASK_PYTHON_TO_CUDA : TASK_PYTHON_TO_CPU;
    }
    if (!require(visit, device, CODE_FORWARD) ||
        (spec->task == TASK_FORWARD_TO_BACKWARD && !require(visit, device, CODE_BACKWARD)) ||
        (spec->task == TASK_CPU_TO_CUDA && !require(visit, DEVICE_CPU, CODE_FORWARD))) {
        return false;
    }
    take_code(exporter, selection, device);
    bool keeps_all = selection->task == TASK_UNSET && spec->format != FORMAT_FLAT &&
                     spec->devices == DEVICES_BOTH;
    if (device == DEVICE_CUDA && (keeps_all || spec->task == TASK_CPU_TO_CUDA)) {
        take_code(exporter, selection, DEVICE_CPU);
    }
    return true;
}

// Leaves the visit's scratch buffer empty if the record is not to be exported.
static void render(Exporter *exporter, Visit *visit) {
    const ExportSpec *spec = &exporter->spec;
    Selection selection;
    if (!export_wants_category(spec->categories, visit->row.category) ||
        !select_code(exporter, visit, &selection)) {
        return;
    }
    size_t length = selection.task == TASK_UNSET
                        ? render_record(&selection, spec->format, visit->scratch)
                        : render_task(&selection, spec->format, &exporter->spare, visit->scratch);
    if (spec->max_length > 0 && length > spec->max_length) {
        buffer_clear(visit->scratch);
    } else if (spec->unique_shapes && !visit_parse(visit)) {
        // A source that cannot be parsed shares its shape only with itself.
        visit->row.shape = XXH3_64bits(visit->record->source.data, visit->record->source.length);
    }
}

static void export_record(void *exporter, Visit *visit) {
    render(exporter, visit);
    message_put_bytes(visit->fields, buffer_text(visit->scratch));
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    Exporter exporter = {.spec = export_spec_decode(reader)};
    bool done = scan_job_run(job, &request, reader, export_record, &exporter, error);
    for (int device = 0; device < RECORD_DEVICES; device++) {
        for (int part = 0; part < RECORD_PARTS; part++) {
            buffer_free(&exporter.cleaned[device][part]);
        }
    }
    buffer_free(&exporter.spare);
    return done;
}

const JobType EXPORT_JOB_TYPE = {EXPORT_JOB, run, scan_job_release};
