#include "coordinator/pool/errands.h"

#include "common/memory.h"

#include <pthread.h>
#include <stdlib.h>

// A disk takes several flushes at once in little more than the time of one.
enum { MAX_THREADS = 8 };

typedef enum { OUTCOME_CANCELLED, OUTCOME_SUCCEEDED, OUTCOME_FAILED } Outcome;

typedef struct Entry {
    struct Entry *next;
    Errand errand;
    Outcome outcome;
    Error error;
} Entry;

typedef struct {
    Entry *first;
    Entry *last;
} Queue;

struct Errands {
    void (*settled)(void *owner, const Error *failure);
    void *owner;
    size_t pending;
    pthread_t threads[MAX_THREADS];
    size_t thread_count;
    uv_async_t bell; // rung for each finished entry

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    Queue waiting;
    Queue finished;
    bool closing;
};

static void queue_push(Queue *queue, Entry *entry) {
    entry->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = entry;
    queue->last = entry;
}

static Entry *queue_pop(Queue *queue) {
    Entry *entry = queue->first;
    if (entry) {
        queue->first = entry->next;
    }
    return entry;
}

// NULL when the threads are to end.
static Entry *wait_for_entry(Errands *errands) {
    pthread_mutex_lock(&errands->lock);
    while (!errands->waiting.first && !errands->closing) {
        pthread_cond_wait(&errands->changed, &errands->lock);
    }
    Entry *entry = queue_pop(&errands->waiting);
    pthread_mutex_unlock(&errands->lock);
    return entry;
}

static void perform(Errands *errands, Entry *entry) {
    bool succeeded = entry->errand.work(entry->errand.argument, &entry->error);
    entry->outcome = succeeded ? OUTCOME_SUCCEEDED : OUTCOME_FAILED;
    pthread_mutex_lock(&errands->lock);
    queue_push(&errands->finished, entry);
    pthread_mutex_unlock(&errands->lock);
    uv_async_send(&errands->bell);
}

static void *run_thread(void *errands) {
    for (Entry *entry; (entry = wait_for_entry(errands));) {
        perform(errands, entry);
    }
    return NULL;
}

static void on_bell(uv_async_t *bell) {
    Errands *errands = bell->data;
    pthread_mutex_lock(&errands->lock);
    Queue finished = errands->finished;
    errands->finished = (Queue){0};
    pthread_mutex_unlock(&errands->lock);
    for (Entry *entry; (entry = queue_pop(&finished));) {
        entry->errand.after(entry->errand.argument, entry->outcome == OUTCOME_SUCCEEDED);
        errands->pending--;
        errands->settled(errands->owner, entry->outcome == OUTCOME_FAILED ? &entry->error : NULL);
        free(entry);
    }
}

Errands *errands_create(uv_loop_t *loop, void (*settled)(void *owner, const Error *failure),
                        void *owner) {
    Errands *errands = memory_allocate(1, sizeof *errands);
    errands->settled = settled;
    errands->owner = owner;
    pthread_mutex_init(&errands->lock, NULL);
    pthread_cond_init(&errands->changed, NULL);
    uv_async_init(loop, &errands->bell, on_bell);
    errands->bell.data = errands;
    return errands;
}

static void add_thread_if_all_are_busy(Errands *errands) {
    size_t count = errands->thread_count;
    if (count < errands->pending && count < MAX_THREADS &&
        pthread_create(&errands->threads[count], NULL, run_thread, errands) == 0) {
        errands->thread_count++;
    }
}

void errands_add(Errands *errands, Errand errand) {
    Entry *entry = memory_allocate(1, sizeof *entry);
    entry->errand = errand;
    errands->pending++;
    add_thread_if_all_are_busy(errands);
    if (errands->thread_count == 0) {
        perform(errands, entry);
        return;
    }
    pthread_mutex_lock(&errands->lock);
    queue_push(&errands->waiting, entry);
    pthread_mutex_unlock(&errands->lock);
    pthread_cond_signal(&errands->changed);
}

size_t errands_pending(const Errands *errands) {
    return errands->pending;
}

void errands_cancel(Errands *errands) {
    pthread_mutex_lock(&errands->lock);
    for (Entry *entry; (entry = queue_pop(&errands->waiting));) {
        queue_push(&errands->finished, entry);
    }
    pthread_mutex_unlock(&errands->lock);
    uv_async_send(&errands->bell);
}

static void on_closed(uv_handle_t *bell) {
    Errands *errands = bell->data;
    pthread_cond_destroy(&errands->changed);
    pthread_mutex_destroy(&errands->lock);
    free(errands);
}

void errands_close(Errands *errands) {
    pthread_mutex_lock(&errands->lock);
    errands->closing = true;
    pthread_mutex_unlock(&errands->lock);
    pthread_cond_broadcast(&errands->changed);
    for (size_t i = 0; i < errands->thread_count; i++) {
        pthread_join(errands->threads[i], NULL);
    }
    uv_close((uv_handle_t *)&errands->bell, on_closed);
}
