#include "coordinator/dataset/recover.h"

#include "coordinator/dataset/stats.h"

typedef struct {
    const char *directory;
    const BatchNumbers *batches;
    Plan plan;      // the candidate
    uint32_t model; // a batch that has it
    size_t supporters;
    size_t strangers;
    uint32_t stranger;
    Error difference;
    uint64_t end; // of the supporters' records
    uint64_t text_bytes;
} Vote;

static bool read_at(const Vote *vote, size_t i, Manifest *manifest) {
    Error unused;
    return manifest_read(vote->directory, vote->batches->items[i], manifest, &unused);
}

// Boyer and Moore's method: if any settings have a majority, they are the last candidate.
static void find_candidate(Vote *vote) {
    size_t lead = 0;
    for (size_t i = 0; i < vote->batches->count; i++) {
        Manifest manifest;
        if (!read_at(vote, i, &manifest)) {
            continue;
        }
        if (lead == 0) {
            vote->plan = manifest.plan;
            vote->model = vote->batches->items[i];
        }
        lead = plan_matches(&manifest.plan, &vote->plan, &vote->difference) ? lead + 1 : lead - 1;
    }
}

static void count_votes(Vote *vote) {
    for (size_t i = 0; i < vote->batches->count; i++) {
        Manifest manifest;
        if (!read_at(vote, i, &manifest)) {
            continue;
        }
        if (!plan_matches(&manifest.plan, &vote->plan, &vote->difference)) {
            vote->strangers++;
            vote->stranger = vote->batches->items[i];
            continue;
        }
        vote->supporters++;
        plan_cover(&vote->plan, &manifest.plan);
        vote->plan.level = manifest.plan.level;
        vote->end = manifest.first + manifest.count;
        vote->text_bytes += tally_total(&manifest.tally).text_bytes;
    }
}

// The manifests of a run that was ended early still have its first size. The stats know better, if
// they end just where the batches do.
static void settle_size(Vote *vote) {
    if (stats_stated_count(vote->directory) == vote->end) {
        vote->plan.count = vote->end;
        vote->plan.target_bytes = 0;
    }
    if (vote->text_bytes >= vote->plan.target_bytes) {
        vote->plan.target_bytes = 0;
    }
    plan_cover(&vote->plan, &(Plan){.count = vote->end});
}

bool recover_plan(const char *directory, const BatchNumbers *batches, Plan *plan, bool *found,
                  Error *error) {
    Vote vote = {.directory = directory, .batches = batches};
    find_candidate(&vote);
    count_votes(&vote);
    if (vote.strangers > 0 && vote.strangers >= vote.supporters) {
        return error_set(error,
                         "%s has lost its " DATASET_PLAN_FILE ", and its batches disagree: %s is "
                         "from another run than %s (%s); move the wrong ones away to carry on",
                         directory, layout_batch_name(vote.stranger).text,
                         layout_batch_name(vote.model).text, vote.difference.message);
    }
    *found = vote.supporters > 0;
    if (*found) {
        settle_size(&vote);
        *plan = vote.plan;
    }
    return true;
}
