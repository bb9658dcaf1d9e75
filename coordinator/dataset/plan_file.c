#include "coordinator/dataset/plan_file.h"

#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/layout.h"
#include "proto/shard.h"

#include <errno.h>

static void settings_to_json(const Settings *settings, cJSON *object) {
    fields_put_number(object, "generator_version", settings->generator_version);
    cJSON_AddStringToObject(object, "warp_version", settings->warp_version);
    fields_put_number(object, "seed", settings->seed);
    cJSON_AddStringToObject(object, "device", DEVICES_NAMES[settings->devices]);
    cJSON_AddBoolToObject(object, "backward", settings->backward);
    if (settings->plain) {
        cJSON_AddTrueToObject(object, "plain");
    }
    cJSON_AddStringToObject(object, "size", KERNEL_SIZE_NAMES[settings->size]);
    cJSON *weights = cJSON_AddObjectToObject(object, "category_weights");
    for (size_t i = 0; i < settings->categories.count; i++) {
        const WeightedCategory *category = &settings->categories.items[i];
        fields_put_number(weights, category->name, category->weight);
    }
    cJSON *shares = cJSON_AddObjectToObject(object, "split_shares");
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        fields_put_number(shares, SPLIT_NAMES[i], settings->shares[i]);
    }
    if (settings_state_launch(settings)) {
        cJSON_AddStringToObject(object, "split_by", SPLIT_BY_NAMES[settings->split_by]);
    }
    if (settings->grammar_digest) {
        fields_put_hash(object, "grammar_digest", settings->grammar_digest);
    }
    if (settings->license[0]) {
        cJSON_AddStringToObject(object, "license", settings->license);
    }
    if (settings_are_of_harvest(settings)) {
        fields_put_hash(object, "harvest_digest", settings->harvest_digest);
    }
}

void plan_to_json(const Plan *plan, cJSON *document) {
    settings_to_json(&plan->settings, cJSON_AddObjectToObject(document, "settings"));
    cJSON *object = cJSON_AddObjectToObject(document, "plan");
    fields_put_number(object, "count", plan->count);
    fields_put_number(object, "target_bytes", plan->target_bytes);
    fields_put_number(object, "batch_size", plan->batch_size);
    fields_put_number(object, "level", plan->level);
}

// Names end up in commands and in the dataset card, so they may hold nothing that needs quoting.
static bool copy_name(const char *name, char out[SETTINGS_NAME_BYTES]) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (length == 0 || length >= SETTINGS_NAME_BYTES || name[length]) {
        return false;
    }
    memcpy(out, name, length + 1);
    return true;
}

static void categories_from_json(Fields *fields, const cJSON *settings, CategoryMix *mix) {
    const char *key = "category_weights";
    const cJSON *weights = fields_object(fields, settings, key);
    for (const cJSON *item = weights ? weights->child : NULL; item; item = item->next) {
        if (mix->count == SETTINGS_MAX_CATEGORIES ||
            category_mix_find(mix, str_from(item->string)) >= 0 ||
            !copy_name(item->string, mix->items[mix->count].name)) {
            fields_require(fields, false, key);
            return;
        }
        WeightedCategory *category = &mix->items[mix->count++];
        category->weight = fields_number(fields, weights, category->name, 1, SETTINGS_MAX_WEIGHT);
    }
    fields_require(fields, mix->count > 0, key);
}

static void shares_from_json(Fields *fields, const cJSON *settings, uint32_t shares[SPLIT_COUNT]) {
    const char *key = "split_shares";
    const cJSON *object = fields_object(fields, settings, key);
    uint32_t sum = 0;
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        shares[i] = fields_number(fields, object, SPLIT_NAMES[i], 0, SETTINGS_WHOLE_SHARE);
        sum += shares[i];
    }
    fields_require(fields, sum == SETTINGS_WHOLE_SHARE, key);
}

