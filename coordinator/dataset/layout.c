#include "coordinator/dataset/layout.h"

#include "common/memory.h"
#include "coordinator/dataset/durable.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define BATCH_PREFIX "batch_"
#define STAGING_PREFIX ".staging_"
#define PART_PREFIX ".part-"
#define PART_INFIX "-of-"

enum { NUMBER_DIGITS = 5 };

static BatchName numbered(const char *prefix, uint32_t number) {
    BatchName name;
    snprintf(name.text, sizeof name.text, "%s%0*u", prefix, NUMBER_DIGITS, number);
    return name;
}

BatchName layout_batch_name(uint32_t batch) {
    return numbered(BATCH_PREFIX, batch);
}

Path layout_batch(const char *directory, uint32_t batch) {
    return path_join(directory, layout_batch_name(batch).text);
}

Path layout_staging(const char *directory, uint32_t batch) {
    return path_join(directory, numbered(STAGING_PREFIX, batch).text);
}

Path layout_part_marker(const char *directory, Part part) {
    Path start = path_join(directory, numbered(PART_PREFIX, part.number).text);
    return path_format("%s%s", start.text, numbered(PART_INFIX, part.of).text);
}

Path layout_split_file(const char *folder, Split split) {
    return path_format("%s/%s.jsonl.zst", folder, SPLIT_NAMES[split]);
}

// What follows the prefix and the number, or NULL if the name does not start with them.
static const char *take_number(const char *name, const char *prefix, uint32_t *number) {
    if (!name || !str_starts_with(str_from(name), str_from(prefix))) {
        return NULL;
    }
    const char *digits = name + strlen(prefix);
    if (strspn(digits, "0123456789") != NUMBER_DIGITS) {
        return NULL;
    }
    *number = (uint32_t)strtoul(digits, NULL, 10);
    return digits + NUMBER_DIGITS;
}

// Room for one more item. The capacity is the next power of two.
static void *grow(void *items, size_t count, size_t item_size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? memory_resize(items, (count ? 2 * count : 1) * item_size) : items;
}

static bool note_batch(BatchNumbers *numbers, const char *name, const char *prefix) {
    uint32_t number = 0;
    const char *rest = take_number(name, prefix, &number);
    if (!rest || *rest) {
        return false;
    }
    numbers->items = grow(numbers->items, numbers->count, sizeof number);
    numbers->items[numbers->count++] = number;
    return true;
}

static bool note_part(Listing *listing, const char *name) {
    Part part = {0};
    const char *rest =
        take_number(take_number(name, PART_PREFIX, &part.number), PART_INFIX, &part.of);
    if (!rest || *rest || part.number >= part.of || part.of > PART_MAX) {
        return false;
    }
    listing->parts = grow(listing->parts, listing->part_count, sizeof part);
    listing->parts[listing->part_count++] = part;
    return true;
}

static bool is_own_temporary(const char *name) {
    static const Str STEMS[] = {STR_INIT(DATASET_PLAN_FILE "."), STR_INIT(DATASET_STATS_FILE "."),
                                STR_INIT(DATASET_CARD_FILE "."), STR_INIT(PART_PREFIX)};
    for (size_t i = 0; i < COUNT_OF(STEMS); i++) {
        if (str_starts_with(str_from(name), STEMS[i])) {
            return durable_is_temporary(name);
        }
    }
    return false;
}

// What systems and tools leave in a directory that its owner would call empty.
static bool is_clutter(const char *name) {
    static const char *const NAMES[] = {".",         "..",       "lost+found",
                                        ".DS_Store", ".gitkeep", ".gitignore"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void note_entry(Listing *listing, const char *name) {
    if (strcmp(name, DATASET_LOCK_FILE) == 0) {
        listing->has_lock_file = true;
        return;
    }
    bool is_known = note_batch(&listing->batches, name, BATCH_PREFIX) ||
                    note_batch(&listing->staged, name, STAGING_PREFIX) ||
                    note_part(listing, name) || is_own_temporary(name) || is_clutter(name);
    if (!is_known && (!listing->stranger[0] || strcmp(name, listing->stranger) < 0)) {
        snprintf(listing->stranger, sizeof listing->stranger, "%s", name);
    }
}

static int compare_numbers(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static int compare_parts(const void *a, const void *b) {
    const Part *left = a;
    const Part *right = b;
    int order = compare_numbers(&left->of, &right->of);
    return order ? order : compare_numbers(&left->number, &right->number);
}

static void sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

// NULL with errno 0 at the end.
static const char *next_name(DIR *entries) {
    errno = 0;
    const struct dirent *entry = readdir(entries);
    return entry ? entry->d_name : NULL;
}

bool listing_read(const char *directory, Listing *listing, Error *error) {
    *listing = (Listing){0};
    DIR *entries = opendir(directory);
    if (!entries) {
        return errno == ENOENT || error_from_errno(error, "cannot read %s", directory);
    }
    listing->exists = true;
    for (const char *name; (name = next_name(entries));) {
        note_entry(listing, name);
    }
    bool ok = errno == 0 || error_from_errno(error, "cannot read %s", directory);
    closedir(entries);
    sort(listing->batches.items, listing->batches.count, sizeof(uint32_t), compare_numbers);
    sort(listing->staged.items, listing->staged.count, sizeof(uint32_t), compare_numbers);
    sort(listing->parts, listing->part_count, sizeof(Part), compare_parts);
    return ok;
}

void listing_free(Listing *listing) {
    free(listing->batches.items);
    free(listing->staged.items);
    free(listing->parts);
    *listing = (Listing){0};
}

bool layout_remove_temporaries(const char *directory, Error *error) {
    DIR *entries = opendir(directory);
    if (!entries) {
        return error_from_errno(error, "cannot read %s", directory);
    }
    bool ok = true;
    for (const char *name; ok && (name = next_name(entries));) {
        ok = !is_own_temporary(name) || durable_remove(path_join(directory, name).text, error);
    }
    closedir(entries);
    return ok;
}
