#include "coordinator/input/input.h"

#include "common/memory.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/console.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/run/advice.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const Option INPUT_OPTIONS[] = {
    {.name = "warp",
     .value = "VERSION",
     .help = "the Warp of records that name none (default 1.10.1)",
     .parse = shared_options_parse_warp},
    {0},
};

void input_add_file(Input *input, const char *path, Split split, const Expected *expected) {
    if (input->file_count == input->file_capacity) {
        input->file_capacity = input->file_capacity * 2 + 16;
        input->files = memory_resize(input->files, input->file_capacity * sizeof *input->files);
    }
    const char *copy = arena_copy(&input->memory, str_from(path)).data;
    input->files[input->file_count++] = (InputFile){copy, split, expected};
}

static bool list_directory(Input *input, Error *error) {
    Dataset dataset;
    bool listed = dataset_inspect(input->path, &dataset, error);
    if (listed && dataset.kind == DATASET_FOUND) {
        input->is_dataset = true;
        input->plan = dataset.plan;
        input_list_dataset(input, &dataset);
    } else if (listed) {
        listed = input_list_folder(input, error);
    }
    dataset_close(&dataset);
    return listed;
}

bool input_open(const char *path, const char *warp_version, Input *input, Error *error) {
    *input = (Input){.plan.settings = shared_options_default_settings()};
    input->path = arena_copy(&input->memory, str_from(path_without_last_slashes(path).text)).data;
    if (warp_version[0]) {
        snprintf(input->plan.settings.warp_version, SETTINGS_NAME_BYTES, "%s", warp_version);
    }
    struct stat status = {0};
    if (strcmp(path, "-") == 0) {
        if (isatty(STDIN_FILENO)) {
            return error_set(error,
                             "standard input is a terminal; pipe records in, or give a path");
        }
    } else if (stat(path, &status) != 0) {
        return file_cannot_read(path, error);
    }
    if (durable_is_temporary(path_base_name(input->path))) {
        return error_set(error, "%s is output that farm has not finished", path);
    }
    if (S_ISDIR(status.st_mode)) {
        return list_directory(input, error);
    }
    input_add_file(input, path, split_name_find(str_from(path_base_name(path))), NULL);
    return true;
}

void input_close(Input *input) {
    free(input->files);
    findings_free(&input->findings);
    arena_free(&input->memory);
}

bool input_keep_split(Input *input, Split split, Error *error) {
    size_t kept = 0;
    input->expected_records = 0;
    for (size_t i = 0; i < input->file_count; i++) {
        InputFile file = input->files[i];
        if (file.split == split) {
            input->files[kept++] = file;
            input->expected_records += file.expected ? file.expected->tally.records : 0;
        }
    }
    input->file_count = kept;
    // A dataset with gaps may lack only the files, and is refused for that.
    return kept > 0 || input->findings.total > 0 ||
           error_set(error, "%s has no %s split", input->path, SPLIT_NAMES[split]);
}

void input_advise_repair(const Input *input) {
    const uint64_t *found = input->findings.by_problem;
    if (input->is_dataset && (found[PROBLEM_UNREADABLE] || found[PROBLEM_CHECKSUM] ||
                              found[PROBLEM_MANIFEST] || found[PROBLEM_GAP])) {
        console_say("To make what is missing or damaged again: %s",
                    advice_command("resume", input->path).text);
    }
}
