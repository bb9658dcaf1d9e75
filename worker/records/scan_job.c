#include "worker/records/scan_job.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"
#include "worker/jobs/mischief.h"

#include <stdlib.h>

enum { SEND_BYTES = 128 << 10 };

// Kept between jobs.
typedef struct {
    JsonStream *stream;
    Record record;
    VisitTools tools;
    Buffer rows;
} State;

typedef struct {
    Job *job;
    const ScanRequest *request;
    Visitor *visitor;
    void *context;
    uint64_t visited;
} Walk;

static State *state_create(void) {
    State *state = memory_allocate(1, sizeof *state);
    state->stream = json_stream_create();
    return state;
}

void scan_job_release(void *job_state) {
    State *state = job_state;
    json_stream_destroy(state->stream);
    record_free(&state->record);
    visit_tools_free(&state->tools);
    buffer_free(&state->rows);
    free(state);
}

static void send_rows(Job *job) {
    State *state = job->state;
    job_send(job, SCAN_ROWS, buffer_text(&state->rows));
    buffer_clear(&state->rows);
}

static void inspect(const Walk *walk, Visit *visit, Str json) {
    State *state = walk->job->state;
    size_t lines_before = 0;
    RecordStatus status = record_read(&state->record, json, &lines_before, &visit->reason);
    if (status != RECORD_READ) {
        visit->row.place.line += lines_before;
        visit_fail(visit, status == RECORD_BAD_JSON ? PROBLEM_JSON : PROBLEM_FIELD);
        return;
    }
    Str category = text_trim(record_metadata_text(visit->record, "category"));
    visit->row.is_record = true;
    visit->row.category = category.length > 0 ? visit_label(visit, category) : STR("unknown");
    walk->visitor(walk->context, visit);
}

static void visit_item(Walk *walk, ScanItem item) {
    State *state = walk->job->state;
    mischief_at_record(walk->visited);
    Visit visit = visit_begin(&state->tools, walk->request, &state->record, item.place);
    inspect(walk, &visit, item.text);
    if (visit.row.problem != PROBLEM_NONE) {
        visit.row.message = str_from(visit.reason.message);
    }
    scan_row_encode(&visit.row, &state->rows);
    buffer_append(&state->rows, buffer_text(visit.fields));
    if (state->rows.length >= SEND_BYTES) {
        send_rows(walk->job);
    }
    job_pulse(walk->job, ++walk->visited);
}

static void visit_file(Walk *walk, ScanEnding *ending) {
    State *state = walk->job->state;
    Path path = path_format("%.*s", STR_ARGS(walk->request->path));
    if (!scan_file_open(state->stream, path.text, ending)) {
        return;
    }
    for (JsonItem item; scan_file_next(state->stream, &item, ending);) {
        visit_item(walk, (ScanItem){{0, item.line}, item.text});
    }
}

bool scan_job_run(Job *job, const ScanRequest *request, MessageReader *items, Visitor *visitor,
                  void *context, Error *error) {
    if (!job->state) {
        job->state = state_create();
    }
    Walk walk = {job, request, visitor, context, 0};
    ScanEnding ending = {0};
    if (request->path.length > 0 && !items->failed) {
        visit_file(&walk, &ending);
    }
    while (!items->failed && items->rest.length > 0) {
        visit_item(&walk, scan_item_decode(items));
    }
    send_rows(job);
    scan_ending_encode(&ending, &job->result);
    return message_finished(items) || error_set(error, "the request to read records is malformed");
}
