// Each worker has a seat, which holds at most one job. A job stays in its seat until it is done,
// however many workers it takes. Events only record what has happened; `advance` then decides what
// is to start or end.
#include "coordinator/pool/pool.h"

#include "common/interrupt.h"
#include "common/memory.h"
#include "coordinator/console.h"
#include "coordinator/pool/child.h"
#include "coordinator/pool/errands.h"
#include "coordinator/pool/resources.h"
#include "coordinator/status.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

// Silence is counted in ticks rather than read from a clock. So time in which the coordinator
// itself stood still, after Ctrl-Z or on a stalled disk, is not held against the workers.
enum { TICKS_PER_SECOND = 10 };

enum {
    FAREWELL_TICKS = 5 * TICKS_PER_SECOND, // for a worker to exit once its socket is closed
    GRACE_TICKS = TICKS_PER_SECOND,        // for deferred work to begin after a signal
    SPARE_ERRANDS = 16,                    // may be pending, beyond one for each seat
};

typedef struct {
    Pool *pool;
    Child child;
    PoolJob job;
    bool has_job;
    uint32_t failures; // of this job
} Seat;

struct Pool {
    const PoolClient *client;
    uint32_t timeout_seconds;
    Seat *seats;
    uint32_t seat_count;
    Errands *errands;

    int status; // other than STATUS_DONE once the run is stopping
    Error *error;
    uint32_t ticks_since_signal;
    bool closed;

    uv_loop_t loop;
    uv_timer_t ticker;
    uv_idle_t next_turn;
};

static void advance(Pool *pool);

static bool is_stopping(const Pool *pool) {
    return pool->status != STATUS_DONE;
}

static void stop(Pool *pool, int status) {
    if (is_stopping(pool)) {
        return;
    }
    pool->status = status;
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        child_kill(&pool->seats[i].child, "was stopped");
    }
}

static void heed_signals(Pool *pool) {
    if (interrupt_signal()) {
        stop(pool, STATUS_SIGNAL + interrupt_signal());
    }
}

// What fails after a signal, such as a write that was given up, is no failure.
static void fail(Pool *pool, const Error *error) {
    heed_signals(pool);
    if (!is_stopping(pool)) {
        *pool->error = *error;
        stop(pool, STATUS_FAILED);
    }
}

static PoolVerdict reject(Error *error, const char *what) {
    error_set(error, "%s", what);
    return POOL_REJECT;
}

static PoolVerdict hear_data(Seat *seat, MessageReader *fields, Error *error) {
    const PoolClient *client = seat->pool->client;
    uint32_t channel = (uint32_t)message_take_at_most(fields, UINT32_MAX);
    Str bytes = message_take_bytes(fields);
    if (!message_finished(fields) || !client->data) {
        return reject(error, "a data frame that cannot be read");
    }
    return client->data(client->context, &seat->job, channel, bytes, error);
}

static PoolVerdict hear_pulse(Seat *seat, MessageReader *fields, Error *error) {
    const PoolClient *client = seat->pool->client;
    uint64_t units = message_take_number(fields);
    if (!message_finished(fields)) {
        return reject(error, "a pulse that cannot be read");
    }
    if (client->pulse) {
        client->pulse(client->context, &seat->job, units);
    }
    return POOL_ACCEPT;
}

static PoolVerdict hear_done(Seat *seat, MessageReader *fields, Error *error) {
    const PoolClient *client = seat->pool->client;
    PoolVerdict verdict = client->done(client->context, seat->pool, &seat->job, fields, error);
    seat->has_job = verdict == POOL_REJECT;
    return verdict;
}

static PoolVerdict hear_failed(Seat *seat, MessageReader *fields, Error *error) {
    Str reason = message_take_bytes(fields);
    if (!message_finished(fields)) {
        return reject(error, "a failure that cannot be read");
    }
    error_set(error, "%s: %.*s", seat->job.label, STR_ARGS(reason));
    return POOL_ABORT;
}

static PoolVerdict hear(Seat *seat, Frame *frame, Error *error) {
    if (!seat->has_job) {
        return reject(error, "a frame outside any job");
    }
    switch (frame->type) {
    case FRAME_DATA:
        return hear_data(seat, &frame->fields, error);
    case FRAME_PULSE:
        return hear_pulse(seat, &frame->fields, error);
    case FRAME_DONE:
        return hear_done(seat, &frame->fields, error);
    case FRAME_FAILED:
        return hear_failed(seat, &frame->fields, error);
    case FRAME_JOB:
        break;
    }
    return reject(error, "a job for the coordinator");
}

