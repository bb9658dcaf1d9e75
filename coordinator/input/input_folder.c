// The record files of a folder that is not a dataset, at any depth and in the order of their names.
#include "coordinator/input/input.h"

#include "common/memory.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

// Also ends a cycle of symbolic links.
enum { MAX_DEPTH = 16 };

static const char *const PACKED_ENDINGS[] = {".zst", ".zstd", ".gz"};
static const char *const RECORD_ENDINGS[] = {".json", ".jsonl", ".ndjson"};
static const char *const NOT_RECORDS[] = {DATASET_STATS_FILE, DATASET_MANIFEST_FILE,
                                          DATASET_PLAN_FILE, QUALITY_REPORT_FILE, ANALYSIS_FILE};

static const struct {
    const char *word;
    Split split;
} SPLIT_WORDS[] = {
    {"train", SPLIT_TRAIN},    {"validation", SPLIT_VALIDATION}, {"valid", SPLIT_VALIDATION},
    {"val", SPLIT_VALIDATION}, {"dev", SPLIT_VALIDATION},        {"test", SPLIT_TEST},
};

Split input_split_of_name(const char *path) {
    const char *name = path_base_name(path);
    for (size_t i = 0; i < COUNT_OF(SPLIT_WORDS); i++) {
        size_t length = strlen(SPLIT_WORDS[i].word);
        if (strncasecmp(name, SPLIT_WORDS[i].word, length) == 0 &&
            !isalpha((unsigned char)name[length])) {
            return SPLIT_WORDS[i].split;
        }
    }
    return SPLIT_UNKNOWN;
}

static bool drop_ending(Str *name, const char *const *endings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(endings[i]);
        if (name->length > length &&
            strncasecmp(name->data + name->length - length, endings[i], length) == 0) {
            name->length -= length;
            return true;
        }
    }
    return false;
}

static bool names_records(const char *name) {
    for (size_t i = 0; i < COUNT_OF(NOT_RECORDS); i++) {
        if (strcmp(name, NOT_RECORDS[i]) == 0) {
            return false;
        }
    }
    Str stem = str_from(name);
    drop_ending(&stem, PACKED_ENDINGS, COUNT_OF(PACKED_ENDINGS));
    return drop_ending(&stem, RECORD_ENDINGS, COUNT_OF(RECORD_ENDINGS));
}

// Hidden entries are the litter of editors, notebooks and archivers.
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool is_directory(const struct dirent *entry, const char *path) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK) {
        return entry->d_type == DT_DIR;
    }
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool list(Input *input, const char *folder, int depth, Error *error) {
    if (depth > MAX_DEPTH) {
        return error_set(error, "%s: folders are nested more than %d deep", folder, MAX_DEPTH);
    }
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) {
        return error_from_errno(error, "cannot list %s", folder);
    }
    bool listed = true;
    for (int i = 0; i < count; i++) {
        Path path = path_join(folder, entries[i]->d_name);
        if (is_directory(entries[i], path.text)) {
            listed = listed && list(input, path.text, depth + 1, error);
        } else if (names_records(entries[i]->d_name)) {
            input_add_file(input, path.text, input_split_of_name(path.text), NULL);
        }
        free(entries[i]);
    }
    free(entries);
    return listed;
}

bool input_list_folder(Input *input, Error *error) {
    if (!list(input, input->path, 0, error)) {
        return false;
    }
    return input->file_count > 0 ||
           error_set(error, "%s is not a dataset, and has no .json or .jsonl files of records",
                     input->path);
}
