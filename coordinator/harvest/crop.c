#include "coordinator/harvest/crop.h"

#include "common/path.h"
#include "common/table.h"
#include "coordinator/progress.h"
#include "coordinator/status.h"

#include <stdio.h>

typedef struct {
    Crop *crop;
    const Sources *sources;
    const HarvestSetup *setup;
    size_t next;
    size_t done;
    Progress progress;
} Gatherer;

static void leave_out(Gatherer *gatherer, const SourceEntry *entry, Omission omission,
                      const char *reason) {
    Buffer *answer = &gatherer->crop->answers[entry->file.number];
    Path place = path_shown(entry->file.shown.data);
    buffer_clear(answer);
    harvest_outcome_encode(&(HarvestOutcome){.kernel.place = str_from(place.text),
                                             .omission = omission,
                                             .reason = str_from(reason)},
                           answer);
    gatherer->done++;
}

static Buffer *answer_of(const Gatherer *gatherer, const PoolJob *job) {
    return &gatherer->crop->answers[((const SourceEntry *)job->data)->file.number];
}

static bool on_next(void *context, PoolJob *job) {
    Gatherer *gatherer = context;
    while (gatherer->next < gatherer->sources->count) {
        SourceEntry *entry = &gatherer->sources->entries[gatherer->next++];
        if (entry->omission != OMISSION_NONE) {
            leave_out(gatherer, entry, entry->omission, entry->reason);
            continue;
        }
        harvest_setup_encode(gatherer->setup, &job->request);
        harvest_file_encode(&entry->file, &job->request);
        snprintf(job->label, sizeof job->label, "%s", entry->file.shown.data);
        job->name = HARVEST_JOB;
        job->data = entry;
        return true;
    }
    return false;
}

static PoolVerdict on_data(void *context, PoolJob *job, uint32_t channel, Str bytes, Error *error) {
    if (channel != 0) {
        error_set(error, "data on an unknown channel");
        return POOL_REJECT;
    }
    buffer_append(answer_of(context, job), bytes);
    return POOL_ACCEPT;
}

static PoolVerdict on_done(void *context, Pool *pool, PoolJob *job, MessageReader *result,
                           Error *error) {
    (void)pool;
    Gatherer *gatherer = context;
    MessageReader answer = {.rest = buffer_text(answer_of(gatherer, job))};
    while (answer.rest.length > 0 && !answer.failed) {
        harvest_outcome_decode(&answer);
    }
    if (answer.failed || !message_finished(result)) {
        error_set(error, "outcomes that cannot be read");
        return POOL_REJECT;
    }
    gatherer->done++;
    return POOL_ACCEPT;
}

static void on_restart(void *context, PoolJob *job) {
    buffer_clear(answer_of(context, job));
}

static void on_give_up(void *context, PoolJob *job, const char *cause) {
    Error reason;
    error_set(&reason, "every worker failed on it; the last %s", cause);
    leave_out(context, job->data, OMISSION_UNREADABLE, reason.message);
}

static void on_tick(void *context) {
    Gatherer *gatherer = context;
    progress_show(&gatherer->progress, gatherer->done, gatherer->sources->count);
}

// The first of equal sources is kept.
static void sift(Crop *crop) {
    Table *first_of_source = NULL;
    Arena arena = {0};
    crop->kernels = ARENA_ARRAY(&crop->arena, HarvestedKernel, crop->count);
    for (Yield *yield = crop->yields; yield < crop->yields + crop->count; yield++) {
        HarvestOutcome *outcome = &yield->outcome;
        if (outcome->omission != OMISSION_NONE) {
            continue;
        }
        void **first = table_at(&first_of_source, outcome->kernel.source, &arena);
        if (*first) {
            outcome->omission = OMISSION_DUPLICATE;
            outcome->reason = STR("the same source as an earlier record");
            outcome->cause_place = ((const HarvestedKernel *)*first)->place;
        } else {
            *first = &outcome->kernel;
            crop->kernels[crop->kernel_count++] = outcome->kernel;
        }
    }
    arena_free(&arena);
}

static void read_answers(Crop *crop, const Sources *sources) {
    Buffer yields = {0};
    for (size_t i = 0; i < sources->count; i++) {
        for (MessageReader answer = {.rest = buffer_text(&crop->answers[i])};
             answer.rest.length > 0; crop->count++) {
            Yield yield = {&sources->entries[i], harvest_outcome_decode(&answer)};
            buffer_append(&yields, (Str){(const char *)&yield, sizeof yield});
        }
    }
    crop->yields =
        memcpy(arena_take(&crop->arena, yields.length), buffer_text(&yields).data, yields.length);
    buffer_free(&yields);
}

int crop_gather(Crop *crop, const Sources *sources, const HarvestSetup *setup, PoolOptions pool,
                Error *error) {
    crop->answer_count = sources->count;
    crop->answers = ARENA_ARRAY(&crop->arena, Buffer, sources->count);
    Gatherer gatherer = {crop, sources, setup, .progress = progress_start("files", 0)};
    PoolClient client = {.context = &gatherer,
                         .next = on_next,
                         .data = on_data,
                         .done = on_done,
                         .restart = on_restart,
                         .give_up = on_give_up,
                         .tick = on_tick};
    int status = pool_run(pool, &client, error);
    progress_end(&gatherer.progress);
    if (status == STATUS_DONE) {
        read_answers(crop, sources);
        sift(crop);
    }
    return status;
}

void crop_free(Crop *crop) {
    for (size_t i = 0; i < crop->answer_count; i++) {
        buffer_free(&crop->answers[i]);
    }
    arena_free(&crop->arena);
}
