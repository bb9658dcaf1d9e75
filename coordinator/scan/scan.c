#include "coordinator/scan/scan.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/cli/command.h"
#include "coordinator/console.h"
#include "coordinator/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PIECE_BYTES = 512 << 10,
    PIECE_ITEMS = 2048,
    WHOLE_FILE_BYTES = 64 << 20, // of text
    TASKS_PER_WORKER = 2,
};

// One job, from its start until its answers have been handed on.
typedef struct {
    size_t file;    // the last that it reads from
    bool is_whole;  // the worker reads that file by itself
    bool ends_file; // `ending` is that file's
    bool is_done;
    ScanEnding ending;
    Buffer answers[SCAN_CHANNEL_COUNT];
} Task;

typedef struct {
    Input *input;
    const ScanClient *client;
    JsonStream *stream;
    size_t next_file;
    bool file_is_open;
    Task *window; // a ring
    size_t window_size;
    uint64_t started;
    uint64_t delivered;
    uint64_t rows;
    Progress progress;
} Scan;

// Dealing out

static bool is_for_one_worker(const Scan *scan, const InputFile *file) {
    return file->expected && file->expected->tally.text_bytes <= WHOLE_FILE_BYTES &&
           !scan->client->answers_are_large;
}

// Returns false at the file's end.
static bool add_item(Scan *scan, Task *task, Buffer *request) {
    const char *path = scan->input->files[task->file].path;
    JsonItem item;
    scan->file_is_open =
        (scan->file_is_open || scan_file_open(scan->stream, path, &task->ending)) &&
        scan_file_next(scan->stream, &item, &task->ending);
    if (scan->file_is_open) {
        scan_item_encode(&(ScanItem){{task->file, item.line}, item.text}, request);
    }
    return scan->file_is_open;
}

// A piece runs over many small files, but stops after one whose ending has to be looked at.
static void add_piece(Scan *scan, Task *task, Buffer *request) {
    for (size_t steps = 0; steps < PIECE_ITEMS && request->length < PIECE_BYTES; steps++) {
        task->file = scan->next_file;
        if (add_item(scan, task, request)) {
            continue;
        }
        scan->next_file++;
        task->ends_file =
            task->ending.failed || scan->input->is_dataset || task->ending.totals.items == 0;
        if (task->ends_file || scan->next_file == scan->input->file_count) {
            return;
        }
    }
}

static bool next_job(void *context, PoolJob *job) {
    Scan *scan = context;
    const Input *input = scan->input;
    if (scan->next_file == input->file_count ||
        scan->started - scan->delivered == scan->window_size) {
        return false;
    }
    const InputFile *file = &input->files[scan->next_file];
    Task *task = &scan->window[scan->started++ % scan->window_size];
    task->file = scan->next_file;
    task->is_whole = task->ends_file = is_for_one_worker(scan, file);
    job->name = scan->client->job;
    job->data = task;
    snprintf(job->label, sizeof job->label, "records of %s", file->path);
    ScanRequest request = {input->is_dataset, input->plan.settings,
                           task->is_whole ? str_from(file->path) : STR("")};
    scan_request_encode(&request, &job->request);
    buffer_append(&job->request, scan->client->options);
    if (task->is_whole) {
        scan->next_file++;
    } else {
        add_piece(scan, task, &job->request);
    }
    return true;
}

// Handing on

void scan_report_row(Input *input, const ScanRow *row, const char *kernel_name) {
    if (row->problem != PROBLEM_NONE) {
        Error text;
        error_set(&text, "%.*s", STR_ARGS(row->message));
        findings_add(&input->findings, (Finding){row->problem, input->files[row->place.file].path,
                                                 row->place.line, kernel_name, text.message});
    }
}

static void compare_with_manifest(Findings *findings, const InputFile *file,
                                  JsonStreamTotals found) {
    SplitTally expected = file->expected->tally;
    if (found.items != expected.records) {
        findings_add_file(
            findings, PROBLEM_CHECKSUM, file->path, "the file has %s %s, but its manifest says %s",
            human_count(found.items).text, human_plural(found.items, "record", "records"),
            human_count(expected.records).text);
    } else if (found.digest != expected.digest || found.text_bytes != expected.text_bytes) {
        findings_add_file(findings, PROBLEM_CHECKSUM, file->path,
                          "the text does not have the digest that its manifest gives");
    } else if (!found.is_zstd) {
        findings_add_file(findings, PROBLEM_CHECKSUM, file->path, "the file is not zstd data");
    }
}

