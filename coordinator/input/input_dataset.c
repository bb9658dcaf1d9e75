// The files of a dataset, by its manifests, and what it lacks of its plan.
#include "coordinator/input/input.h"

#include "common/human.h"
#include "coordinator/dataset/card_file.h"

#include <errno.h>
#include <inttypes.h>

static void add_files(Input *input, const char *folder, const Manifest *manifest) {
    Expected *last = NULL;
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        Path path = layout_split_file(folder, split);
        SplitTally tally = manifest->tally.splits[split];
        Error cause;
        bool is_file = file_check_regular(path.text, &cause);
        bool is_missing = !is_file && errno == ENOENT && file_check_link(path.text, &cause);
        if (tally.records == 0 && !is_missing) {
            findings_add_file(&input->findings, PROBLEM_MANIFEST, path.text,
                              "the batch's manifest does not list this file");
        } else if (tally.records > 0 && is_missing) {
            findings_add_file(&input->findings, PROBLEM_GAP, path.text, "the file is missing");
        } else if (tally.records > 0 && !is_file) {
            findings_add_file(&input->findings, PROBLEM_UNREADABLE, path.text, "%s", cause.message);
        } else if (tally.records > 0) {
            last = ARENA_NEW(&input->memory, Expected);
            *last = (Expected){manifest->first, manifest->count, tally, false};
            input_add_file(input, path.text, split, last);
            input->expected_records += tally.records;
        }
    }
    if (last) {
        last->ends_batch = true;
    }
}

static void add_batch(Input *input, uint32_t batch) {
    Path folder = layout_batch(input->path, batch);
    Manifest manifest;
    Error cause;
    if (!file_check_link(folder.text, &cause) ||
        !manifest_read(input->path, batch, &manifest, &cause)) {
        findings_add_file(&input->findings, PROBLEM_MANIFEST, folder.text, "%s", cause.message);
        return;
    }
    if (!plan_matches(&manifest.plan, &input->plan, &cause)) {
        findings_add_file(&input->findings, PROBLEM_MANIFEST, folder.text,
                          "the batch is from another run: %s", cause.message);
        return;
    }
    uint64_t planned = plan_batch_records(&input->plan, batch);
    if (manifest.count != planned && input->plan.target_bytes == 0) {
        findings_add_file(&input->findings,
                          manifest.count < planned ? PROBLEM_GAP : PROBLEM_MANIFEST, folder.text,
                          "the batch has %" PRIu64 " records, and should have %" PRIu64,
                          manifest.count, planned);
    }
    add_files(input, folder.text, &manifest);
    stats_add(&input->stats, &manifest);
}

static void report_missing(Input *input, uint32_t from, uint32_t to) {
    if (from >= to) {
        return;
    }
    uint64_t size = input->plan.batch_size;
    uint64_t end = (to - 1) * size + plan_batch_records(&input->plan, to - 1);
    findings_add_file(&input->findings, PROBLEM_GAP, layout_batch(input->path, from).text,
                      "%s %s missing: records %" PRIu64 " to %" PRIu64, human_count(to - from).text,
                      human_plural(to - from, "batch is", "batches are"), from * size, end - 1);
}

void input_list_dataset(Input *input, const Dataset *dataset) {
    Findings *findings = &input->findings;
    if (dataset->plan_is_lost) {
        findings_add_file(findings, PROBLEM_MANIFEST,
                          path_join(input->path, DATASET_PLAN_FILE).text,
                          "the file is missing or garbled");
    }
    input->stats.plan = input->plan;
    uint32_t planned = plan_batch_count(&input->plan);
    uint32_t next = 0;
    for (size_t i = 0; i < dataset->listing.batches.count; i++) {
        uint32_t batch = dataset->listing.batches.items[i];
        report_missing(input, next, batch < planned ? batch : planned);
        add_batch(input, batch);
        next = batch + 1;
    }
    report_missing(input, next, planned);
    if (input->plan.target_bytes > 0) {
        findings_add_file(findings, PROBLEM_GAP, input->path,
                          "the run has not reached its size of %s",
                          human_bytes(input->plan.target_bytes).text);
    }
    Error cause;
    if (findings->total == 0 && !stats_check_file(input->path, &input->stats, &cause)) {
        findings_add_file(findings, PROBLEM_MANIFEST, input->path, "%s", cause.message);
    }
}

void input_check_for_loaders(Input *input) {
    if (!input->is_dataset) {
        return;
    }
    Error cause;
    if (input->findings.total == 0 && !card_file_check(input->path, &input->stats, &cause)) {
        findings_add_file(&input->findings, PROBLEM_MANIFEST, input->path, "%s", cause.message);
    }
    if (!dataset_check_names(input->path, &cause)) {
        findings_add_file(&input->findings, PROBLEM_MANIFEST, input->path, "%s", cause.message);
    }
}
