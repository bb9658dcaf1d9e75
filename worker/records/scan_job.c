#include "worker/records/scan_job.h"

#include "common/arena.h"
#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"
#include "worker/jobs/mischief.h"

#include <stdlib.h>

enum { MAX_LABEL_BYTES = 100, SEND_BYTES = 128 << 10 };

struct ScanTools {
    JsonStream *stream;
    Compiler **compilers; // by target; made when first needed
    Record record;
    Arena labels;
    Buffer label;
    Buffer module;
    Buffer fields;
    Buffer scratch;
    Buffer rows;
};

typedef struct {
    Job *job;
    const ScanRequest *request;
    Visitor *visitor;
    void *context;
    uint64_t visited;
} Walk;

static ScanTools *tools_create(void) {
    ScanTools *tools = memory_allocate(1, sizeof *tools);
    tools->stream = json_stream_create();
    tools->compilers = memory_allocate(target_count(), sizeof(Compiler *));
    return tools;
}

void scan_job_release(void *state) {
    ScanTools *tools = state;
    for (size_t i = 0; i < target_count(); i++) {
        if (tools->compilers[i]) {
            compiler_destroy(tools->compilers[i]);
        }
    }
    free(tools->compilers);
    json_stream_destroy(tools->stream);
    record_free(&tools->record);
    arena_free(&tools->labels);
    buffer_free(&tools->label);
    buffer_free(&tools->module);
    buffer_free(&tools->fields);
    buffer_free(&tools->scratch);
    buffer_free(&tools->rows);
    free(tools);
}

// What a visitor can ask for

bool visit_fail(Visit *visit, Problem problem) {
    visit->row.problem = problem;
    return false;
}

Str visit_warp_version(const Visit *visit) {
    Str own = record_metadata_text(visit->record, "warp_version");
    return own.length > 0 ? own : str_from(visit->request->settings.warp_version);
}

static Compiler *compiler_at(ScanTools *tools, size_t target) {
    if (!tools->compilers[target]) {
        tools->compilers[target] = compiler_create(target_at(target));
    }
    return tools->compilers[target];
}

Compiler *visit_compiler(Visit *visit) {
    Str version = visit_warp_version(visit);
    for (size_t i = 0; i < target_count(); i++) {
        if (str_is(version, target_at(i)->version)) {
            return compiler_at(visit->tools, i);
        }
    }
    return NULL;
}

SourceFile visit_module(Visit *visit) {
    Buffer *module = &visit->tools->module;
    buffer_clear(module);
    BUFFER_LITERAL(module, COMPILER_RECORD_PRELUDE);
    buffer_append(module, visit->record->source);
    return (SourceFile){COMPILER_RECORD_FILE, buffer_text(module)};
}

Compiler *visit_parse(Visit *visit) {
    // Syntax is the same for every target.
    Compiler *compiler = compiler_at(visit->tools, 0);
    Diagnostic unused;
    if (!compiler_parse(compiler, visit_module(visit), &unused)) {
        return NULL;
    }
    visit->row.has_shape = true;
    visit->row.shape = compiler_shape(compiler);
    return compiler;
}

Str visit_label(Visit *visit, Str text) {
    Buffer *label = &visit->tools->label;
    buffer_clear(label);
    text_append_printable(label, text_prefix(text, MAX_LABEL_BYTES));
    return arena_copy(&visit->tools->labels, buffer_text(label));
}

// The loop

static void send_rows(Job *job) {
    ScanTools *tools = job->state;
    job_send(job, SCAN_ROWS, buffer_text(&tools->rows));
    buffer_clear(&tools->rows);
}

static void inspect(const Walk *walk, Visit *visit, Str json) {
    size_t lines_before = 0;
    RecordStatus status = record_read(&visit->tools->record, json, &lines_before, &visit->reason);
    if (status != RECORD_READ) {
        visit->row.place.line += lines_before;
        visit_fail(visit, status == RECORD_BAD_JSON ? PROBLEM_JSON : PROBLEM_FIELD);
        return;
    }
    Str category = record_metadata_text(visit->record, "category");
    visit->row.is_record = true;
    visit->row.category = category.length > 0 ? visit_label(visit, category) : STR("unknown");
    walk->visitor(walk->context, visit);
}

static void visit_item(Walk *walk, ScanItem item) {
    ScanTools *tools = walk->job->state;
    mischief_at_record(walk->visited);
    arena_reset(&tools->labels);
    buffer_clear(&tools->fields);
    buffer_clear(&tools->scratch);
    Visit visit = {walk->request,  &tools->record,  {.place = item.place},
                   &tools->fields, &tools->scratch, {""},
                   tools};
    inspect(walk, &visit, item.text);
    if (visit.row.problem != PROBLEM_NONE) {
        visit.row.message = str_from(visit.reason.message);
    }
    scan_row_encode(&visit.row, &tools->rows);
    buffer_append(&tools->rows, buffer_text(&tools->fields));
    if (tools->rows.length >= SEND_BYTES) {
        send_rows(walk->job);
    }
    job_pulse(walk->job, ++walk->visited);
}

static void visit_file(Walk *walk, ScanEnding *ending) {
    ScanTools *tools = walk->job->state;
    Path path = path_format("%.*s", STR_ARGS(walk->request->path));
    if (!scan_file_open(tools->stream, path.text, ending)) {
        return;
    }
    for (JsonItem item; scan_file_next(tools->stream, &item, ending);) {
        visit_item(walk, (ScanItem){{0, item.line}, item.text});
    }
}

bool scan_job_run(Job *job, const ScanRequest *request, MessageReader *items, Visitor *visitor,
                  void *context, Error *error) {
    if (!job->state) {
        job->state = tools_create();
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
