// Any bytes as a manifest and as run.json: they are refused with a message, or give values that are
// safe to use and that survive being written and read again.
#include "coordinator/dataset/card.h"
#include "coordinator/dataset/plan_file.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_plan(const Plan *plan) {
    Error error;
    assert(plan_check_limits(plan, &error) && (plan->count > 0 || plan->target_bytes > 0));
    Buffer text = {0};
    plan_append_command(plan, &text);
    assert(!strpbrk(buffer_cstring(&text), "'\"`$;&|<>\\\n"));
    buffer_clear(&text);
    plan_file_render(plan, &text);
    Plan again;
    PlanFileState state = plan_file_parse(buffer_text(&text), &again, &error);
    assert(state == PLAN_FILE_SOUND && plan_matches(plan, &again, &error));
    assert(again.count == plan->count && again.target_bytes == plan->target_bytes);
    buffer_free(&text);
}

static void check_manifest(const Manifest *manifest) {
    check_plan(&manifest->plan);
    assert(manifest->count >= 1 && manifest->count <= manifest->plan.batch_size);
    Buffer text = {0};
    manifest_render(manifest, &text);
    Manifest again;
    Error error;
    bool is_read = manifest_parse(buffer_text(&text), &again, &error);
    assert(is_read && again.first == manifest->first && again.count == manifest->count);
    assert(memcmp(&again.tally, &manifest->tally, sizeof again.tally) == 0);
    Stats stats = {.plan = manifest->plan};
    stats_add(&stats, manifest);
    card_render(&stats, &text);
    buffer_free(&text);
}

static void read_as_both(Str text) {
    Error error = {""};
    Plan plan;
    if (plan_file_parse(text, &plan, &error) == PLAN_FILE_SOUND) {
        check_plan(&plan);
    } else {
        assert(error.message[0]);
    }
    error = (Error){""};
    Manifest manifest;
    if (manifest_parse(text, &manifest, &error)) {
        check_manifest(&manifest);
    } else {
        assert(error.message[0]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str text = {(const char *)data, size};
    read_as_both(text);
    // The checksum would stop nearly every input at the door, so each is also tried with a true
    // one.
    Error error;
    cJSON *document = document_parse(text, &error);
    if (document) {
        Buffer sealed = {0};
        cJSON_DeleteItemFromObjectCaseSensitive(document, "checksum");
        document_seal(document);
        document_render(document, &sealed);
        read_as_both(buffer_text(&sealed));
        buffer_free(&sealed);
    }
    return 0;
}
