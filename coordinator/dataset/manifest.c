#include "coordinator/dataset/manifest.h"

#include "coordinator/dataset/layout.h"
#include "coordinator/dataset/plan_file.h"

#include <errno.h>

void manifest_render(const Manifest *manifest, Buffer *out) {
    cJSON *document = document_create();
    fields_put_number(document, "first_index", manifest->first);
    fields_put_number(document, "count", manifest->count);
    cJSON *splits = cJSON_AddObjectToObject(document, "splits");
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        const SplitTally *tally = &manifest->tally.splits[split];
        if (tally->records > 0) {
            cJSON *file = cJSON_AddObjectToObject(splits, SPLIT_NAMES[split]);
            fields_put_number(file, "records", tally->records);
            fields_put_number(file, "text_bytes", tally->text_bytes);
            fields_put_hash(file, "digest", tally->digest);
            fields_put_number(file, "stored_bytes", tally->stored_bytes);
            fields_put_hash(file, "stored_hash", manifest->stored_hashes[split]);
        }
    }
    const CategoryMix *mix = &manifest->plan.settings.categories;
    cJSON *categories = cJSON_AddObjectToObject(document, "categories");
    for (size_t i = 0; i < mix->count; i++) {
        fields_put_number(categories, mix->items[i].name, manifest->tally.categories[i]);
    }
    if (manifest->plan.settings.plain) {
        fields_put_number(document, "plain_pairs", manifest->tally.plain);
    }
    fields_put_number(document, "microseconds", manifest->microseconds);
    plan_to_json(&manifest->plan, document);
    document_seal(document);
    document_render(document, out);
}

static void splits_from_json(Fields *fields, const cJSON *splits, Manifest *manifest) {
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        const cJSON *file = cJSON_GetObjectItemCaseSensitive(splits, SPLIT_NAMES[split]);
        if (file) {
            SplitTally *tally = &manifest->tally.splits[split];
            tally->records = fields_number(fields, file, "records", 1, manifest->count);
            tally->text_bytes = fields_number(fields, file, "text_bytes", 1, FIELDS_MAX_NUMBER);
            tally->digest = fields_hash(fields, file, "digest");
            tally->stored_bytes = fields_number(fields, file, "stored_bytes", 1, FIELDS_MAX_NUMBER);
            manifest->stored_hashes[split] = fields_hash(fields, file, "stored_hash");
        }
    }
}

static bool manifest_from_json(const cJSON *document, Manifest *manifest, Error *error) {
    Fields fields = {0};
    plan_from_json(&fields, document, &manifest->plan);
    uint64_t batch_size = manifest->plan.batch_size;
    manifest->first =
        fields_number(&fields, document, "first_index", 0, batch_size * (PLAN_MAX_BATCHES - 1));
    manifest->count = fields_number(&fields, document, "count", 1, batch_size);
    manifest->microseconds = fields_number(&fields, document, "microseconds", 0, FIELDS_MAX_NUMBER);
    splits_from_json(&fields, fields_object(&fields, document, "splits"), manifest);
    const CategoryMix *mix = &manifest->plan.settings.categories;
    const cJSON *categories = fields_object(&fields, document, "categories");
    for (size_t i = 0; i < mix->count; i++) {
        manifest->tally.categories[i] =
            fields_number(&fields, categories, mix->items[i].name, 0, manifest->count);
    }
    if (manifest->plan.settings.plain) {
        manifest->tally.plain = fields_number(&fields, document, "plain_pairs", 0, manifest->count);
    }
    fields_require(&fields, tally_is_of(&manifest->tally, manifest->count), "count");
    return fields_are_sound(&fields, error);
}

bool manifest_parse(Str text, Manifest *manifest, Error *error) {
    *manifest = (Manifest){0};
    cJSON *document = document_parse(text, error);
    bool ok = document && document_unseal(document, error) &&
              manifest_from_json(document, manifest, error);
    cJSON_Delete(document);
    return ok;
}

bool manifest_read(const char *directory, uint32_t batch, Manifest *manifest, Error *error) {
    Path path = path_join(layout_batch(directory, batch).text, DATASET_MANIFEST_FILE);
    Buffer text = {0};
    bool ok = file_read_regular(path.text, DOCUMENT_MAX_BYTES, &text, error);
    int cause = ok ? 0 : errno;
    if (cause == ENOENT && file_check_link(path.text, error)) {
        error_set(error, "%s is missing", path.text);
    } else if (ok && !manifest_parse(buffer_text(&text), manifest, error)) {
        ok = error_set(error, "%s is garbled: %s", path.text, error->message);
    } else if (ok && manifest->first != (uint64_t)batch * manifest->plan.batch_size) {
        ok = error_set(error, "%s is the manifest of another batch", path.text);
    }
    buffer_free(&text);
    errno = cause;
    return ok;
}
