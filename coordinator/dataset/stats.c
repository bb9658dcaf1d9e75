#include "coordinator/dataset/stats.h"

#include "coordinator/dataset/card_file.h"
#include "coordinator/dataset/document.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/layout.h"
#include "coordinator/dataset/report_file.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

void stats_add(Stats *stats, const Manifest *manifest) {
    tally_add(&stats->tally, &manifest->tally);
    stats->batches++;
    stats->microseconds += manifest->microseconds;
}

bool stats_collect(const char *directory, const Plan *plan, Stats *stats, Error *error) {
    *stats = (Stats){.plan = *plan};
    for (uint32_t batch = 0; batch < plan_batch_count(plan); batch++) {
        Manifest manifest;
        if (!manifest_read(directory, batch, &manifest, error)) {
            return false;
        }
        if (!plan_matches(&manifest.plan, plan, error) ||
            manifest.count != plan_batch_records(plan, batch)) {
            return error_set(error, "%s does not fit the dataset's plan",
                             layout_batch(directory, batch).text);
        }
        stats_add(stats, &manifest);
    }
    return true;
}

static void put_counts(const Stats *stats, cJSON *document) {
    const CategoryMix *mix = &stats->plan.settings.categories;
    cJSON *categories = cJSON_AddObjectToObject(document, "categories");
    for (size_t i = 0; i < mix->count; i++) {
        fields_put_number(categories, mix->items[i].name, stats->tally.categories[i]);
    }
    cJSON *splits = cJSON_AddObjectToObject(document, "splits");
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        fields_put_number(splits, SPLIT_NAMES[split], stats->tally.splits[split].records);
    }
}

static cJSON *stats_to_json(const Stats *stats) {
    const Settings *settings = &stats->plan.settings;
    SplitTally total = tally_total(&stats->tally);
    double seconds = (double)(stats->microseconds ? stats->microseconds : 1) / 1e6;
    cJSON *document = document_create();
    fields_put_number(document, "total_pairs", total.records);
    cJSON_AddNumberToObject(document, "generation_time_seconds", seconds);
    cJSON_AddNumberToObject(document, "pairs_per_second",
                            round((double)total.records / seconds * 10) / 10);
    put_counts(stats, document);
    cJSON_AddStringToObject(document, "device", DEVICES_NAMES[settings->devices]);
    fields_put_number(document, "seed", settings->seed);
    cJSON_AddBoolToObject(document, "backward", settings->backward);
    if (settings->plain) {
        fields_put_number(document, "plain_pairs", stats->tally.plain);
        fields_put_number(document, "pairs_without_plain", total.records - stats->tally.plain);
    }
    cJSON_AddStringToObject(document, "size", KERNEL_SIZE_NAMES[settings->size]);
    cJSON_AddStringToObject(document, "warp_version", settings->warp_version);
    fields_put_number(document, "generator_version", settings->generator_version);
    fields_put_number(document, "batches", stats->batches);
    fields_put_number(document, "batch_size", stats->plan.batch_size);
    fields_put_number(document, "text_bytes", total.text_bytes);
    fields_put_number(document, "stored_bytes", total.stored_bytes);
    fields_put_hash(document, "digest", total.digest);
    return document;
}

static bool agrees(const cJSON *document, const Stats *stats, Error *error) {
    cJSON *expected = stats_to_json(stats);
    Fields fields = {0};
    for (const cJSON *item = expected->child; item; item = item->next) {
        const cJSON *found = cJSON_GetObjectItemCaseSensitive(document, item->string);
        fields_require(&fields, cJSON_Compare(item, found, true), item->string);
    }
    bool ok = fields_are_sound(&fields, error);
    cJSON_Delete(expected);
    return ok;
}

// NULL with an error.
static cJSON *read_stats_file(const char *path, Error *error) {
    Buffer text = {0};
    cJSON *document = NULL;
    if (file_read_regular(path, DOCUMENT_MAX_BYTES, &text, error)) {
        document = document_parse(buffer_text(&text), error);
        if (!document) {
            error_set(error, "%s is garbled: %s", path, error->message);
        }
    } else if (errno == ENOENT && file_check_link(path, error)) {
        error_set(error, "%s is missing", path);
    }
    buffer_free(&text);
    return document;
}

bool stats_check_file(const char *directory, const Stats *stats, Error *error) {
    Path path = path_join(directory, DATASET_STATS_FILE);
    cJSON *document = read_stats_file(path.text, error);
    bool ok = document &&
              (agrees(document, stats, error) ||
               error_set(error, "%s does not describe the batches: %s", path.text, error->message));
    cJSON_Delete(document);
    return ok;
}

uint64_t stats_stated_count(const char *directory) {
    Error unused;
    cJSON *document = read_stats_file(path_join(directory, DATASET_STATS_FILE).text, &unused);
    Fields fields = {0};
    uint64_t count = fields_number(&fields, document, "total_pairs", 1, PLAN_MAX_COUNT);
    cJSON_Delete(document);
    return fields_are_sound(&fields, &unused) ? count : 0;
}

bool stats_check_published(const char *directory, const Stats *stats, Error *error) {
    return stats_check_file(directory, stats, error) && card_file_check(directory, stats, error);
}

bool stats_publish(const char *directory, const Stats *stats, Error *error) {
    bool has_card = card_file_check(directory, stats, error);
    bool has_stats = stats_check_file(directory, stats, error);
    if (has_card && has_stats) {
        return true;
    }
    Buffer text = {0};
    document_render(stats_to_json(stats), &text);
    // The stats come last, because they show that the dataset is finished.
    bool ok =
        report_file_withdraw_all(directory, error) &&
        (has_card || card_file_write(directory, stats, error)) &&
        (has_stats || durable_write_file(directory, DATASET_STATS_FILE, buffer_text(&text), error));
    buffer_free(&text);
    return ok;
}

bool stats_exist(const char *directory) {
    return access(path_join(directory, DATASET_STATS_FILE).text, F_OK) == 0;
}

bool stats_withdraw(const char *directory, Error *error) {
    return durable_remove(path_join(directory, DATASET_STATS_FILE).text, error);
}
