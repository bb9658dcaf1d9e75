#include "coordinator/verify/checker.h"

#include "common/text.h"
#include "coordinator/pool/pool.h"
#include "coordinator/progress.h"

#include <inttypes.h>
#include <stdio.h>

// Where there may be a GPU, the first job finds out, and the others wait for it.
typedef enum { GPU_IN_DOUBT, GPU_ASKED_ABOUT, GPU_SETTLED } GpuInquiry;

typedef struct {
    VerifyRequest request;
    uint32_t workers;
    Stock *stock;
    Summary *summary;
    GpuInquiry inquiry;
    uint64_t dealt, checked, total;
    Progress progress;
} Checker;

static bool next_job(void *context, PoolJob *job) {
    Checker *checker = context;
    job->name = VERIFY_JOB;
    verify_request_encode(&checker->request, &job->request);
    if (checker->inquiry != GPU_SETTLED) {
        bool is_first = checker->inquiry == GPU_IN_DOUBT;
        checker->inquiry = GPU_ASKED_ABOUT;
        (void)snprintf(job->label, sizeof job->label, "the search for a GPU");
        return is_first;
    }
    size_t count = stock_deal(checker->stock, checker->workers, &job->request);
    (void)snprintf(job->label, sizeof job->label, "records %" PRIu64 " to %" PRIu64,
                   checker->dealt + 1, checker->dealt + count);
    checker->dealt += count;
    return count > 0;
}

static void settle_gpu(Checker *checker, const VerifyStanding *standing) {
    text_append_printable(&checker->summary->gpu_name, standing->gpu_name);
    text_append_printable(&checker->summary->gpu_trouble, standing->gpu_trouble);
    checker->request.gpu = standing->gpu_name.length > 0;
    checker->inquiry = GPU_SETTLED;
}

static bool is_well_formed(MessageReader outcomes) {
    while (outcomes.rest.length > 0 && !outcomes.failed) {
        verify_outcome_decode(&outcomes);
    }
    return !outcomes.failed;
}

static PoolVerdict finish_job(void *context, Pool *pool, PoolJob *job, MessageReader *result,
                              Error *error) {
    (void)pool, (void)job;
    Checker *checker = context;
    VerifyStanding standing = verify_standing_decode(result);
    if (!is_well_formed(*result)) {
        error_set(error, "a malformed result");
        return POOL_REJECT;
    }
    if (standing.obstacle.length > 0) {
        error_set(error, "the check could not be made: %.*s", STR_ARGS(standing.obstacle));
        return POOL_ABORT;
    }
    if (checker->inquiry != GPU_SETTLED) {
        settle_gpu(checker, &standing);
    }
    for (uint64_t last = UINT64_MAX; result->rest.length > 0;) {
        VerifyOutcome outcome = verify_outcome_decode(result);
        summary_add(checker->summary, outcome);
        checker->checked += outcome.number != last;
        last = outcome.number;
    }
    return POOL_ACCEPT;
}

static void show_progress(void *context) {
    Checker *checker = context;
    progress_show(&checker->progress, checker->checked, checker->total);
}

int checker_run(VerifyRequest request, uint32_t workers, Stock *stock, uint64_t total,
                Summary *summary, Error *error) {
    Checker checker = {.request = request,
                       .workers = workers,
                       .stock = stock,
                       .summary = summary,
                       .inquiry = request.gpu ? GPU_IN_DOUBT : GPU_SETTLED,
                       .total = total,
                       .progress = progress_start("records", 0)};
    PoolClient client = {
        .context = &checker, .next = next_job, .done = finish_job, .tick = show_progress};
    // A worker is silent while it waits for a sandbox, which has its own limit of time.
    int status = pool_run((PoolOptions){workers, UINT32_MAX}, &client, error);
    progress_end(&checker.progress);
    return status;
}
