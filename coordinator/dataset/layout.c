#include "coordinator/dataset/layout.h"

#include "common/memory.h"
#include "coordinator/dataset/durable.h"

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

static bool ends_here(const char *rest) {
    return rest && *rest == '\0';
}

bool layout_is_batch(const char *name, uint32_t *batch) {
    return ends_here(take_number(name, BATCH_PREFIX, batch));
}

bool layout_is_staging(const char *name, uint32_t *batch) {
    return ends_here(take_number(name, STAGING_PREFIX, batch));
}

bool layout_is_part_marker(const char *name, Part *part) {
    const char *rest = take_number(name, PART_PREFIX, &part->number);
    return ends_here(take_number(rest, PART_INFIX, &part->of)) && part->number < part->of &&
           part->of <= PART_MAX;
}

bool layout_is_temporary(const char *name) {
    static const Str STEMS[] = {STR_INIT(DATASET_PLAN_FILE "."), STR_INIT(DATASET_STATS_FILE "."),
                                STR_INIT(DATASET_CARD_FILE "."), STR_INIT(DATASET_HARVEST_FILE "."),
                                STR_INIT(PART_PREFIX)};
    for (size_t i = 0; i < COUNT_OF(STEMS); i++) {
        if (str_starts_with(str_from(name), STEMS[i])) {
            return durable_is_temporary(name);
        }
    }
    return false;
}