static void on_heard(void *owner, Frame *frame) {
    Seat *seat = owner;
    Error error;
    switch (hear(seat, frame, &error)) {
    case POOL_ACCEPT:
        break;
    case POOL_REJECT:
        child_kill(&seat->child, "sent nonsense (%s)", error.message);
        break;
    case POOL_ABORT:
        fail(seat->pool, &error);
        break;
    }
    if (!seat->has_job) {
        advance(seat->pool);
    }
}

static void retry(Seat *seat, const char *cause) {
    const PoolClient *client = seat->pool->client;
    if (++seat->failures == POOL_MAX_ATTEMPTS && client->give_up) {
        client->give_up(client->context, &seat->job, cause);
        seat->has_job = false;
        return;
    }
    if (seat->failures == POOL_MAX_ATTEMPTS) {
        Error error;
        error_set(&error, "giving up on %s after %d attempts: the last worker %s", seat->job.label,
                  POOL_MAX_ATTEMPTS, cause);
        fail(seat->pool, &error);
        return;
    }
    console_say("farm: warning: a worker %s; redoing %s", cause, seat->job.label);
    if (client->restart) {
        client->restart(client->context, &seat->job);
    }
}

static void on_gone(void *owner, const char *cause) {
    Seat *seat = owner;
    heed_signals(seat->pool);
    if (seat->has_job && !is_stopping(seat->pool)) {
        retry(seat, cause);
    }
    advance(seat->pool);
}

static bool take_job(Seat *seat) {
    Pool *pool = seat->pool;
    if (is_stopping(pool) || errands_pending(pool->errands) >= pool->seat_count + SPARE_ERRANDS) {
        return false;
    }
    seat->job = (PoolJob){.request = seat->job.request};
    buffer_clear(&seat->job.request);
    seat->failures = 0;
    seat->has_job = pool->client->next(pool->client->context, &seat->job);
    return seat->has_job;
}

static void send_job(Seat *seat) {
    child_send_job(&seat->child, seat->job.name, buffer_text(&seat->job.request));
}

static void feed_idle_workers(Pool *pool) {
    for (Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->child.state == CHILD_RUNNING && !seat->has_job) {
            if (!take_job(seat)) {
                return;
            }
            send_job(seat);
        }
    }
}

// A seat with a job and no worker, or NULL. Jobs that are to be redone come first.
static Seat *seat_in_need(Pool *pool) {
    Seat *empty = NULL;
    for (Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->child.state == CHILD_ABSENT && seat->has_job) {
            return seat;
        }
        if (seat->child.state == CHILD_ABSENT && !empty) {
            empty = seat;
        }
    }
    return empty && take_job(empty) ? empty : NULL;
}

static void on_next_turn(uv_idle_t *handle) {
    uv_idle_stop(handle);
    advance(handle->data);
}

// Starting a process takes a while, so the loop gets a turn between one and the next.
static void start_one_worker(Pool *pool) {
    Seat *seat = is_stopping(pool) ? NULL : seat_in_need(pool);
    if (!seat) {
        return;
    }
    Error error;
    if (child_start(&seat->child, &pool->loop, (ChildListener){seat, on_heard, on_gone}, &error)) {
        send_job(seat);
        uv_idle_start(&pool->next_turn, on_next_turn);
        return;
    }
    error_set(&error, "cannot start worker %td of %" PRIu32 ": %s%s", seat - pool->seats + 1,
              pool->seat_count, error.message, seat > pool->seats ? "; try fewer --workers" : "");
    fail(pool, &error);
}

static bool has_work(const Pool *pool) {
    for (uint32_t i = 0; i < pool->seat_count && !is_stopping(pool); i++) {
        if (pool->seats[i].has_job) {
            return true;
        }
    }
    return errands_pending(pool->errands) > 0;
}

// Returns whether all have gone.
static bool dismiss_workers(Pool *pool) {
    bool gone = true;
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        child_dismiss(&pool->seats[i].child);
        gone = gone && pool->seats[i].child.state == CHILD_ABSENT;
    }
    return gone;
}

static void close_handles(Pool *pool) {
    pool->closed = true;
    errands_close(pool->errands);
    uv_close((uv_handle_t *)&pool->ticker, NULL);
    uv_close((uv_handle_t *)&pool->next_turn, NULL);
}

