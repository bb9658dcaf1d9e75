#include "coordinator/run/run.h"

#include "common/human.h"
#include "coordinator/cli/command.h"
#include "coordinator/console.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/run/advice.h"
#include "coordinator/run/fill.h"
#include "coordinator/run/grow.h"
#include "coordinator/run/session.h"
#include "generator/synth.h"

typedef struct {
    const RunRequest *request;
    Session session;
    Share share;
    Producer producer;
    double started;
} Run;

static Share share_of(const Run *run) {
    const Part *part = &run->request->part;
    const Listing *listing = &run->session.dataset.listing;
    if (part->of > 0) {
        return part->of == 1 ? SHARE_WHOLE : (Share){part, 1};
    }
    return (Share){listing->parts, listing->part_count};
}

static bool settle_size(Run *run, Error *error) {
    const Plan *wanted = &run->request->plan;
    Session *session = &run->session;
    if (run->request->may_lower_count) {
        session->plan = *wanted;
        plan_cover(&session->plan, &(Plan){.count = dataset_records_begun(&session->dataset)});
    }
    if (run->share.count > 0 && session->plan.target_bytes > 0) {
        return error_set(error,
                         "%s is still growing to a target size, which parts cannot share; finish "
                         "it first: %s",
                         session->directory, advice_command("resume", session->directory).text);
    }
    if (wanted->target_bytes == 0 && session->plan.count > wanted->count) {
        console_say("%s keeps its count of %s pairs: a smaller one discards nothing.",
                    session->directory, human_count(session->plan.count).text);
    }
    return true;
}

static bool take_stock(Run *run, Error *error) {
    Session *session = &run->session;
    Plan *plan = &session->plan;
    if (!inventory_take(session->directory, plan, run->share, &session->inventory, error)) {
        return false;
    }
    if (session->inventory.in_state[BATCH_UNSEEN] == 0 && run->request->part.of <= 1) {
        run->share = SHARE_WHOLE;
    }
    if (tally_total(&session->inventory.intact.tally).text_bytes >= plan->target_bytes) {
        plan->target_bytes = 0;
    }
    bool has_work = inventory_lack_count(&session->inventory) > 0 || plan->target_bytes > 0;
    const RunRequest *request = run->request;
    if (has_work && settings_are_of_harvest(&plan->settings) &&
        (!request->kernels || plan->count != request->plan.count || plan->target_bytes > 0)) {
        return error_set(error,
                         "%s was harvested, so its records can come only from its sources. Nothing "
                         "was changed. " ADVICE_HARVEST_AGAIN,
                         session->directory);
    }
    plan->settings.grammar = request->plan.settings.grammar;
    if (has_work && plan->settings.grammar_digest && !plan->settings.grammar.text[0]) {
        return error_set(
            error,
            "%s was made with grammar files. Nothing was changed. Name their folder: %s --grammar DIR",
            session->directory, advice_command("resume", session->directory).text);
    }
    return !has_work || plan->settings.generator_version == SYNTH_VERSION ||
           advice_on_versions(session->directory, plan, SYNTH_VERSION, error);
}

// A dataset that was finished stays whole when one of its parts is run again.
static bool note_share(const Run *run, Error *error) {
    if (run->share.count == 0) {
        return session_unmark_parts(&run->session, error);
    }
    return run->request->part.of == 0 || stats_exist(run->session.directory) ||
           session_mark_part(&run->session, run->request->part, error);
}

static bool write_harvest_report(const RunRequest *request, Error *error) {
    return !request->kernels || durable_write_file(request->directory, DATASET_HARVEST_FILE,
                                                   request->harvest_report, error);
}

static bool prepare(Run *run, Error *error) {
    const RunRequest *request = run->request;
    Part locked = request->part.of > 0 ? request->part : PART_WHOLE;
    if (!session_open(&run->session, request->directory, &request->plan, locked, error)) {
        return false;
    }
    run->share = share_of(run);
    return settle_size(run, error) && take_stock(run, error) &&
           session_begin(&run->session, error) && note_share(run, error) &&
           write_harvest_report(request, error);
}

