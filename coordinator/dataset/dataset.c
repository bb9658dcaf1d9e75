#include "coordinator/dataset/dataset.h"

#include "coordinator/dataset/manifest.h"
#include "coordinator/dataset/plan_file.h"
#include "coordinator/dataset/recover.h"

#include <glob.h>

// The manifest of the highest batch that is of the plan.
static bool find_last_manifest(const Dataset *dataset, const Plan *plan, Manifest *manifest) {
    const BatchNumbers *batches = &dataset->listing.batches;
    Error ignored;
    for (size_t i = batches->count; i-- > 0;) {
        if (manifest_read(dataset->directory, batches->items[i], manifest, &ignored) &&
            plan_matches(&manifest->plan, plan, &ignored)) {
            return true;
        }
    }
    return false;
}

bool dataset_inspect(const char *directory, Dataset *dataset, Error *error) {
    *dataset = (Dataset){.directory = directory};
    if (!listing_read(directory, &dataset->listing, error)) {
        return false;
    }
    PlanFileState state = plan_file_read(directory, &dataset->plan, error);
    if (state == PLAN_FILE_UNUSABLE) {
        return false;
    }
    Manifest last;
    if (state == PLAN_FILE_LOST) {
        if (!recover_plan(directory, &dataset->listing.batches, &dataset->plan,
                          &dataset->plan_is_lost, error)) {
            return false;
        }
    } else if (find_last_manifest(dataset, &dataset->plan, &last)) {
        plan_cover(&dataset->plan, &(Plan){.count = last.first + last.count});
    }
    if (state == PLAN_FILE_SOUND || dataset->plan_is_lost) {
        dataset->kind = DATASET_FOUND;
    } else if (dataset->listing.stranger[0] || dataset->listing.batches.count > 0) {
        dataset->kind = DATASET_FOREIGN;
    }
    return true;
}

bool dataset_explain_absence(const Dataset *dataset, Error *error) {
    const Listing *listing = &dataset->listing;
    const char *directory = dataset->directory;
    if (dataset->kind == DATASET_NONE) {
        return error_set(error, "there is no dataset in %s: %s", directory,
                         listing->exists ? "it is empty" : "no such directory");
    }
    if (listing->has_lock_file) {
        return error_set(error,
                         "the settings of %s are unknown: neither " DATASET_PLAN_FILE
                         " nor any manifest can be read",
                         directory);
    }
    return error_set(error, "%s is not a farm dataset: it holds %s", directory,
                     listing->stranger[0] ? listing->stranger
                                          : layout_batch_name(listing->batches.items[0]).text);
}

bool dataset_open(const char *directory, Dataset *dataset, Error *error) {
    return dataset_inspect(directory, dataset, error) &&
           (dataset->kind == DATASET_FOUND || dataset_explain_absence(dataset, error));
}

uint64_t dataset_records_begun(const Dataset *dataset) {
    const BatchNumbers *batches = &dataset->listing.batches;
    if (batches->count == 0) {
        return 0;
    }
    uint32_t last = batches->items[batches->count - 1];
    Manifest manifest;
    Error ignored;
    uint64_t end = manifest_read(dataset->directory, last, &manifest, &ignored)
                       ? manifest.first + manifest.count
                       : (uint64_t)(last + 1) * dataset->plan.batch_size;
    return end < dataset->plan.count ? end : dataset->plan.count;
}

uint32_t dataset_division(const Dataset *dataset) {
    const Listing *listing = &dataset->listing;
    return listing->part_count > 0 ? listing->parts[listing->part_count - 1].of : 1;
}

static bool is_split_file(const char *path) {
    const char *name = path_base_name(path);
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        if (strcmp(name, path_base_name(layout_split_file("", split).text)) == 0) {
            return true;
        }
    }
    return false;
}

// Whether a file that the loaders' pattern matches is one that a manifest speaks for.
static bool is_accounted_for(const char *path) {
    Path folder = path_format("%.*s", (int)(path_base_name(path) - path - 1), path);
    uint32_t unused;
    return layout_is_batch(path_base_name(folder.text), &unused) && is_split_file(path);
}

bool dataset_check_names(const char *directory, Error *error) {
    Buffer pattern = {0};
    for (const char *next = directory; *next; next++) {
        buffer_printf(&pattern, strchr("\\*?[", *next) ? "\\%c" : "%c", *next);
    }
    BUFFER_LITERAL(&pattern, "/" DATASET_LOADERS_PATTERN);
    glob_t found = {0};
    glob(buffer_cstring(&pattern), GLOB_PERIOD, NULL, &found);
    bool ok = true;
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        ok = is_accounted_for(found.gl_pathv[i]) ||
             error_set(error,
                       "%s does not belong to the dataset, but " DATASET_LOADERS_PATTERN
                       " takes it in; move it away to carry on",
                       found.gl_pathv[i]);
    }
    globfree(&found);
    buffer_free(&pattern);
    return ok;
}

bool dataset_check_no_strays(const Dataset *dataset, const Plan *plan, Error *error) {
    const BatchNumbers *batches = &dataset->listing.batches;
    uint32_t last = batches->count > 0 ? batches->items[batches->count - 1] : 0;
    // Where a run that grows to a size will end is not known yet.
    if (batches->count > 0 && plan->target_bytes == 0 && last >= plan_batch_count(plan)) {
        return error_set(error, "%s does not belong to the dataset; move it away to carry on",
                         layout_batch(dataset->directory, last).text);
    }
    return dataset_check_names(dataset->directory, error);
}

void dataset_close(Dataset *dataset) {
    listing_free(&dataset->listing);
}