static void advance(Pool *pool) {
    if (pool->closed) {
        return;
    }
    heed_signals(pool);
    feed_idle_workers(pool);
    start_one_worker(pool);
    if (!has_work(pool) && dismiss_workers(pool)) {
        close_handles(pool);
    }
}

static void watch_for_silence(Seat *seat) {
    Child *child = &seat->child;
    uint32_t seconds = seat->pool->timeout_seconds;
    uint64_t patience = (uint64_t)seconds * TICKS_PER_SECOND;
    uint64_t farewell = patience < FAREWELL_TICKS ? patience : FAREWELL_TICKS;
    if (child->state == CHILD_LEAVING && ++child->silent_ticks > farewell) {
        child_kill(child, "closed its socket but did not exit");
    } else if (child->state == CHILD_RUNNING && seat->has_job && ++child->silent_ticks > patience) {
        child_kill(child, "was silent for %" PRIu32 " s", seconds);
    }
}

static void on_tick(uv_timer_t *ticker) {
    Pool *pool = ticker->data;
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        watch_for_silence(&pool->seats[i]);
    }
    if (interrupt_signal() && ++pool->ticks_since_signal == GRACE_TICKS) {
        errands_cancel(pool->errands);
    }
    if (pool->client->tick) {
        pool->client->tick(pool->client->context);
    }
    if (interrupt_signal()) {
        advance(pool);
    }
}

static void on_errand_settled(void *pool, const Error *failure) {
    if (failure) {
        fail(pool, failure);
    }
    advance(pool);
}

static void open_handles(Pool *pool) {
    pool->errands = errands_create(&pool->loop, on_errand_settled, pool);
    uv_idle_init(&pool->loop, &pool->next_turn);
    uv_timer_init(&pool->loop, &pool->ticker);
    pool->next_turn.data = pool->ticker.data = pool;
    uv_timer_start(&pool->ticker, on_tick, 1000 / TICKS_PER_SECOND, 1000 / TICKS_PER_SECOND);
}

static void open_seats(Pool *pool, uint32_t count) {
    pool->seats = memory_allocate(count, sizeof(Seat));
    pool->seat_count = count;
    for (uint32_t i = 0; i < count; i++) {
        pool->seats[i].pool = pool;
    }
}

static void close_seats(Pool *pool) {
    for (Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->has_job && pool->client->abandon) {
            pool->client->abandon(pool->client->context, &seat->job);
        }
        buffer_free(&seat->job.request);
    }
    free(pool->seats);
}

static bool open_loop(uv_loop_t *loop, Error *error) {
    if (!resources_claim_descriptors(error)) {
        return false;
    }
    int code = uv_loop_init(loop);
    return code == 0 || error_set(error, "cannot start workers: %s", uv_strerror(code));
}

int pool_run(PoolOptions options, const PoolClient *client, Error *error) {
    Pool pool = {.client = client, .error = error, .timeout_seconds = options.timeout_seconds};
    if (pool.timeout_seconds == 0) {
        pool.timeout_seconds = POOL_DEFAULT_TIMEOUT_SECONDS;
    }
    if (!open_loop(&pool.loop, error)) {
        return STATUS_FAILED;
    }
    // A job may be sent to a worker that has just died.
    sighandler_t on_broken_pipe = signal(SIGPIPE, SIG_IGN);
    InterruptActions earlier = interrupt_catch();
    open_seats(&pool, pool_worker_limit(options));
    open_handles(&pool);
    advance(&pool);
    uv_run(&pool.loop, UV_RUN_DEFAULT);
    uv_loop_close(&pool.loop);
    close_seats(&pool);
    signal(SIGPIPE, on_broken_pipe);
    interrupt_restore(&earlier);
    bool came_late = pool.status == STATUS_DONE && interrupt_signal();
    return came_late ? STATUS_SIGNAL + interrupt_signal() : pool.status;
}

void pool_defer(Pool *pool, bool (*work)(void *argument, Error *error),
                void (*after)(void *argument, bool succeeded), void *argument) {
    errands_add(pool->errands, (Errand){work, after, argument});
}

uint32_t pool_worker_limit(PoolOptions options) {
    uint32_t workers = options.workers > 0 ? options.workers : resources_cpu_count();
    return workers < POOL_MAX_WORKERS ? workers : POOL_MAX_WORKERS;
}
