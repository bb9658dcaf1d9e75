#include "coordinator/run/session.h"

#include "coordinator/console.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/plan_file.h"
#include "coordinator/dataset/report_file.h"
#include "coordinator/run/advice.h"
#include "coordinator/status.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

// The dataset is sound at every moment, so there is nothing to tidy first.
static void stop_at_once(int number) {
    static const char NOTE[] = "Stopped. To resume, run the same command again.\n";
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) > 0) {
        ssize_t written = write(STDERR_FILENO, NOTE, sizeof NOTE - 1);
        (void)written;
    }
    _exit(STATUS_SIGNAL + number);
}

void session_watch_signals(void) {
    signal(SIGINT, stop_at_once);
    signal(SIGTERM, stop_at_once);
}

static bool check_fit(const char *directory, const Plan *found, const Plan *wanted, Error *error) {
    if (found->settings.generator_version != wanted->settings.generator_version) {
        return advice_on_versions(directory, found, wanted->settings.generator_version, error);
    }
    if (plan_matches(found, wanted, error)) {
        return true;
    }
    if (settings_are_of_harvest(&found->settings) || settings_are_of_harvest(&wanted->settings)) {
        return error_set(error,
                         "%s holds a dataset with other settings: %s\n"
                         "Nothing was changed. Choose another directory.",
                         directory, error->message);
    }
    return error_set(error,
                     "%s holds a dataset with other settings: %s\n"
                     "Nothing was changed. Choose another directory, or carry on with it: %s",
                     directory, error->message, advice_command("resume", directory).text);
}

static bool inspect(Session *session, const Plan *wanted, Error *error) {
    Dataset *dataset = &session->dataset;
    dataset_close(dataset);
    if (!dataset_inspect(session->directory, dataset, error)) {
        return false;
    }
    if (dataset->kind == DATASET_FOREIGN) {
        dataset_explain_absence(dataset, error);
        return error_set(error, "%s\nNothing was changed. Choose a new or empty directory.",
                         error->message);
    }
    return dataset->kind == DATASET_NONE ||
           check_fit(session->directory, &dataset->plan, wanted, error);
}

static bool make_directory(const Session *session, Error *error) {
    const char *directory = session->directory;
    return session->dataset.listing.exists ||
           (durable_make_directory(directory, error) &&
            durable_sync_directory(path_join(directory, "..").text, error));
}

bool session_open(Session *session, const char *directory, const Plan *wanted, Part part,
                  Error *error) {
    *session = (Session){.directory = directory, .part = part, .lock = LOCK_NONE, .plan = *wanted};
    session_watch_signals();
    // The first look keeps the lock file out of other people's directories. The second one counts.
    if (!inspect(session, wanted, error) || !make_directory(session, error) ||
        !lock_acquire(&session->lock, directory, part, error) || !inspect(session, wanted, error)) {
        return false;
    }
    if (session->lock.is_unsupported) {
        console_say("farm: warning: the file system of %s has no locks; start no second run there",
                    directory);
    }
    if (session->dataset.kind == DATASET_FOUND) {
        plan_cover(&session->plan, &session->dataset.plan);
    }
    return true;
}

static bool record_plan(const Session *session, Error *error) {
    const char *directory = session->directory;
    Plan plan = session->plan;
    Plan before = session->dataset.plan;
    // Another part may have written its plan since this one looked.
    if (session->part.of > 1 && plan_file_read(directory, &before, error) == PLAN_FILE_SOUND) {
        if (!check_fit(directory, &before, &plan, error)) {
            return false;
        }
        plan_cover(&plan, &before);
    }
    bool grows = plan.count > before.count || plan.target_bytes > 0;
    return (!grows || stats_withdraw(directory, error)) && plan_file_write(directory, &plan, error);
}

static bool sweep(const Session *session, Error *error) {
    const BatchNumbers *staged = &session->dataset.listing.staged;
    for (size_t i = 0; i < staged->count; i++) {
        if (part_has(session->part, staged->items[i]) &&
            !durable_remove_folder(layout_staging(session->directory, staged->items[i]).text,
                                   error)) {
            return false;
        }
    }
    return session->part.of > 1 || listing_remove_temporaries(session->directory, error);
}

static bool will_change_data(const Session *session) {
    return inventory_lack_count(&session->inventory) > 0 || session->plan.target_bytes > 0 ||
           session->dataset.plan_is_lost;
}

bool session_begin(Session *session, Error *error) {
    // What lies beyond the old end is not farm's, so growing must not take it for a damaged batch.
    const Dataset *dataset = &session->dataset;
    const Plan *known = dataset->plan_is_lost ? &session->plan : &dataset->plan;
    // Parts leave this look at every batch to their merge.
    if (session->part.of <= 1 && !dataset_check_no_strays(dataset, known, error)) {
        return false;
    }
    // Sweeping first makes room on a disk that has filled up.
    if (!sweep(session, error) ||
        (will_change_data(session) && !report_file_withdraw_all(session->directory, error))) {
        return false;
    }
    lock_begin_turn(&session->lock);
    bool ok = record_plan(session, error);
    lock_end_turn(&session->lock);
    return ok;
}

bool session_mark_part(const Session *session, Part part, Error *error) {
    Path marker = layout_part_marker(session->directory, part);
    return durable_write_file(session->directory, path_base_name(marker.text), STR(""), error);
}

bool session_unmark_parts(const Session *session, Error *error) {
    const Listing *listing = &session->dataset.listing;
    for (size_t i = 0; i < listing->part_count; i++) {
        if (!durable_remove(layout_part_marker(session->directory, listing->parts[i]).text,
                            error)) {
            return false;
        }
    }
    return true;
}

bool session_finish(Session *session, Stats *stats, Error *error) {
    const char *directory = session->directory;
    return dataset_check_no_strays(&session->dataset, &session->plan, error) &&
           stats_collect(directory, &session->plan, stats, error) &&
           plan_file_write(directory, &session->plan, error) &&
           session_unmark_parts(session, error) && stats_publish(directory, stats, error);
}

void session_close(Session *session) {
    inventory_free(&session->inventory);
    dataset_close(&session->dataset);
    lock_release(&session->lock);
}
