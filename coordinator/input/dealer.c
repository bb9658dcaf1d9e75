#include "coordinator/input/dealer.h"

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
    const DealerClient *client;
    JsonStream *stream;
    size_t next_file;
    bool file_is_open;
    Task *window; // a ring
    size_t window_size;
    uint64_t started;
    uint64_t delivered;
    uint64_t rows;
    Progress progress;
} Dealer;

// Dealing out

static bool is_for_one_worker(const Dealer *dealer, const InputFile *file) {
    return file->expected && file->expected->tally.text_bytes <= WHOLE_FILE_BYTES &&
           !dealer->client->answers_are_large;
}

// Returns false at the file's end.
static bool add_item(Dealer *dealer, Task *task, Buffer *request) {
    const char *path = dealer->input->files[task->file].path;
    JsonItem item;
    dealer->file_is_open =
        (dealer->file_is_open || scan_file_open(dealer->stream, path, &task->ending)) &&
        scan_file_next(dealer->stream, &item, &task->ending);
    if (dealer->file_is_open) {
        scan_item_encode(&(ScanItem){{task->file, item.line}, item.text}, request);
    }
    return dealer->file_is_open;
}

// A piece runs over many small files, but stops after one whose ending has to be looked at.
static void add_piece(Dealer *dealer, Task *task, Buffer *request) {
    for (size_t steps = 0; steps < PIECE_ITEMS && request->length < PIECE_BYTES; steps++) {
        task->file = dealer->next_file;
        if (add_item(dealer, task, request)) {
            continue;
        }
        dealer->next_file++;
        task->ends_file =
            task->ending.failed || dealer->input->is_dataset || task->ending.totals.items == 0;
        if (task->ends_file || dealer->next_file == dealer->input->file_count) {
            return;
        }
    }
}

static bool next_job(void *context, PoolJob *job) {
    Dealer *dealer = context;
    const Input *input = dealer->input;
    if (dealer->next_file == input->file_count ||
        dealer->started - dealer->delivered == dealer->window_size) {
        return false;
    }
    const InputFile *file = &input->files[dealer->next_file];
    Task *task = &dealer->window[dealer->started++ % dealer->window_size];
    task->file = dealer->next_file;
    task->is_whole = task->ends_file = is_for_one_worker(dealer, file);
    job->name = dealer->client->job;
    job->data = task;
    snprintf(job->label, sizeof job->label, "records of %s", file->path);
    ScanRequest request = {input->is_dataset, input->plan.settings,
                           task->is_whole ? str_from(file->path) : STR("")};
    scan_request_encode(&request, &job->request);
    buffer_append(&job->request, dealer->client->options);
    if (task->is_whole) {
        dealer->next_file++;
    } else {
        add_piece(dealer, task, &job->request);
    }
    return true;
}

// Handing on

void dealer_report_row(Input *input, const ScanRow *row, const char *kernel_name) {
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
    } else if (!found.is_plain_zstd) {
        findings_add_file(findings, PROBLEM_CHECKSUM, file->path,
                          "the file is not zstd data of the plain kind that loaders read");
    }
}

static void deliver_ending(Dealer *dealer, const Task *task) {
    Findings *findings = &dealer->input->findings;
    const InputFile *file = &dealer->input->files[task->file];
    if (task->ending.failed) {
        findings_add(findings, (Finding){PROBLEM_UNREADABLE, file->path, task->ending.failed_line,
                                         NULL, task->ending.error.message});
    } else if (file->expected) {
        compare_with_manifest(findings, file, task->ending.totals);
    } else {
        findings_add_file(findings, PROBLEM_UNREADABLE, file->path, "the file holds no records");
    }
    if (file->expected && file->expected->ends_batch && dealer->client->batch_end) {
        dealer->client->batch_end(dealer->client->context, file);
    }
}

static bool may_go_on(const Dealer *dealer, Error *error) {
    return !dealer->client->stops_at_problem || dealer->input->findings.total == 0 ||
           error_set(error, "%s cannot be used as it is", dealer->input->path);
}

static bool deliver(Dealer *dealer, const Task *task, Error *error) {
    const DealerClient *client = dealer->client;
    MessageReader rows = {buffer_text(&task->answers[SCAN_ROWS]), false};
    while (rows.rest.length > 0 && !rows.failed) {
        ScanRow row = scan_row_decode(&rows);
        row.place.file = task->is_whole ? task->file : row.place.file;
        rows.failed = rows.failed || row.place.file > task->file;
        if (!rows.failed &&
            (!client->row(client->context, &row, &rows, error) || !may_go_on(dealer, error))) {
            return false;
        }
        dealer->rows++;
    }
    MessageReader summary = {buffer_text(&task->answers[SCAN_SUMMARY]), false};
    if (client->summary) {
        client->summary(client->context, &summary);
    }
    if (!message_finished(&rows) || !message_finished(&summary)) {
        return error_set(error, "a worker's answer for %s is malformed",
                         dealer->input->files[task->file].path);
    }
    if (task->ends_file) {
        deliver_ending(dealer, task);
    }
    return may_go_on(dealer, error);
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
    Dealer *dealer = context;
    Task *task = job->data;
    ScanEnding unused;
    scan_ending_decode(result, task->is_whole ? &task->ending : &unused);
    if (!message_finished(result)) {
        error_set(error, "a malformed result");
        return POOL_REJECT;
    }
    task->is_done = true;
    while ((task = &dealer->window[dealer->delivered % dealer->window_size])->is_done) {
        if (!deliver(dealer, task, error)) {
            return POOL_ABORT;
        }
        forget_answers(task);
        dealer->delivered++;
    }
    return POOL_ACCEPT;
}

static void restart_job(void *context, PoolJob *job) {
    (void)context;
    forget_answers(job->data);
}

static void show_progress(void *context) {
    Dealer *dealer = context;
    progress_show(&dealer->progress, dealer->rows, dealer->input->expected_records);
}

int dealer_run(Input *input, PoolOptions options, const DealerClient *client, Error *error) {
    Dealer dealer = {
        .input = input,
        .client = client,
        .stream = json_stream_create(),
        .window_size = (size_t)pool_worker_limit(options) * TASKS_PER_WORKER,
        .progress = progress_start("records", 0),
    };
    dealer.window = memory_allocate(dealer.window_size, sizeof *dealer.window);
    PoolClient pool_client = {.context = &dealer,
                              .next = next_job,
                              .data = take_data,
                              .done = finish_job,
                              .restart = restart_job,
                              .tick = show_progress};
    int status = may_go_on(&dealer, error) ? pool_run(options, &pool_client, error) : STATUS_FAILED;
    progress_end(&dealer.progress);
    for (size_t i = 0; i < dealer.window_size; i++) {
        for (size_t channel = 0; channel < SCAN_CHANNEL_COUNT; channel++) {
            buffer_free(&dealer.window[i].answers[channel]);
        }
    }
    free(dealer.window);
    json_stream_destroy(dealer.stream);
    return status;
}

int dealer_fail(int status, const Error *error) {
    if (status < STATUS_SIGNAL) {
        return command_fail(status, error);
    }
    // Whoever closes a pipe, as `head` does, has had enough.
    if (status != STATUS_SIGNAL + SIGPIPE) {
        console_say("Stopped before the end. No file was written.");
    }
    return status;
}