static void announce(const Session *session) {
    const Inventory *inventory = &session->inventory;
    uint32_t damaged = inventory->in_state[BATCH_DAMAGED];
    if (damaged > 0) {
        console_say("Rebuilding %s damaged %s:\n%.*s", human_count(damaged).text,
                    human_plural(damaged, "batch", "batches"), (int)inventory->damage.length - 1,
                    inventory->damage.data);
    }
    uint64_t present = tally_total(&inventory->intact.tally).records + inventory->short_records;
    if (present > 0 && (inventory_lack_count(inventory) > 0 || session->plan.target_bytes > 0)) {
        console_say("Resuming %s, which has %s %s.", path_shown(session->directory).text,
                    human_count(present).text, human_plural(present, "pair", "pairs"));
    }
}

static int produce(Run *run, Error *error) {
    Session *session = &run->session;
    run->producer = (Producer){.directory = session->directory,
                               .plan = &session->plan,
                               .pool = run->request->pool,
                               .kernels = run->request->kernels};
    int status = fill_gaps(&run->producer, &session->inventory, error);
    if (status == STATUS_DONE && session->plan.target_bytes > 0) {
        status = grow_to_size(&run->producer, error);
    }
    return status;
}

static void append_work_done(const Run *run, Buffer *out) {
    uint64_t made = run->producer.records_made;
    double seconds = progress_clock() - run->started;
    if (made == 0) {
        BUFFER_LITERAL(out, "Nothing to generate.\n");
        return;
    }
    buffer_printf(out, "Generated %s %s in %s (%s pairs/s).\n", human_count(made).text,
                  human_plural(made, "pair", "pairs"), human_duration(seconds).text,
                  human_count((uint64_t)((double)made / seconds)).text);
}

static void append_share_done(const Run *run, Buffer *out) {
    buffer_append_cstring(out, human_plural(run->share.count, "Part", "Parts"));
    for (size_t i = 0; i < run->share.count; i++) {
        buffer_printf(out, "%s %u/%u", i ? "," : "", run->share.parts[i].number,
                      run->share.parts[i].of);
    }
    buffer_printf(out, " of %s %s complete. When all parts are: %s [OTHER_DIR...]\n",
                  path_shown(run->session.directory).text,
                  human_plural(run->share.count, "is", "are"),
                  advice_command("merge", run->session.directory).text);
}

static int finish(Run *run, Error *error) {
    Stats stats;
    bool is_whole = run->share.count == 0;
    if (is_whole && !session_finish(&run->session, &stats, error)) {
        return STATUS_FAILED;
    }
    Buffer text = {0};
    if (!run->request->kernels) {
        append_work_done(run, &text);
    }
    if (is_whole) {
        advice_append_summary(run->session.directory, &stats, &text);
    } else {
        append_share_done(run, &text);
    }
    // The data is safe by now, so a summary that cannot be printed is no failure of the run.
    command_report_and_free(&text);
    return STATUS_DONE;
}

static void say_how_to_resume(const RunRequest *request, int status) {
    if (request->kernels) {
        console_say("%s" ADVICE_HARVEST_AGAIN, status > STATUS_SIGNAL ? "Stopped. " : "");
        return;
    }
    Path command = advice_command("resume", request->directory);
    if (request->part.of > 1) {
        command =
            path_format("%s --part %u/%u", command.text, request->part.number, request->part.of);
    }
    console_say("%sFinished batches are kept. To carry on: %s",
                status > STATUS_SIGNAL ? "Stopped. " : "", command.text);
}

int run_execute(const RunRequest *request) {
    Run run = {.request = request, .started = progress_clock()};
    Error error;
    if (!prepare(&run, &error)) {
        session_close(&run.session);
        return command_fail(STATUS_FAILED, &error);
    }
    announce(&run.session);
    int status = produce(&run, &error);
    if (status == STATUS_DONE) {
        status = finish(&run, &error);
    }
    if (status == STATUS_FAILED) {
        command_fail(status, &error);
    }
    if (status != STATUS_DONE) {
        say_how_to_resume(request, status);
    }
    session_close(&run.session);
    return status;
}