static void deliver_ending(Scan *scan, const Task *task) {
    Findings *findings = &scan->input->findings;
    const InputFile *file = &scan->input->files[task->file];
    if (task->ending.failed) {
        findings_add(findings, (Finding){PROBLEM_UNREADABLE, file->path, task->ending.failed_line,
                                         NULL, task->ending.error.message});
    } else if (file->expected) {
        compare_with_manifest(findings, file, task->ending.totals);
    } else {
        findings_add_file(findings, PROBLEM_UNREADABLE, file->path, "the file holds no records");
    }
    if (file->expected && file->expected->ends_batch && scan->client->batch_end) {
        scan->client->batch_end(scan->client->context, file);
    }
}

static bool may_go_on(const Scan *scan, Error *error) {
    return !scan->client->stops_at_problem || scan->input->findings.total == 0 ||
           error_set(error, "%s cannot be used as it is", scan->input->path);
}

static bool deliver(Scan *scan, const Task *task, Error *error) {
    const ScanClient *client = scan->client;
    MessageReader rows = {buffer_text(&task->answers[SCAN_ROWS]), false};
    while (rows.rest.length > 0 && !rows.failed) {
        ScanRow row = scan_row_decode(&rows);
        row.place.file = task->is_whole ? task->file : row.place.file;
        rows.failed = rows.failed || row.place.file > task->file;
        if (!rows.failed &&
            (!client->row(client->context, &row, &rows, error) || !may_go_on(scan, error))) {
            return false;
        }
        scan->rows++;
    }
    MessageReader summary = {buffer_text(&task->answers[SCAN_SUMMARY]), false};
    if (client->summary) {
        client->summary(client->context, &summary);
    }
    if (!message_finished(&rows) || !message_finished(&summary)) {
        return error_set(error, "a worker's answer for %s is malformed",
                         scan->input->files[task->file].path);
    }
    if (task->ends_file) {
        deliver_ending(scan, task);
    }
    return may_go_on(scan, error);
}

// The pool's side

static void forget_answers(Task *task) {
    for (size_t channel = 0; channel < SCAN_CHANNEL_COUNT; channel++) {
        buffer_clear(&task->answers[channel]);
    }
    task->is_done = false;
}

static PoolVerdict take_data(void *context, PoolJob *job, uint32_t channel, Str bytes,
                             Error *error) {
    (void)context;
    if (channel >= SCAN_CHANNEL_COUNT) {
        error_set(error, "data on the unknown channel %" PRIu32, channel);
        return POOL_REJECT;
    }
    Task *task = job->data;
    buffer_append(&task->answers[channel], bytes);
    return POOL_ACCEPT;
}

static PoolVerdict finish_job(void *context, Pool *pool, PoolJob *job, MessageReader *result,
                              Error *error) {
    (void)pool;
    Scan *scan = context;
    Task *task = job->data;
    ScanEnding unused;
    scan_ending_decode(result, task->is_whole ? &task->ending : &unused);
    if (!message_finished(result)) {
        error_set(error, "a malformed result");
        return POOL_REJECT;
    }
    task->is_done = true;
    while ((task = &scan->window[scan->delivered % scan->window_size])->is_done) {
        if (!deliver(scan, task, error)) {
            return POOL_ABORT;
        }
        forget_answers(task);
        scan->delivered++;
    }
    return POOL_ACCEPT;
}

static void restart_job(void *context, PoolJob *job) {
    (void)context;
    forget_answers(job->data);
}

static void show_progress(void *context) {
    Scan *scan = context;
    progress_show(&scan->progress, scan->rows, scan->input->expected_records);
}

int scan_run(Input *input, PoolOptions options, const ScanClient *client, Error *error) {
    Scan scan = {
        .input = input,
        .client = client,
        .stream = json_stream_create(),
        .window_size = (size_t)pool_worker_limit(options) * TASKS_PER_WORKER,
        .progress = progress_start("records", 0),
    };
    scan.window = memory_allocate(scan.window_size, sizeof *scan.window);
    PoolClient pool_client = {.context = &scan,
                              .next = next_job,
                              .data = take_data,
                              .done = finish_job,
                              .restart = restart_job,
                              .tick = show_progress};
    int status = may_go_on(&scan, error) ? pool_run(options, &pool_client, error) : STATUS_FAILED;
    progress_end(&scan.progress);
    for (size_t i = 0; i < scan.window_size; i++) {
        for (size_t channel = 0; channel < SCAN_CHANNEL_COUNT; channel++) {
            buffer_free(&scan.window[i].answers[channel]);
        }
    }
    free(scan.window);
    json_stream_destroy(scan.stream);
    return status;
}

int scan_fail(int status, const Error *error) {
    if (status < STATUS_SIGNAL) {
        return command_fail(status, error);
    }
    // Whoever closes a pipe, as `head` does, has had enough.
    if (status != STATUS_SIGNAL + SIGPIPE) {
        console_say("Stopped before the end. No file was written.");
    }
    return status;
}
