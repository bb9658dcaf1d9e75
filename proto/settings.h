// All that decides what a record holds, besides its index.
//
// Categories and the Warp version are kept by name, so that the settings of a dataset from any
// generator version can be read.
#pragma once

#include "common/path.h"
#include "proto/message.h"

enum { SETTINGS_MAX_CATEGORIES = 32, SETTINGS_NAME_BYTES = 32, SETTINGS_MAX_WEIGHT = 1000 };

// Shares of the splits are in hundredths of a percent.
enum { SETTINGS_WHOLE_SHARE = 10000 };

// The one category of a harvest.
#define SETTINGS_HARVESTED "harvested"
#define SETTINGS_UNKNOWN_LICENSE "unknown"
enum { SETTINGS_LICENSE_BYTES = 101 };

typedef enum { DEVICES_CUDA, DEVICES_CPU, DEVICES_BOTH } Devices;
typedef enum { KERNEL_SMALL, KERNEL_MEDIUM, KERNEL_LARGE, KERNEL_HUGE, KERNEL_MIXED } KernelSize;
typedef enum { KIND_KERNELS, KIND_PROGRAMS, KIND_VARIANTS } RecordKind;
typedef enum { SPLIT_TRAIN, SPLIT_VALIDATION, SPLIT_TEST, SPLIT_COUNT } Split;
typedef enum { SPLIT_BY_SHAPE, SPLIT_BY_ALGORITHM } SplitBy;

// In the order of the enums above, and ended by NULL.
extern const char *const DEVICES_NAMES[];
extern const char *const KERNEL_SIZE_NAMES[];
extern const char *const RECORD_KIND_NAMES[];
extern const char *const SPLIT_NAMES[];
extern const char *const SPLIT_BY_NAMES[];

typedef struct {
    char name[SETTINGS_NAME_BYTES];
    uint32_t weight;
} WeightedCategory;

typedef struct {
    WeightedCategory items[SETTINGS_MAX_CATEGORIES];
    size_t count;
} CategoryMix;

typedef struct {
    uint32_t generator_version;
    char warp_version[SETTINGS_NAME_BYTES];
    uint32_t seed;
    Devices devices;
    bool backward;
    bool plain;
    KernelSize size;
    CategoryMix categories;
    uint32_t shares[SPLIT_COUNT];
    SplitBy split_by;
    uint64_t grammar_digest; // of the user's grammar files, or 0
    Path grammar;            // where this host has them; no dataset records that
    // Of a harvest alone:
    char license[SETTINGS_LICENSE_BYTES];
    uint64_t harvest_digest; // of its kernels and their places
} Settings;

// The position of a category in the mix, or -1.
int category_mix_find(const CategoryMix *mix, Str name);

// What decides the split of a record. For a variant, `shape` is that of the first of its group.
uint64_t settings_split_key(const Settings *settings, uint64_t shape, Str algorithm);

// The seed plays no part, so datasets with equal shares can be pooled without leaks.
Split settings_split_of(const Settings *settings, uint64_t key);

static inline bool settings_are_of_harvest(const Settings *settings) {
    return strcmp(settings->categories.items[0].name, SETTINGS_HARVESTED) == 0;
}

// A run of programs or of variants has one category, which bears that name.
RecordKind settings_kind(const Settings *settings);

static inline bool settings_are_of_variants(const Settings *settings) {
    return settings_kind(settings) == KIND_VARIANTS;
}

// Fails unless the text could be an SPDX expression, and so is safe in a card and in single quotes.
bool settings_set_license(Settings *settings, const char *text);

// Whether the records have `metadata.launch`.
static inline bool settings_state_launch(const Settings *settings) {
    return settings->generator_version >= 2 && !settings_are_of_harvest(settings);
}

void settings_encode(const Settings *settings, Buffer *message);
void settings_decode(MessageReader *reader, Settings *settings);
