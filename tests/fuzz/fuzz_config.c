// Any bytes as a config file: they are refused with a message, or give options within their limits.
#include "coordinator/cli/config.h"
#include "coordinator/cli/run_options.h"
#include "proto/shard.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_settings(const Settings *settings) {
    assert(settings->devices <= DEVICES_BOTH && settings->size <= KERNEL_MIXED);
    assert(settings->categories.count >= 1);
    for (size_t i = 0; i < settings->categories.count; i++) {
        uint32_t weight = settings->categories.items[i].weight;
        assert(weight >= 1 && weight <= SETTINGS_MAX_WEIGHT);
    }
    const uint32_t *shares = settings->shares;
    assert(shares[SPLIT_TRAIN] + shares[SPLIT_VALIDATION] + shares[SPLIT_TEST] ==
           SETTINGS_WHOLE_SHARE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RunOptions run;
    Error error = {""};
    char *no_words[] = {NULL};
    run_options_parse(RUN_OPTIONS, 0, no_words, &run, &run, &error);
    if (!config_parse("fuzz.json", (Str){(const char *)data, size}, RUN_OPTIONS, &run, &error)) {
        assert(str_starts_with(str_from(error.message), STR("fuzz.json")));
        return 0;
    }
    check_settings(&run.plan.settings);
    assert(run.plan.count >= 1 && run.plan.count <= PLAN_MAX_COUNT);
    assert(run.plan.batch_size >= 1 && run.plan.batch_size <= PLAN_MAX_BATCH_SIZE);
    assert(run.plan.level >= 1 && run.plan.level <= SHARD_MAX_LEVEL);
    assert(run.part.number < run.part.of && run.pool.workers <= POOL_MAX_WORKERS);
    assert(run.output.text[0] != '\0');
    return 0;
}
