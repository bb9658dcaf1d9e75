#include "worker/verify/verify_job.h"

#include "common/memory.h"
#include "common/path.h"
#include "worker/verify/batch.h"
#include "worker/verify/gpu.h"

#include <stdlib.h>

// What lasts from one job to the next.
typedef struct {
    Buffer first_request;
    VerifyRequest request; // read from that
    Python *python;
    Path headers, folder;
    Runner *runner;
    Compiler *compiler;
    Arena arena;
} Verifier;

static Verifier *create(const VerifyRequest *request) {
    Verifier *verifier = memory_allocate(1, sizeof *verifier);
    verify_request_encode(request, &verifier->first_request);
    verifier->request =
        verify_request_decode(&(MessageReader){buffer_text(&verifier->first_request), false});
    verifier->python = python_create(&verifier->request, false);
    verifier->headers = path_format("%.*s", STR_ARGS(request->headers));
    verifier->folder = path_format("%.*s", STR_ARGS(request->folder));
    return verifier;
}

static void release(void *state) {
    Verifier *verifier = state;
    python_destroy(verifier->python);
    if (verifier->runner) {
        runner_close(verifier->runner);
        compiler_destroy(verifier->compiler);
    }
    arena_free(&verifier->arena);
    buffer_free(&verifier->first_request);
    free(verifier);
}

static bool open_runner(Verifier *verifier, Error *error) {
    const VerifyRequest *request = &verifier->request;
    if (verifier->runner) {
        return true;
    }
    const Target *target = target_find(path_format("%.*s", STR_ARGS(request->warp_version)).text);
    if (!target) {
        return error_set(error, "farm cannot run code for Warp %.*s",
                         STR_ARGS(request->warp_version));
    }
    RunnerSettings settings = {.target = target,
                               .warp_headers = verifier->headers.text,
                               .scratch = verifier->folder.text,
                               .seconds = request->timeout_seconds,
                               .unconfined = request->unconfined};
    verifier->runner = runner_open(&settings, error);
    verifier->compiler = verifier->runner ? compiler_create(target) : NULL;
    return verifier->runner != NULL;
}

static void take_and_compare(Batch *batch, MessageReader *items) {
    batch->subjects = ARENA_ARRAY(batch->arena, Subject, VERIFY_MAX_ITEMS);
    while (items->rest.length > 0 && !items->failed && batch->count < VERIFY_MAX_ITEMS) {
        VerifyItem item = verify_item_decode(items);
        Subject *subject = &batch->subjects[batch->count++];
        subject->number = item.number;
        subject->label = item.place;
        batch_compare(batch, subject, item.text);
    }
}

static bool check(Verifier *verifier, Batch *batch, Error *error) {
    const VerifyRequest *request = batch->request;
    if (request->compile) {
        batch_compile(batch);
        batch_compile_plain(batch);
    }
    bool checked =
        python_check(batch->python, error) &&
        (!request->run || (open_runner(verifier, error) &&
                           batch_run(batch, verifier->runner, verifier->compiler, error)));
    python_end_conversation(batch->python);
    return checked && python_check(batch->python, error) &&
           (!request->gpu || gpu_run(batch, error));
}

static void put_outcomes_and_free(Batch *batch, Buffer *result) {
    for (Subject *subject = batch->subjects; subject < batch->subjects + batch->count; subject++) {
        for (size_t i = 0; i < VERIFY_CHECK_COUNT; i++) {
            if (subject->outcomes[i].state != VERIFY_UNCHECKED) {
                verify_outcome_encode(&subject->outcomes[i], result);
            }
        }
        record_free(&subject->record);
    }
}

static bool run(Job *job, MessageReader *fields, Error *error) {
    VerifyRequest request = verify_request_decode(fields);
    if (fields->failed) {
        return error_set(error, "the request is malformed");
    }
    Verifier *verifier = job->state = job->state ? job->state : create(&request);
    arena_reset(&verifier->arena);
    Batch batch = {.request = &request, .arena = &verifier->arena, .python = verifier->python};
    VerifyStanding standing = {0};
    Error obstacle;
    take_and_compare(&batch, fields);
    if (batch.count == 0) {
        gpu_inquire(&request, batch.arena, &standing);
    } else if (!check(verifier, &batch, &obstacle)) {
        standing.obstacle = str_from(obstacle.message);
    }
    verify_standing_encode(&standing, &job->result);
    put_outcomes_and_free(&batch, &job->result);
    return message_finished(fields) || error_set(error, "the request is malformed");
}

const JobType VERIFY_JOB_TYPE = {VERIFY_JOB, run, release};
