#include "coordinator/dataset/listing.h"

#include "common/memory.h"
#include "coordinator/dataset/durable.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// Room for one more item. The capacity is the next power of two.
static void *grow(void *items, size_t count, size_t item_size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? memory_resize(items, (count ? 2 * count : 1) * item_size) : items;
}

static void add_number(BatchNumbers *numbers, uint32_t number) {
    numbers->items = grow(numbers->items, numbers->count, sizeof number);
    numbers->items[numbers->count++] = number;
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

static void note_stranger(Listing *listing, const char *name) {
    if (!listing->stranger[0] || strcmp(name, listing->stranger) < 0) {
        snprintf(listing->stranger, sizeof listing->stranger, "%s", name);
    }
}

static void note_entry(Listing *listing, const char *name) {
    uint32_t batch = 0;
    Part part = {0};
    if (strcmp(name, DATASET_LOCK_FILE) == 0) {
        listing->has_lock_file = true;
    } else if (layout_is_batch(name, &batch)) {
        add_number(&listing->batches, batch);
    } else if (layout_is_staging(name, &batch)) {
        add_number(&listing->staged, batch);
    } else if (layout_is_part_marker(name, &part)) {
        listing->parts = grow(listing->parts, listing->part_count, sizeof part);
        listing->parts[listing->part_count++] = part;
    } else if (!layout_is_temporary(name) && !is_clutter(name)) {
        note_stranger(listing, name);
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
        return errno == ENOENT ? file_check_link(directory, error)
                               : file_cannot_read(directory, error);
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

bool listing_remove_temporaries(const char *directory, Error *error) {
    DIR *entries = opendir(directory);
    if (!entries) {
        return error_from_errno(error, "cannot read %s", directory);
    }
    bool ok = true;
    for (const char *name; ok && (name = next_name(entries));) {
        ok = !layout_is_temporary(name) || durable_remove(path_join(directory, name).text, error);
    }
    closedir(entries);
    return ok;
}