static void settings_from_json(Fields *fields, const cJSON *object, Settings *settings) {
    settings->generator_version = fields_number(fields, object, "generator_version", 0, UINT32_MAX);
    const char *warp_version = fields_text(fields, object, "warp_version");
    fields_require(fields, copy_name(warp_version, settings->warp_version), "warp_version");
    settings->seed = fields_number(fields, object, "seed", 0, UINT32_MAX);
    settings->devices = fields_choice(fields, object, "device", DEVICES_NAMES);
    settings->backward = fields_flag(fields, object, "backward");
    settings->plain = cJSON_HasObjectItem(object, "plain") && fields_flag(fields, object, "plain");
    settings->size = fields_choice(fields, object, "size", KERNEL_SIZE_NAMES);
    categories_from_json(fields, object, &settings->categories);
    shares_from_json(fields, object, settings->shares);
    if (cJSON_HasObjectItem(object, "split_by")) {
        settings->split_by = fields_choice(fields, object, "split_by", SPLIT_BY_NAMES);
    }
    if (cJSON_HasObjectItem(object, "grammar_digest")) {
        settings->grammar_digest = fields_hash(fields, object, "grammar_digest");
    }
    if (settings_are_of_harvest(settings) || cJSON_HasObjectItem(object, "license")) {
        const char *license = fields_text(fields, object, "license");
        fields_require(fields, settings_set_license(settings, license), "license");
    }
    if (settings_are_of_harvest(settings)) {
        settings->harvest_digest = fields_hash(fields, object, "harvest_digest");
    }
}

void plan_from_json(Fields *fields, const cJSON *document, Plan *plan) {
    *plan = (Plan){0};
    settings_from_json(fields, fields_object(fields, document, "settings"), &plan->settings);
    const cJSON *object = fields_object(fields, document, "plan");
    plan->batch_size = fields_number(fields, object, "batch_size", 1, PLAN_MAX_BATCH_SIZE);
    plan->level = fields_number(fields, object, "level", 0, SHARD_MAX_LEVEL);
    plan->target_bytes = fields_number(fields, object, "target_bytes", 0, PLAN_MAX_TARGET_BYTES);
    plan->count = fields_number(fields, object, "count", plan->target_bytes ? 0 : 1,
                                (uint64_t)plan->batch_size * PLAN_MAX_BATCHES);
}

void plan_file_render(const Plan *plan, Buffer *out) {
    cJSON *document = document_create();
    plan_to_json(plan, document);
    document_seal(document);
    document_render(document, out);
}

PlanFileState plan_file_parse(Str text, Plan *plan, Error *error) {
    cJSON *document = document_parse(text, error);
    uint32_t version = document_format_version(document);
    PlanFileState state = PLAN_FILE_LOST;
    if (version > DATASET_FORMAT_VERSION) {
        state = PLAN_FILE_UNUSABLE;
        error_set(error,
                  "its format version is %u, and this farm reads up to %d: install a newer one",
                  version, DATASET_FORMAT_VERSION);
    } else if (document && document_unseal(document, error)) {
        Fields fields = {0};
        plan_from_json(&fields, document, plan);
        state = fields_are_sound(&fields, error) ? PLAN_FILE_SOUND : PLAN_FILE_LOST;
    }
    cJSON_Delete(document);
    return state;
}

PlanFileState plan_file_read(const char *directory, Plan *plan, Error *error) {
    Path path = path_join(directory, DATASET_PLAN_FILE);
    Buffer text = {0};
    PlanFileState state = PLAN_FILE_UNUSABLE;
    if (file_read_regular(path.text, DOCUMENT_MAX_BYTES, &text, error)) {
        state = plan_file_parse(buffer_text(&text), plan, error);
        if (state != PLAN_FILE_SOUND) {
            error_set(error, "cannot use %s: %s", path.text, error->message);
        }
    } else if (durable_is_damage(errno)) {
        state = PLAN_FILE_LOST;
    }
    buffer_free(&text);
    return state;
}

bool plan_file_write(const char *directory, const Plan *plan, Error *error) {
    Buffer old = {0};
    Buffer text = {0};
    plan_file_render(plan, &text);
    Path path = path_join(directory, DATASET_PLAN_FILE);
    bool is_current = file_read_regular(path.text, DOCUMENT_MAX_BYTES, &old, error) &&
                      str_equal(buffer_text(&old), buffer_text(&text));
    bool ok =
        is_current || durable_write_file(directory, DATASET_PLAN_FILE, buffer_text(&text), error);
    buffer_free(&old);
    buffer_free(&text);
    return ok;
}
