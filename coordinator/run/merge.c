#include "coordinator/run/merge.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/cli/command.h"
#include "coordinator/console.h"
#include "coordinator/dataset/staging.h"
#include "coordinator/run/advice.h"
#include "coordinator/run/session.h"

#include <stdlib.h>

typedef struct {
    char *const *directories;
    size_t directory_count;
    const char *model; // the first directory with a dataset, whose settings all must have
    Plan plan;
    Session session;
    Inventory *offers; // by directory; the first is unused
    uint32_t batches_copied;
} Merge;

static bool add_plan(Merge *merge, const Dataset *dataset, Error *error) {
    if (dataset->plan.target_bytes > 0) {
        return error_set(error, "%s is still growing to a target size; finish it first: %s",
                         dataset->directory, advice_command("resume", dataset->directory).text);
    }
    if (!merge->model) {
        merge->model = dataset->directory;
        merge->plan = dataset->plan;
    }
    plan_cover(&merge->plan, &dataset->plan);
    return plan_matches(&dataset->plan, &merge->plan, error) ||
           error_set(error, "%s has other settings than %s: %s\nNothing was changed.",
                     dataset->directory, merge->model, error->message);
}

static bool agree_on_plan(Merge *merge, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < merge->directory_count; i++) {
        bool may_be_new = i == 0 && merge->directory_count > 1;
        Dataset dataset;
        ok = dataset_inspect(merge->directories[i], &dataset, error);
        if (ok && dataset.kind == DATASET_FOUND) {
            ok = add_plan(merge, &dataset, error);
        } else if (ok && !(may_be_new && dataset.kind == DATASET_NONE)) {
            ok = dataset_explain_absence(&dataset, error);
        }
        dataset_close(&dataset);
    }
    return ok;
}

typedef struct {
    Staging staging;
    Split split;
} Copy;

static bool copy_piece(void *context, Str piece, Error *error) {
    Copy *copy = context;
    return staging_append(&copy->staging, copy->split, piece, error);
}

static bool copy_batch(const char *from, const char *to, uint32_t batch, Error *error) {
    Path folder = layout_batch(from, batch);
    Copy copy = {.staging = {.directory = to, .batch = batch}};
    Manifest manifest;
    bool ok = manifest_read(from, batch, &manifest, error);
    for (; ok && copy.split < SPLIT_COUNT; copy.split++) {
        ok = manifest.tally.splits[copy.split].records == 0 ||
             file_read_pieces(layout_split_file(folder.text, copy.split).text, copy_piece, &copy,
                              error);
    }
    if (ok && !staging_matches(&copy.staging, &manifest, error)) {
        ok = error_set(error, "%s changed while it was being copied", folder.text);
    }
    ok = ok && staging_commit(&copy.staging, &manifest, error);
    staging_clear(&copy.staging);
    return ok;
}

// Before anything is changed, since a directory may yet be refused.
static bool weigh_offers(Merge *merge, Error *error) {
    for (size_t i = 1; i < merge->directory_count; i++) {
        Inventory *offer = &merge->offers[i];
        if (!inventory_take(merge->directories[i], &merge->plan, SHARE_WHOLE, offer, error)) {
            return false;
        }
        if (offer->damage.length > 0) {
            console_say("farm: warning: passing over damaged batches:\n%.*s",
                        (int)offer->damage.length - 1, offer->damage.data);
        }
    }
    return true;
}

static bool copy_lacking_batches(Merge *merge, const char *from, const Inventory *offer,
                                 Error *error) {
    Session *session = &merge->session;
    bool ok = true;
    for (uint32_t batch = 0; ok && batch < offer->batch_count; batch++) {
        if (inventory_lacks(&session->inventory, batch) && offer->states[batch] == BATCH_INTACT) {
            ok = copy_batch(from, session->directory, batch, error);
            session->inventory.states[batch] = BATCH_INTACT;
            merge->batches_copied++;
        }
    }
    return ok;
}

// The markers come along, so that a merge that is not complete can name the parts that it lacks.
static bool copy_markers(const Session *session, const char *from, Error *error) {
    Listing listing;
    bool ok = listing_read(from, &listing, error);
    for (size_t i = 0; ok && i < listing.part_count; i++) {
        ok = session_mark_part(session, listing.parts[i], error);
    }
    listing_free(&listing);
    return ok;
}

static bool take_stock(Session *session, Error *error) {
    inventory_free(&session->inventory);
    dataset_close(&session->dataset);
    return dataset_inspect(session->directory, &session->dataset, error) &&
           inventory_take(session->directory, &session->plan, SHARE_WHOLE, &session->inventory,
                          error);
}

static bool gather(Merge *merge, Error *error) {
    Session *session = &merge->session;
    if (!session_open(session, merge->directories[0], &merge->plan, PART_WHOLE, error) ||
        !take_stock(session, error) || !session_begin(session, error)) {
        return false;
    }
    for (size_t i = 1; i < merge->directory_count; i++) {
        if (!copy_markers(session, merge->directories[i], error) ||
            !copy_lacking_batches(merge, merge->directories[i], &merge->offers[i], error)) {
            return false;
        }
    }
    return merge->directory_count == 1 || take_stock(session, error);
}

static int report_lacks(const Session *session) {
    uint32_t of = dataset_division(&session->dataset);
    Buffer lacks = {0};
    advice_append_lacks(&session->inventory, of, &lacks);
    console_say("farm: %s still lacks %s of its %s batches\n%sMake them with %s%s, or name the "
                "directories that hold them, and merge again.",
                path_shown(session->directory).text,
                human_count(inventory_lack_count(&session->inventory)).text,
                human_count(session->inventory.batch_count).text, buffer_cstring(&lacks),
                advice_command("resume", session->directory).text, of > 1 ? " --part I/K" : "");
    buffer_free(&lacks);
    return STATUS_FAILED;
}

static int conclude(Merge *merge) {
    Session *session = &merge->session;
    Error error;
    Stats stats;
    if (!gather(merge, &error)) {
        return command_fail(STATUS_FAILED, &error);
    }
    if (inventory_lack_count(&session->inventory) > 0) {
        return report_lacks(session);
    }
    if (!session_finish(session, &stats, &error)) {
        return command_fail(STATUS_FAILED, &error);
    }
    Buffer text = {0};
    if (merge->batches_copied > 0) {
        buffer_printf(&text, "Copied %s %s.\n", human_count(merge->batches_copied).text,
                      human_plural(merge->batches_copied, "batch", "batches"));
    }
    advice_append_summary(session->directory, &stats, &text);
    return command_report_and_free(&text);
}

int merge_execute(char *const *directories, size_t count) {
    Merge merge = {.directories = directories,
                   .directory_count = count,
                   .session.lock = LOCK_NONE,
                   .offers = memory_allocate(count, sizeof(Inventory))};
    Error error;
    int status = agree_on_plan(&merge, &error) && weigh_offers(&merge, &error)
                     ? conclude(&merge)
                     : command_fail(STATUS_FAILED, &error);
    session_close(&merge.session);
    for (size_t i = 0; i < count; i++) {
        inventory_free(&merge.offers[i]);
    }
    free(merge.offers);
    return status;
}
