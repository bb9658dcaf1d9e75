#include "coordinator/cli/shared_options.h"

#include "coordinator/cli/mixes.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/values.h"
#include "coordinator/dataset/plan.h"
#include "coordinator/pool/pool.h"
#include "generator/synth.h"
#include "language/target.h"

#include <stddef.h>
#include <stdio.h>

enum { MAX_TIMEOUT_SECONDS = 86400 };

bool shared_options_parse_warp(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    const Target *target = target_find(text + (text[0] == 'v'));
    if (target) {
        snprintf(field, SETTINGS_NAME_BYTES, "%s", target->version);
        return true;
    }
    error_set(error, "unknown Warp version '%s'. Choose from", text);
    for (size_t i = 0; i < target_count(); i++) {
        error_set(error, "%s%s %s", error->message, i > 0 ? "," : "", target_at(i)->version);
    }
    return false;
}

static bool parse_part(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    const char *slash = strchr(text, '/');
    uint64_t number = 0;
    uint64_t of = 0;
    if (!slash || !numbers_read_decimal(str_between(text, slash), 0, &number) ||
        !numbers_read_decimal(str_from(slash + 1), 0, &of) || of < 1 || of > PART_MAX) {
        return error_set(error, "'%s' is not of the form I/K, such as 0/4, with K from 1 to %d",
                         text, PART_MAX);
    }
    if (number >= of) {
        return error_set(error, "there is no part '%s': parts count from 0, so the last is %d/%d",
                         text, (int)of - 1, (int)of);
    }
    *(Part *)field = (Part){(uint32_t)number, (uint32_t)of};
    return true;
}

const Option POOL_OPTIONS[] = {
    {.name = "workers",
     .letter = 'w',
     .value = "N",
     .help = "worker processes (default: the CPUs available)",
     .parse = numbers_parse_u32,
     .offset = offsetof(PoolOptions, workers),
     .minimum = 1,
     .maximum = POOL_MAX_WORKERS},
    {.name = "timeout",
     .value = "SECONDS",
     .help = "replace a worker that is silent for this long (default 60)",
     .parse = numbers_parse_u32,
     .offset = offsetof(PoolOptions, timeout_seconds),
     .minimum = 1,
     .maximum = MAX_TIMEOUT_SECONDS},
    {0},
};

const Option PART_OPTIONS[] = {
    {.name = "part",
     .value = "I/K",
     .help = "make only this host's share of the batches; I counts from 0",
     .parse = parse_part},
    {0},
};

const Option WARP_OPTIONS[] = {
    {.name = "warp",
     .value = "VERSION",
     .help = "the Warp release to match (default 1.10.1)",
     .parse = shared_options_parse_warp},
    {0},
};

const Option GRAMMAR_OPTIONS[] = {
    {.name = "grammar",
     .value = "DIR",
     .help = "add the algorithms and categories of DIR/*.grammar",
     .parse = values_parse_path},
    {0},
};

static bool parse_license(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    return settings_set_license(field, text) ||
           error_set(error,
                     "'%s' is not the identifier of a licence, such as MIT or Apache-2.0. It may "
                     "have up to %d letters, digits, spaces and .+-:()",
                     text, SETTINGS_LICENSE_BYTES - 1);
}

const Option RECORD_OPTIONS[] = {
    {.name = "device",
     .letter = 'd',
     .value = "cuda|cpu|both",
     .help = "whose code a record holds (default cuda)",
     .parse = values_parse_choice,
     .offset = offsetof(Settings, devices),
     .choices = DEVICES_NAMES},
    {.name = "backward",
     .help = "add the adjoint kernels",
     .parse = values_parse_flag,
     .offset = offsetof(Settings, backward)},
    {.name = "license",
     .value = "ID",
     .help = "for the dataset's card, such as MIT; of a harvest, that of its sources",
     .parse = parse_license},
    {.name = "plain",
     .help = "add each kernel as plain CUDA, with a launcher",
     .parse = values_parse_flag,
     .offset = offsetof(Settings, plain)},
    {.include = WARP_OPTIONS, .offset = offsetof(Settings, warp_version)},
    {.name = "split",
     .value = "98/1/1",
     .help = "percent for train, validation and test (default: all train)",
     .parse = mixes_parse_shares,
     .offset = offsetof(Settings, shares),
     .is_list = true,
     .repeat_replaces = true},
    {0},
};

const Option SETTINGS_OPTIONS[] = {
    {.name = "seed",
     .letter = 's',
     .value = "N",
     .help = "0 to 4294967295 (default 42)",
     .parse = numbers_parse_u32,
     .offset = offsetof(Settings, seed),
     .maximum = UINT32_MAX},
    {.name = "size",
     .value = "SIZE",
     .help = "of kernels: small, medium, large, huge or mixed (default)",
     .parse = values_parse_choice,
     .offset = offsetof(Settings, size),
     .choices = KERNEL_SIZE_NAMES},
    {.include = RECORD_OPTIONS},
    {.name = "split-by",
     .value = "KEY",
     .help = "what no two splits share: shape (default) or algorithm",
     .parse = values_parse_choice,
     .offset = offsetof(Settings, split_by),
     .choices = SPLIT_BY_NAMES},
    {.include = GRAMMAR_OPTIONS, .offset = offsetof(Settings, grammar)},
    {0},
};

Settings shared_options_default_settings(void) {
    Settings settings = {.generator_version = SYNTH_VERSION,
                         .seed = 42,
                         .devices = DEVICES_CUDA,
                         .size = KERNEL_MIXED,
                         .shares = {[SPLIT_TRAIN] = SETTINGS_WHOLE_SHARE}};
    Error unreachable;
    shared_options_parse_warp(NULL, target_at(0)->version, settings.warp_version, &unreachable);
    SynthCatalog catalog;
    synth_read_catalog("", &catalog, &unreachable);
    mixes_read_categories(&catalog, "all", &settings.categories, &unreachable);
    return settings;
}
