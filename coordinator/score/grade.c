// Deals the attempts out to the workers, one Warp version after another.
#include "common/memory.h"
#include "coordinator/pool/pool.h"
#include "coordinator/progress.h"
#include "coordinator/score/steps.h"
#include "coordinator/status.h"
#include "language/installation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ATTEMPTS = 256,    // in one job
    ENOUGH_BYTES = 2 << 20, // with the longest record and answer, a request still fits a frame
    // The sandbox stops each step of grading, so a worker's silence is only a last resort. It must
    // outlast every step of preparing a job's records, each slowed tenfold by other work.
    SILENT_STEPS = 10 * (4 * SCORE_MAX_RECORDS + 8),
};

// The attempts of one job.
typedef struct {
    uint32_t attempts[MOST_ATTEMPTS];
    size_t count;
    size_t shown; // as done, in the progress
} Batch;

typedef struct {
    Sheet *sheet;
    const ScoreSettings *settings;
    const Target *target;
    Installation warp;
    size_t share; // of the attempts, for one job

    // What is dealt out next.
    size_t question;
    uint32_t attempt;
    size_t attempts_left; // of that question

    Error *error;
    bool has_failed;
    uint64_t graded;
    uint64_t total;
    Progress progress;
} Grader;

static void go_to_question(Grader *grader, size_t number) {
    const Sheet *sheet = grader->sheet;
    grader->attempts_left = 0;
    for (grader->question = number; grader->question < sheet_question_count(sheet);
         grader->question++) {
        const Question *question = sheet_question(sheet, grader->question);
        if (question->target == grader->target) {
            grader->attempt = question->first_attempt;
            grader->attempts_left = question->attempt_count;
            return;
        }
    }
}

static bool add_question(Grader *grader, Batch *batch, Buffer *request) {
    Sheet *sheet = grader->sheet;
    size_t count = 0;
    size_t bytes = request->length;
    for (uint32_t next = grader->attempt;
         count < grader->attempts_left && batch->count + count < grader->share &&
         bytes < ENOUGH_BYTES;
         count++, next = sheet_attempt(sheet, next)->next) {
        bytes += sheet_attempt(sheet, next)->text.length;
    }
    Spooled record = sheet_question(sheet, grader->question)->record;
    bool is_read = spool_get(&sheet->spool, record, request, grader->error);
    message_put_number(request, count);
    for (grader->attempts_left -= count; is_read && count > 0; count--) {
        const Attempt *attempt = sheet_attempt(sheet, grader->attempt);
        message_put_bytes_header(request, attempt->text.length);
        is_read = spool_get(&sheet->spool, attempt->text, request, grader->error);
        batch->attempts[batch->count++] = grader->attempt;
        grader->attempt = attempt->next;
    }
    return is_read;
}

// A question is parted only if it would overfill a job of its own, since each part prepares it.
static bool fill(Grader *grader, Batch *batch, Buffer *request) {
    for (size_t records = 0; records < SCORE_MAX_RECORDS && grader->attempts_left > 0; records++) {
        if (records > 0 && (batch->count + grader->attempts_left > grader->share ||
                            request->length >= ENOUGH_BYTES)) {
            break;
        }
        if (!add_question(grader, batch, request)) {
            return false;
        }
        if (grader->attempts_left == 0) {
            go_to_question(grader, grader->question + 1);
        }
    }
    return true;
}

static bool next_job(void *context, PoolJob *job) {
    Grader *grader = context;
    const ScoreSettings *settings = grader->settings;
    if (grader->attempts_left == 0 || grader->has_failed) {
        return false;
    }
    job->name = GRADE_JOB;
    snprintf(job->label, sizeof job->label, "the answers from line %" PRIu64,
             sheet_question(grader->sheet, grader->question)->line);
    grade_spec_encode(&(GradeSpec){.warp_version = str_from(grader->target->version),
                                   .warp_headers = str_from(grader->warp.headers.text),
                                   .scratch = str_from(grader->sheet->spool.folder),
                                   .seconds = settings->seconds,
                                   .task = settings->task,
                                   .unconfined = settings->unconfined,
                                   .gpu = settings->gpu},
                      &job->request);
    job->data = memory_allocate(1, sizeof(Batch));
    grader->has_failed = !fill(grader, job->data, &job->request);
    if (grader->has_failed) {
        free(job->data);
    }
    return !grader->has_failed;
}

