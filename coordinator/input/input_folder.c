// The record files of a folder that is not a dataset, at any depth and in the order of their names.
#include "coordinator/input/input.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/console.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/inventory.h"
#include "coordinator/dataset/report_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

// The depth also ends a cycle of symbolic links.
enum { MAX_DEPTH = 16, MOST_NAMED = 20 };

// Some of these farm cannot read. They are then refused, since passing over them would lose
// records.
#define RECORD_FILES "*.@(json|jsonl|ndjson|parquet|arrow)?(.zst|.zstd|.gz|.xz|.bz2|.lz4|.zip)"

typedef struct {
    Input *input;
    Buffer folder_splits; // a Split for each file, that of its outermost folder that names one
    bool is_named_by_folder[SPLIT_UNKNOWN + 1];
} Walk;

typedef struct {
    const char *path;
    int depth;
    Split split;
} Folder;

static bool is_bookkeeping(const char *name) {
    static const char *const NAMES[] = {".",
                                        "..",
                                        DATASET_STATS_FILE,
                                        DATASET_MANIFEST_FILE,
                                        DATASET_PLAN_FILE,
                                        DATASET_CARD_FILE,
                                        DATASET_HARVEST_FILE,
                                        DATASET_LOCK_FILE};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        found = found || strcmp(name, NAMES[i]) == 0;
    }
    for (ReportFile report = 0; report < REPORT_FILE_COUNT; report++) {
        found = found || strcmp(name, report_file_name(report)) == 0;
    }
    return found;
}

static void leave_out(Input *input, const char *path, const char *reason) {
    if (++input->left_out <= MOST_NAMED) {
        console_say("farm: warning: %s is left out: %s", path_shown(path).text, reason);
    }
}

static void add_file(Walk *walk, const char *path, Split folder_split) {
    Error cause;
    if (!file_check_regular(path, &cause)) {
        findings_add_file(&walk->input->findings, PROBLEM_UNREADABLE, path, "%s", cause.message);
        return;
    }
    input_add_file(walk->input, path, split_name_find(str_from(path_base_name(path))), NULL);
    buffer_append_char(&walk->folder_splits, (char)folder_split);
    walk->is_named_by_folder[folder_split] = true;
}

// Its files are read like any others, which would not show that some are missing.
static void check_inner_dataset(Input *input, const char *path) {
    Dataset dataset;
    Inventory inventory = {0};
    Error cause;
    bool is_sound = dataset_inspect(path, &dataset, &cause);
    if (is_sound && dataset.kind == DATASET_FOUND) {
        is_sound = inventory_take(path, &dataset.plan, SHARE_WHOLE, &inventory, &cause) &&
                   ((inventory_lack_count(&inventory) == 0 && dataset.plan.target_bytes == 0) ||
                    error_set(&cause, "this dataset is unfinished or damaged; see farm status"));
    }
    if (!is_sound) {
        findings_add_file(&input->findings, PROBLEM_GAP, path, "%s", cause.message);
    }
    inventory_free(&inventory);
    dataset_close(&dataset);
}

static bool is_directory(const struct dirent *entry, const char *path) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK) {
        return entry->d_type == DT_DIR;
    }
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool list(Walk *walk, Folder folder, Error *error);

static bool take_entry(Walk *walk, Folder folder, const struct dirent *entry, Error *error) {
    const char *name = entry->d_name;
    Path path = path_join(folder.path, name);
    Error cause;
    if (name[0] == '.') {
        leave_out(walk->input, path.text, "it is hidden");
    } else if (durable_is_temporary(name)) {
        findings_add_file(&walk->input->findings, PROBLEM_GAP, path.text,
                          "this is output that farm has not finished");
    } else if (is_directory(entry, path.text)) {
        check_inner_dataset(walk->input, path.text);
        Split split =
            folder.split != SPLIT_UNKNOWN ? folder.split : split_name_find(str_from(name));
        return list(walk, (Folder){path.text, folder.depth + 1, split}, error);
    } else if (fnmatch(RECORD_FILES, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
        add_file(walk, path.text, folder.split);
    } else if (!file_check_link(path.text, &cause)) {
        findings_add_file(&walk->input->findings, PROBLEM_UNREADABLE, path.text, "%s",
                          cause.message);
    } else {
        leave_out(walk->input, path.text, "its name does not end in .json, .jsonl or .ndjson");
    }
    return true;
}

static int is_content(const struct dirent *entry) {
    return !is_bookkeeping(entry->d_name);
}

static bool list(Walk *walk, Folder folder, Error *error) {
    if (folder.depth > MAX_DEPTH) {
        return error_set(error, "%s: folders are nested more than %d deep", folder.path, MAX_DEPTH);
    }
    struct dirent **entries;
    int count = scandir(folder.path, &entries, is_content, versionsort);
    if (count < 0) {
        return error_from_errno(error, "cannot list %s", folder.path);
    }
    bool listed = true;
    for (int i = 0; i < count; i++) {
        listed = listed && take_entry(walk, folder, entries[i], error);
        free(entries[i]);
    }
    free(entries);
    return listed;
}

// Where folders tell splits apart they decide, as for two datasets in train/ and test/. One such
// folder alone, as in dev/train.jsonl and dev/test.jsonl, only fills in for a file's own name.
static void apply_folder_splits(const Walk *walk) {
    int splits_named = 0;
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        splits_named += walk->is_named_by_folder[split];
    }
    for (size_t i = 0; i < walk->folder_splits.length; i++) {
        Split of_folder = (Split)walk->folder_splits.data[i];
        Split *split = &walk->input->files[i].split;
        if (of_folder != SPLIT_UNKNOWN && (splits_named > 1 || *split == SPLIT_UNKNOWN)) {
            *split = of_folder;
        }
    }
}

bool input_list_folder(Input *input, Error *error) {
    Walk walk = {.input = input};
    bool listed = list(&walk, (Folder){input->path, 0, SPLIT_UNKNOWN}, error);
    apply_folder_splits(&walk);
    buffer_free(&walk.folder_splits);
    if (input->left_out > MOST_NAMED) {
        console_say("farm: warning: %s more are left out",
                    human_count(input->left_out - MOST_NAMED).text);
    }
    return listed &&
           (input->file_count > 0 ||
            error_set(error, "%s is not a dataset, and has no .json or .jsonl files of records",
                      input->path));
}
