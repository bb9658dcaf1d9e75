#include "coordinator/harvest/account.h"

#include "common/human.h"
#include "common/path.h"
#include "coordinator/reports/report.h"

#include <stdlib.h>

enum { MOST_FILES_SHOWN = 20, MOST_NAMES_SHOWN = 5 };

static const char *const OMISSION_WORDS[OMISSION_COUNT] = {
    [OMISSION_UNREADABLE] = "could not be read",
    [OMISSION_SKIPPED] = "skipped",
    [OMISSION_IMPORT] = "with a name that cannot be followed",
    [OMISSION_UNDEFINED] = "with names from other packages",
    [OMISSION_HOST_VALUE] = "with values that only running gives",
    [OMISSION_UNSUPPORTED] = "not supported",
    [OMISSION_INVALID] = "with an error",
    [OMISSION_NO_ADJOINT] = "without a backward kernel",
    [OMISSION_TOO_LARGE] = "too large",
    [OMISSION_DUPLICATE] = "duplicated",
};

// NOLINTBEGIN(bugprone-macro-parentheses): `yield` is being declared
#define FOR_EACH_YIELD(yield, crop)                                                                \
    for (const Yield *yield = (crop)->yields; (yield) < (crop)->yields + (crop)->count; (yield)++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    uint64_t files;
    uint64_t kernels;
    uint64_t omissions[OMISSION_COUNT];
    Counter undefined; // how many kernels need each name
} Totals;

static bool is_of_file(Omission omission) {
    return omission == OMISSION_UNREADABLE || omission == OMISSION_SKIPPED;
}

static Totals add_up(const Crop *crop, const Sources *sources) {
    Totals totals = {0};
    for (size_t i = 0; i < sources->count; i++) {
        totals.files += sources->entries[i].omission == OMISSION_NONE;
    }
    FOR_EACH_YIELD(yield, crop) {
        totals.kernels += !is_of_file(yield->outcome.omission);
        totals.omissions[yield->outcome.omission]++;
        Str names = yield->outcome.undefined;
        for (const char *space; (space = memchr(names.data, ' ', names.length));) {
            counter_add(&totals.undefined, str_between(names.data, space), 1);
            names = str_between(space + 1, names.data + names.length);
        }
    }
    return totals;
}

// JSON

static void add_text(cJSON *object, const char *key, Str text) {
    Buffer copy = {0};
    buffer_append(&copy, text);
    if (text.length > 0) {
        cJSON_AddStringToObject(object, key, buffer_cstring(&copy));
    }
    buffer_free(&copy);
}

static cJSON *add_item(cJSON *list, const Yield *yield) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "project", yield->entry->source);
    return item;
}

static void add_files(cJSON *list, const Crop *crop) {
    const SourceEntry *last = NULL;
    cJSON *count = NULL;
    FOR_EACH_YIELD(yield, crop) {
        if (yield->outcome.omission != OMISSION_NONE) {
            continue;
        }
        if (yield->entry != last) {
            cJSON *item = add_item(list, yield);
            cJSON_AddStringToObject(item, "path", path_shown(yield->entry->file.shown.data).text);
            count = cJSON_AddNumberToObject(item, "records", 0);
            last = yield->entry;
        }
        cJSON_SetNumberHelper(count, cJSON_GetNumberValue(count) + 1);
    }
}

static void add_omissions(cJSON *list, const Crop *crop) {
    FOR_EACH_YIELD(yield, crop) {
        const HarvestOutcome *outcome = &yield->outcome;
        if (outcome->omission != OMISSION_NONE) {
            cJSON *item = add_item(list, yield);
            add_text(item, "source", outcome->kernel.place);
            add_text(item, "kernel_name", outcome->kernel.name);
            cJSON_AddStringToObject(item, "type", OMISSION_NAMES[outcome->omission]);
            add_text(item, "message", outcome->reason);
            add_text(item, "at", outcome->cause_place);
        }
    }
}

void account_append_json(const Crop *crop, const Sources *sources, Buffer *out) {
    Totals totals = add_up(crop, sources);
    cJSON *json = cJSON_CreateObject();
    report_add_count(json, "python_files", totals.files);
    report_add_count(json, "kernels", totals.kernels);
    report_add_count(json, "records", crop->kernel_count);
    cJSON *types = cJSON_AddObjectToObject(json, "left_out_types");
    for (Omission omission = OMISSION_NONE + 1; omission < OMISSION_COUNT; omission++) {
        if (totals.omissions[omission] > 0) {
            report_add_count(types, OMISSION_NAMES[omission], totals.omissions[omission]);
        }
    }
    report_add_counter(json, "undefined", &totals.undefined);
    add_files(cJSON_AddArrayToObject(json, "files"), crop);
    add_omissions(cJSON_AddArrayToObject(json, "left_out"), crop);
    report_finish_json(json, out);
    counter_free(&totals.undefined);
}

// The summary

static void append_examples(const Crop *crop, Omission omission, Buffer *out) {
    size_t left = is_of_file(omission) ? MOST_FILES_SHOWN : 1;
    FOR_EACH_YIELD(yield, crop) {
        const HarvestOutcome *outcome = &yield->outcome;
        if (outcome->omission != omission) {
            continue;
        }
        Str name = outcome->kernel.name;
        buffer_printf(out, "    %.*s: %.*s%s%.*s", STR_ARGS(outcome->kernel.place), STR_ARGS(name),
                      name.length > 0 ? ": " : "", STR_ARGS(outcome->reason));
        buffer_printf(out, outcome->cause_place.length > 0 ? " (%.*s)\n" : "%.*s\n",
                      STR_ARGS(outcome->cause_place));
        if (--left == 0) {
            return;
        }
    }
}

static void append_undefined(const Counter *undefined, Buffer *out) {
    CounterEntry *ranked = counter_ranked(undefined);
    BUFFER_LITERAL(
        out, "    Give constants with --define NAME=VALUE, or add their package as a source:");
    for (size_t i = 0; i < undefined->length && i < MOST_NAMES_SHOWN; i++) {
        buffer_printf(out, "%s %s", i > 0 ? "," : "\n   ", ranked[i].name.data);
    }
    if (undefined->length > MOST_NAMES_SHOWN) {
        buffer_printf(out, " and %zu more", undefined->length - MOST_NAMES_SHOWN);
    }
    buffer_append_char(out, '\n');
    free(ranked);
}

void account_append_summary(const Crop *crop, const Sources *sources, Buffer *out) {
    Totals totals = add_up(crop, sources);
    buffer_printf(out, "Found %s %s in %s Python %s: %s kept, %s left out.\n",
                  human_count(totals.kernels).text,
                  human_plural(totals.kernels, "kernel", "kernels"), human_count(totals.files).text,
                  human_plural(totals.files, "file", "files"), human_count(crop->kernel_count).text,
                  human_count(totals.kernels - crop->kernel_count).text);
    for (Omission omission = OMISSION_NONE + 1; omission < OMISSION_COUNT; omission++) {
        uint64_t count = totals.omissions[omission];
        if (count == 0) {
            continue;
        }
        bool is_path = is_of_file(omission);
        buffer_printf(out, "  %s %s %s%s:\n", human_count(count).text,
                      is_path ? human_plural(count, "path", "paths")
                              : human_plural(count, "kernel", "kernels"),
                      OMISSION_WORDS[omission],
                      count > (is_path ? MOST_FILES_SHOWN : 1) ? ", such as" : "");
        append_examples(crop, omission, out);
        if (omission == OMISSION_UNDEFINED) {
            append_undefined(&totals.undefined, out);
        }
    }
    counter_free(&totals.undefined);
}