static void note_progress(void *context, PoolJob *job, uint64_t attempts) {
    Grader *grader = context;
    Batch *batch = job->data;
    for (; batch->shown < attempts && batch->shown < batch->count; batch->shown++) {
        grader->graded += sheet_attempt(grader->sheet, batch->attempts[batch->shown])->answers;
    }
}

static bool is_well_formed(MessageReader result, size_t count) {
    for (size_t i = 0; i < count; i++) {
        message_take_at_most(&result, VERDICT_COUNT - 1);
        message_take_bytes(&result);
    }
    return message_finished(&result);
}

static PoolVerdict finish_job(void *context, Pool *pool, PoolJob *job, MessageReader *result,
                              Error *error) {
    (void)pool;
    Grader *grader = context;
    Batch *batch = job->data;
    if (!is_well_formed(*result, batch->count)) {
        error_set(error, "a malformed result");
        return POOL_REJECT;
    }
    note_progress(grader, job, batch->count);
    bool is_kept = true;
    for (size_t i = 0; is_kept && i < batch->count; i++) {
        Verdict verdict = (Verdict)message_take_number(result);
        is_kept = sheet_grade(grader->sheet, sheet_attempt(grader->sheet, batch->attempts[i]),
                              verdict, message_take_bytes(result), error);
    }
    free(batch);
    return is_kept ? POOL_ACCEPT : POOL_ABORT;
}

static void abandon_job(void *context, PoolJob *job) {
    (void)context;
    free(job->data);
}

static void show_progress(void *context) {
    Grader *grader = context;
    progress_show(&grader->progress, grader->graded, grader->total);
}

static size_t count_attempts(const Sheet *sheet, const Target *target) {
    size_t count = 0;
    for (size_t i = 0; i < sheet_question_count(sheet); i++) {
        const Question *question = sheet_question(sheet, i);
        count += question->target == target ? question->attempt_count : 0;
    }
    return count;
}

static bool find_warp(Grader *grader, const Target *target) {
    return task_answer(grader->settings->task) == TASK_TEXT_PLAIN ||
           count_attempts(grader->sheet, target) == 0 ||
           installation_find(grader->settings->python, target->version, &grader->warp,
                             grader->error);
}

static int grade_target(Grader *grader, const Target *target) {
    PoolOptions options = {grader->settings->workers, grader->settings->seconds * SILENT_STEPS};
    size_t workers = pool_worker_limit(options);
    size_t share = (count_attempts(grader->sheet, target) + workers - 1) / workers;
    grader->share = share < MOST_ATTEMPTS ? share : MOST_ATTEMPTS;
    grader->target = target;
    go_to_question(grader, 0);
    PoolClient client = {.context = grader,
                         .next = next_job,
                         .pulse = note_progress,
                         .done = finish_job,
                         .abandon = abandon_job,
                         .tick = show_progress};
    int status =
        find_warp(grader, target) ? pool_run(options, &client, grader->error) : STATUS_FAILED;
    return status == STATUS_DONE && grader->has_failed ? STATUS_FAILED : status;
}

// Settles the answers that need no worker, and counts the others.
static uint64_t grade_the_obvious(Sheet *sheet) {
    uint64_t left = 0;
    for (size_t i = 0; i < sheet_answer_count(sheet); i++) {
        Attempt *attempt = sheet_attempt_of_answer(sheet, i);
        const Question *question = sheet_question(sheet, attempt->question);
        if (!question->target) {
            attempt->verdict = VERDICT_UNGRADABLE;
            attempt->text = question->record;
        }
        left += question->target != NULL;
    }
    return left;
}

int score_grade(Sheet *sheet, const ScoreSettings *settings, Error *error) {
    Grader grader = {
        .sheet = sheet, .settings = settings, .error = error, .total = grade_the_obvious(sheet)};
    // A missing Warp should show before hours are spent on the records of another.
    for (size_t i = 0; i < target_count(); i++) {
        if (!find_warp(&grader, target_at(i))) {
            return STATUS_FAILED;
        }
    }
    grader.progress = progress_start("answers", 0);
    int status = STATUS_DONE;
    for (size_t i = 0; status == STATUS_DONE && i < target_count(); i++) {
        status = grade_target(&grader, target_at(i));
    }
    progress_end(&grader.progress);
    return status;
}
