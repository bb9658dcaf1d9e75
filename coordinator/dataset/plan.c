#include "coordinator/dataset/plan.h"

#include "common/human.h"
#include "common/memory.h"

#include <inttypes.h>

bool share_has(Share share, uint32_t batch) {
    for (size_t i = 0; i < share.count; i++) {
        if (part_has(share.parts[i], batch)) {
            return true;
        }
    }
    return share.count == 0;
}

static uint64_t divide_up(uint64_t dividend, uint64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

uint32_t plan_batch_count(const Plan *plan) {
    return (uint32_t)divide_up(plan->count, plan->batch_size);
}

uint64_t plan_batch_records(const Plan *plan, uint32_t batch) {
    uint64_t first = (uint64_t)batch * plan->batch_size;
    uint64_t left = plan->count > first ? plan->count - first : 0;
    return left < plan->batch_size ? left : plan->batch_size;
}

void plan_cover(Plan *plan, const Plan *other) {
    if (plan->count < other->count) {
        plan->count = other->count;
    }
    if (plan->target_bytes < other->target_bytes) {
        plan->target_bytes = other->target_bytes;
    }
}

bool plan_check_limits(const Plan *plan, Error *error) {
    if (divide_up(plan->count, plan->batch_size) <= PLAN_MAX_BATCHES) {
        return true;
    }
    return error_set(error,
                     "a dataset has at most %s batches, so %s pairs need a --batch-size of %s or "
                     "more, not %s",
                     human_count(PLAN_MAX_BATCHES).text, human_count(plan->count).text,
                     human_count(divide_up(plan->count, PLAN_MAX_BATCHES)).text,
                     human_count(plan->batch_size).text);
}

void plan_append_shares(const Settings *settings, Buffer *out) {
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        buffer_printf(out, "%s%g", i ? "/" : "",
                      settings->shares[i] * 100.0 / SETTINGS_WHOLE_SHARE);
    }
}

static void spell_seed(const Plan *plan, Buffer *out) {
    buffer_append_unsigned(out, plan->settings.seed);
}

static void spell_device(const Plan *plan, Buffer *out) {
    buffer_append_cstring(out, DEVICES_NAMES[plan->settings.devices]);
}

static void spell_size(const Plan *plan, Buffer *out) {
    buffer_append_cstring(out, KERNEL_SIZE_NAMES[plan->settings.size]);
}

static void spell_warp(const Plan *plan, Buffer *out) {
    buffer_append_cstring(out, plan->settings.warp_version);
}

static void spell_split(const Plan *plan, Buffer *out) {
    plan_append_shares(&plan->settings, out);
}

static void spell_batch_size(const Plan *plan, Buffer *out) {
    buffer_append_unsigned(out, plan->batch_size);
}

static void spell_categories(const Plan *plan, Buffer *out) {
    const CategoryMix *mix = &plan->settings.categories;
    for (size_t i = 0; i < mix->count; i++) {
        buffer_append(out, i ? STR(",") : STR(""));
        buffer_append_cstring(out, mix->items[i].name);
        if (mix->items[i].weight != 1) {
            buffer_printf(out, ":%u", mix->items[i].weight);
        }
    }
}

static void spell_license(const Plan *plan, Buffer *out) {
    const char *quote = strpbrk(plan->settings.license, " ()") ? "'" : "";
    buffer_printf(out, "%s%s%s", quote,
                  plan->settings.license[0] ? plan->settings.license : "left out", quote);
}

static void spell_kind(const Plan *plan, Buffer *out) {
    buffer_append_cstring(out, RECORD_KIND_NAMES[settings_kind(&plan->settings)]);
}

enum {
    OF_KERNELS = 1,
    OF_OTHER_KINDS = 2,
    OF_HARVEST = 4,
    OF_GENERATE = OF_KERNELS | OF_OTHER_KINDS,
    OF_BOTH = OF_GENERATE | OF_HARVEST
};

static unsigned command_of(const Plan *plan) {
    return settings_are_of_harvest(&plan->settings)         ? OF_HARVEST
           : settings_kind(&plan->settings) == KIND_KERNELS ? OF_KERNELS
                                                            : OF_OTHER_KINDS;
}

