#include "coordinator/dataset/inventory.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/fingerprint.h"
#include "coordinator/dataset/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

// Lists in messages stop here, and say how much more there is.
enum { MOST_LISTED = 20 };

// All but the first come with an error.
typedef enum { FOUND_SOUND, FOUND_DAMAGED, FOUND_UNUSABLE } Condition;

static Condition condition_of(int cause) {
    return cause == 0 || durable_is_damage(cause) ? FOUND_DAMAGED : FOUND_UNUSABLE;
}

static bool is_absent(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT;
}

static bool take_piece(void *fingerprint, Str piece, Error *error) {
    (void)error;
    fingerprint_add(fingerprint, piece);
    return true;
}

static Condition check_file(const char *path, const Manifest *manifest, Split split, Error *error) {
    bool is_listed = manifest->tally.splits[split].records > 0;
    if (is_listed == is_absent(path)) {
        error_set(error, is_listed ? "%s is missing" : "%s is not in its batch's manifest", path);
        return FOUND_DAMAGED;
    }
    Fingerprint fingerprint = {0};
    Condition condition = FOUND_SOUND;
    if (is_listed && !file_read_pieces(path, take_piece, &fingerprint, error)) {
        condition = condition_of(errno);
    } else if (!fingerprint_matches(&fingerprint, manifest, split, error)) {
        condition = FOUND_DAMAGED;
        error_set(error, "%s %s", path, error->message);
    }
    fingerprint_free(&fingerprint);
    return condition;
}

// A link may lead to a disk that is not mounted now, and a file is someone's own.
static bool check_folder(const char *path, Error *error) {
    struct stat status;
    if (!file_check_link(path, error)) {
        return error_set(error, "%s; restore that, or remove the link", error->message);
    }
    return stat(path, &status) != 0 || S_ISDIR(status.st_mode) ||
           error_set(error, "%s is not a folder; move it away to carry on", path);
}

static Condition check_batch(const char *directory, const Plan *plan, uint32_t batch,
                             Manifest *manifest, Error *error) {
    Path folder = layout_batch(directory, batch);
    if (!check_folder(folder.text, error)) {
        return FOUND_UNUSABLE;
    }
    if (!manifest_read(directory, batch, manifest, error)) {
        return condition_of(errno);
    }
    if (!plan_matches(&manifest->plan, plan, error)) {
        error_set(error, "%s is from another run (%s); move it away to carry on", folder.text,
                  error->message);
        return FOUND_UNUSABLE;
    }
    Condition condition = FOUND_SOUND;
    for (Split split = 0; split < SPLIT_COUNT && condition == FOUND_SOUND; split++) {
        condition = check_file(layout_split_file(folder.text, split).text, manifest, split, error);
    }
    return condition;
}

static bool inventory_batch(const char *directory, uint32_t batch, Inventory *inventory,
                            Error *error) {
    const Plan *plan = &inventory->intact.plan;
    if (is_absent(layout_batch(directory, batch).text)) {
        inventory->states[batch] = BATCH_MISSING;
        return true;
    }
    Manifest manifest;
    Condition condition = check_batch(directory, plan, batch, &manifest, error);
    if (condition != FOUND_SOUND) {
        inventory->states[batch] = BATCH_DAMAGED;
        if (inventory->in_state[BATCH_DAMAGED] < MOST_LISTED) {
            buffer_printf(&inventory->damage, "  %s\n", path_shown(error->message).text);
        }
    } else if (manifest.count < plan_batch_records(plan, batch)) {
        inventory->states[batch] = BATCH_SHORT;
        inventory->short_records += manifest.count;
    } else {
        inventory->states[batch] = BATCH_INTACT;
        stats_add(&inventory->intact, &manifest);
    }
    return condition != FOUND_UNUSABLE;
}

bool inventory_take(const char *directory, const Plan *plan, Share share, Inventory *inventory,
                    Error *error) {
    *inventory = (Inventory){.batch_count = plan_batch_count(plan), .intact.plan = *plan};
    inventory->states = memory_allocate(inventory->batch_count + 1, sizeof *inventory->states);
    for (uint32_t batch = 0; batch < inventory->batch_count; batch++) {
        if (share_has(share, batch) && !inventory_batch(directory, batch, inventory, error)) {
            return false;
        }
        inventory->in_state[inventory->states[batch]]++;
    }
    if (inventory->in_state[BATCH_DAMAGED] > MOST_LISTED) {
        buffer_printf(&inventory->damage, "  and %s more\n",
                      human_count(inventory->in_state[BATCH_DAMAGED] - MOST_LISTED).text);
    }
    return true;
}

void inventory_free(Inventory *inventory) {
    free(inventory->states);
    buffer_free(&inventory->damage);
    *inventory = (Inventory){0};
}

uint32_t inventory_lack_count(const Inventory *inventory) {
    return inventory->batch_count - inventory->in_state[BATCH_UNSEEN] -
           inventory->in_state[BATCH_INTACT];
}

void inventory_append_lacking(const Inventory *inventory, Buffer *out) {
    uint32_t ranges = 0;
    uint32_t left = inventory_lack_count(inventory);
    for (uint32_t batch = 0; left > 0 && ranges < MOST_LISTED; batch++) {
        if (!inventory_lacks(inventory, batch)) {
            continue;
        }
        uint32_t first = batch;
        while (batch + 1 < inventory->batch_count && inventory_lacks(inventory, batch + 1)) {
            batch++;
        }
        buffer_printf(out, "%s%s", ranges++ ? ", " : "", layout_batch_name(first).text);
        if (batch > first) {
            buffer_printf(out, " to %s", layout_batch_name(batch).text);
        }
        left -= batch - first + 1;
    }
    if (left > 0) {
        buffer_printf(out, " and %s more", human_count(left).text);
    }
}

static bool lacks_any_of(const Inventory *inventory, Part part) {
    for (uint32_t batch = part.number; batch < inventory->batch_count; batch += part.of) {
        if (inventory_lacks(inventory, batch)) {
            return true;
        }
    }
    return false;
}

void inventory_append_lacking_parts(const Inventory *inventory, uint32_t of, Buffer *out) {
    uint32_t count = 0;
    for (Part part = {0, of}; part.number < of; part.number++) {
        if (lacks_any_of(inventory, part)) {
            buffer_printf(out, "%s%u/%u", count++ ? ", " : "", part.number, of);
        }
    }
}
