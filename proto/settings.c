#include "proto/settings.h"

#include "common/digest.h"
#include "common/random.h"

const char *const DEVICES_NAMES[] = {"cuda", "cpu", "both", NULL};
const char *const KERNEL_SIZE_NAMES[] = {"small", "medium", "large", "huge", "mixed", NULL};
const char *const RECORD_KIND_NAMES[] = {"kernels", "programs", "variants", NULL};
const char *const SPLIT_NAMES[] = {"train", "validation", "test", NULL};
const char *const SPLIT_BY_NAMES[] = {"shape", "algorithm", NULL};

int category_mix_find(const CategoryMix *mix, Str name) {
    for (size_t i = 0; i < mix->count; i++) {
        if (str_is(name, mix->items[i].name)) {
            return (int)i;
        }
    }
    return -1;
}

RecordKind settings_kind(const Settings *settings) {
    const char *name = settings->categories.items[0].name;
    return strcmp(name, RECORD_KIND_NAMES[KIND_PROGRAMS]) == 0   ? KIND_PROGRAMS
           : strcmp(name, RECORD_KIND_NAMES[KIND_VARIANTS]) == 0 ? KIND_VARIANTS
                                                                 : KIND_KERNELS;
}

uint64_t settings_split_key(const Settings *settings, uint64_t shape, Str algorithm) {
    return settings->split_by == SPLIT_BY_ALGORITHM ? digest_line(algorithm) : shape;
}

Split settings_split_of(const Settings *settings, uint64_t key) {
    uint64_t place = random_mix(key) % SETTINGS_WHOLE_SHARE;
    if (place < settings->shares[SPLIT_TRAIN]) {
        return SPLIT_TRAIN;
    }
    place -= settings->shares[SPLIT_TRAIN];
    return place < settings->shares[SPLIT_VALIDATION] ? SPLIT_VALIDATION : SPLIT_TEST;
}

bool settings_set_license(Settings *settings, const char *text) {
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 .+-:()";
    size_t length = strspn(text, ALLOWED);
    if (text[length] || length >= sizeof settings->license || length == strspn(text, " ")) {
        return false;
    }
    memcpy(settings->license, text, length + 1);
    return true;
}

void settings_encode(const Settings *settings, Buffer *message) {
    message_put_number(message, settings->generator_version);
    message_put_bytes(message, str_from(settings->warp_version));
    message_put_number(message, settings->seed);
    message_put_number(message, settings->devices);
    message_put_number(message, settings->backward);
    message_put_number(message, settings->plain);
    message_put_number(message, settings->size);
    message_put_number(message, settings->categories.count);
    for (size_t i = 0; i < settings->categories.count; i++) {
        message_put_bytes(message, str_from(settings->categories.items[i].name));
        message_put_number(message, settings->categories.items[i].weight);
    }
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        message_put_number(message, settings->shares[i]);
    }
    message_put_bytes(message, str_from(settings->license));
    if (settings_are_of_harvest(settings)) {
        message_put_number(message, settings->harvest_digest);
    } else {
        message_put_number(message, settings->split_by);
        message_put_number(message, settings->grammar_digest);
        message_put_bytes(message, str_from(settings->grammar.text));
    }
}

void settings_decode(MessageReader *reader, Settings *settings) {
    *settings = (Settings){0};
    settings->generator_version = (uint32_t)message_take_at_most(reader, UINT32_MAX);
    message_take_cstring(reader, settings->warp_version, sizeof settings->warp_version);
    settings->seed = (uint32_t)message_take_at_most(reader, UINT32_MAX);
    settings->devices = (Devices)message_take_at_most(reader, DEVICES_BOTH);
    settings->backward = message_take_at_most(reader, 1);
    settings->plain = message_take_at_most(reader, 1);
    settings->size = (KernelSize)message_take_at_most(reader, KERNEL_MIXED);
    settings->categories.count = message_take_at_most(reader, SETTINGS_MAX_CATEGORIES);
    for (size_t i = 0; i < settings->categories.count; i++) {
        WeightedCategory *category = &settings->categories.items[i];
        message_take_cstring(reader, category->name, sizeof category->name);
        category->weight = (uint32_t)message_take_at_most(reader, SETTINGS_MAX_WEIGHT);
    }
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        settings->shares[i] = (uint32_t)message_take_at_most(reader, SETTINGS_WHOLE_SHARE);
    }
    message_take_cstring(reader, settings->license, sizeof settings->license);
    if (settings_are_of_harvest(settings)) {
        settings->harvest_digest = message_take_number(reader);
    } else {
        settings->split_by = (SplitBy)message_take_at_most(reader, SPLIT_BY_ALGORITHM);
        settings->grammar_digest = message_take_number(reader);
        message_take_cstring(reader, settings->grammar.text, sizeof settings->grammar.text);
    }
}