// The options with a value that tell one dataset from another.
static const struct {
    const char *name;
    void (*spell)(const Plan *plan, Buffer *out);
    unsigned commands;
} OPTIONS[] = {
    {"--seed", spell_seed, OF_GENERATE},    {"--device", spell_device, OF_BOTH},
    {"--size", spell_size, OF_GENERATE},    {"--warp", spell_warp, OF_BOTH},
    {"--split", spell_split, OF_BOTH},      {"--batch-size", spell_batch_size, OF_GENERATE},
    {"--kind", spell_kind, OF_OTHER_KINDS}, {"--categories", spell_categories, OF_KERNELS},
    {"--license", spell_license, OF_BOTH},
};

static void list_option_differences(const Plan *found, const Plan *wanted, Buffer *out) {
    Buffer has = {0};
    Buffer wants = {0};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        buffer_clear(&has);
        buffer_clear(&wants);
        OPTIONS[i].spell(found, &has);
        OPTIONS[i].spell(wanted, &wants);
        bool follows_kind =
            OPTIONS[i].commands == OF_KERNELS && command_of(found) != command_of(wanted);
        if (!follows_kind && !str_equal(buffer_text(&has), buffer_text(&wants))) {
            buffer_printf(out, "; %s %s, not %s", OPTIONS[i].name, buffer_cstring(&has),
                          buffer_cstring(&wants));
        }
    }
    buffer_free(&has);
    buffer_free(&wants);
}

bool plan_matches(const Plan *found, const Plan *wanted, Error *error) {
    static const char *const BACKWARD[] = {"--no-backward", "--backward"};
    static const char *const PLAIN[] = {"--no-plain", "--plain"};
    const Settings *has = &found->settings;
    const Settings *wants = &wanted->settings;
    if (settings_are_of_harvest(has) != settings_are_of_harvest(wants)) {
        return error_set(error, settings_are_of_harvest(has) ? "harvested, not generated"
                                                             : "generated, not harvested");
    }
    Buffer list = {0};
    if (has->harvest_digest != wants->harvest_digest) {
        BUFFER_LITERAL(&list, "; other kernels, or kernels from other places");
    }
    if (has->grammar_digest != wants->grammar_digest) {
        buffer_append_cstring(&list, !has->grammar_digest     ? "; no --grammar"
                                     : !wants->grammar_digest ? "; a --grammar"
                                                              : "; other grammar files");
    }
    if (has->split_by != wants->split_by) {
        buffer_printf(&list, "; --split-by %s, not %s", SPLIT_BY_NAMES[has->split_by],
                      SPLIT_BY_NAMES[wants->split_by]);
    }
    if (has->generator_version != wants->generator_version) {
        buffer_printf(&list, "; generator version %u, not %u", has->generator_version,
                      wants->generator_version);
    }
    if (has->backward != wants->backward) {
        buffer_printf(&list, "; %s, not %s", BACKWARD[has->backward], BACKWARD[wants->backward]);
    }
    if (has->plain != wants->plain) {
        buffer_printf(&list, "; %s, not %s", PLAIN[has->plain], PLAIN[wants->plain]);
    }
    list_option_differences(found, wanted, &list);
    bool matches = list.length == 0 || error_set(error, "%s", buffer_cstring(&list) + strlen("; "));
    buffer_free(&list);
    return matches;
}

void plan_append_command(const Plan *plan, Buffer *out) {
    if (settings_are_of_harvest(&plan->settings)) {
        BUFFER_LITERAL(out, "farm harvest SOURCE...");
    } else if (plan->target_bytes > 0) {
        buffer_printf(out, "farm --target-size %" PRIu64, plan->target_bytes);
    } else {
        buffer_printf(out, "farm --count %" PRIu64, plan->count);
    }
    if (plan->settings.backward) {
        BUFFER_LITERAL(out, " --backward");
    }
    if (plan->settings.grammar_digest) {
        BUFFER_LITERAL(out, " --grammar DIR");
    }
    if (plan->settings.split_by == SPLIT_BY_ALGORITHM) {
        BUFFER_LITERAL(out, " --split-by algorithm");
    }
    if (plan->settings.plain) {
        BUFFER_LITERAL(out, " --plain");
    }
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        bool is_left_out = OPTIONS[i].spell == spell_license && !plan->settings.license[0];
        if (OPTIONS[i].commands & command_of(plan) && !is_left_out) {
            buffer_printf(out, " %s ", OPTIONS[i].name);
            OPTIONS[i].spell(plan, out);
        }
    }
}
