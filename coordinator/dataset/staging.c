#include "coordinator/dataset/staging.h"

#include "coordinator/dataset/layout.h"

#include <unistd.h>

static bool begin_file(Staging *staging, Split split, Error *error) {
    Path folder = layout_staging(staging->directory, staging->batch);
    staging->has_folder = staging->has_folder || durable_make_directory(folder.text, error);
    return staging->has_folder &&
           durable_open(&staging->files[split], layout_split_file(folder.text, split).text, error);
}

bool staging_append(Staging *staging, Split split, Str bytes, Error *error) {
    if (bytes.length == 0) {
        return true;
    }
    if (staging->fingerprints[split].size == 0 && !begin_file(staging, split, error)) {
        return false;
    }
    fingerprint_add(&staging->fingerprints[split], bytes);
    return durable_append(&staging->files[split], bytes, error);
}

bool staging_matches(const Staging *staging, const Manifest *manifest, Error *error) {
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        if (!fingerprint_matches(&staging->fingerprints[split], manifest, split, error)) {
            return error_set(error, "a %s file that %s", SPLIT_NAMES[split], error->message);
        }
    }
    return true;
}

// The manifest comes last, so a folder that was only partly filled does not pass for a batch.
static bool fill(const char *folder, Staging *staging, const Manifest *manifest, Error *error) {
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        Path path = layout_split_file(folder, split);
        bool ok = manifest->tally.splits[split].records > 0
                      ? durable_commit(&staging->files[split], path.text, error)
                      : durable_set_aside(path.text, error);
        if (!ok) {
            return false;
        }
    }
    Buffer text = {0};
    manifest_render(manifest, &text);
    Path draft =
        path_join(layout_staging(staging->directory, staging->batch).text, DATASET_MANIFEST_FILE);
    DurableFile file = {0};
    bool ok = durable_open(&file, draft.text, error) &&
              durable_append(&file, buffer_text(&text), error) &&
              durable_commit(&file, path_join(folder, DATASET_MANIFEST_FILE).text, error) &&
              durable_sync_directory(folder, error);
    durable_discard(&file);
    buffer_free(&text);
    return ok;
}

bool staging_commit(Staging *staging, const Manifest *manifest, Error *error) {
    Path folder = layout_staging(staging->directory, staging->batch);
    Path place = layout_batch(staging->directory, staging->batch);
    // An older batch is replaced file by file, so that its records are at no moment gone.
    if (access(place.text, F_OK) == 0) {
        return fill(place.text, staging, manifest, error) &&
               durable_remove_folder(folder.text, error);
    }
    return fill(folder.text, staging, manifest, error) &&
           durable_rename(folder.text, place.text, error) &&
           durable_sync_directory(staging->directory, error);
}

void staging_clear(Staging *staging) {
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        durable_discard(&staging->files[split]);
        fingerprint_free(&staging->fingerprints[split]);
    }
    if (staging->has_folder) {
        // What cannot be removed now, the next run sweeps up.
        Error ignored;
        durable_remove_folder(layout_staging(staging->directory, staging->batch).text, &ignored);
        staging->has_folder = false;
    }
}
