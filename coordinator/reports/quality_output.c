// quality_report.json, and the table that validate prints.
#include "coordinator/reports/quality.h"

#include "common/human.h"
#include "common/memory.h"
#include "coordinator/reports/report.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const MATCH_WORDS[MATCH_COUNT] = {
    [MATCH_IDENTICAL] = "identical to the compiler's",
    [MATCH_RELOCATED] = "the same, from another place in a file",
    [MATCH_CLEANED] = "the same, cleaned",
    [MATCH_UNCHECKED] = "not compared",
    [MATCH_DIFFERENT] = "different",
};

// Within a folder, files are named from it, so that the report stays true when the folder moves.
static const char *relative_name(const Input *input, const char *path) {
    size_t length = strlen(input->path);
    bool is_inside = strncmp(path, input->path, length) == 0 && path[length] == '/';
    return is_inside ? path + length + 1 : path;
}

static cJSON *finding_json(const Input *input, const Finding *finding) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", PROBLEM_NAMES[finding->problem]);
    cJSON_AddStringToObject(json, "file", relative_name(input, finding->file));
    if (finding->line > 0) {
        report_add_count(json, "line", finding->line);
    }
    if (finding->kernel_name) {
        cJSON_AddStringToObject(json, "kernel_name", finding->kernel_name);
    }
    cJSON_AddStringToObject(json, "message", finding->message);
    return json;
}

static void add_errors_by_file(cJSON *json, const Input *input) {
    const Findings *findings = &input->findings;
    cJSON *by_file = cJSON_AddObjectToObject(json, "errors_by_file");
    cJSON **lists = memory_allocate(findings->kept_count + 1, sizeof(cJSON *));
    Counter files = {0};
    Buffer text = {0};
    for (size_t i = 0; i < findings->kept_count; i++) {
        const Finding *finding = &findings->kept[i];
        const char *name = relative_name(input, finding->file);
        cJSON **list = &lists[counter_add(&files, str_from(name), 1)];
        *list = *list ? *list : cJSON_AddArrayToObject(by_file, name);
        buffer_clear(&text);
        if (finding->line > 0) {
            buffer_printf(&text, "line %" PRIu64 ": ", finding->line);
        }
        buffer_append_cstring(&text, finding->message);
        cJSON_AddItemToArray(*list, cJSON_CreateString(buffer_cstring(&text)));
    }
    buffer_free(&text);
    counter_free(&files);
    free(lists);
}

static void add_findings(cJSON *json, const Input *input) {
    const Findings *findings = &input->findings;
    cJSON *types = cJSON_AddObjectToObject(json, "error_types");
    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (findings->by_problem[problem] > 0) {
            report_add_count(types, PROBLEM_NAMES[problem], findings->by_problem[problem]);
        }
    }
    report_add_count(json, "errors_not_listed", findings->total - findings->kept_count);
    cJSON *errors = cJSON_AddArrayToObject(json, "errors");
    cJSON *duplicates = cJSON_AddArrayToObject(json, "duplicates");
    for (size_t i = 0; i < findings->kept_count; i++) {
        cJSON_AddItemToArray(errors, finding_json(input, &findings->kept[i]));
        if (findings->kept[i].problem == PROBLEM_DUPLICATE) {
            cJSON_AddItemToArray(duplicates, finding_json(input, &findings->kept[i]));
        }
    }
    add_errors_by_file(json, input);
}

void quality_append_json(const Quality *quality, Buffer *out) {
    const Input *input = quality->input;
    uint64_t valid = quality->records - quality->invalid;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "success", input->findings.total == 0);
    report_add_count(json, "total_pairs", quality->records);
    // From when each pair had a file of its own: scripts divide `valid` by it.
    report_add_count(json, "total_files", quality->records);
    report_add_count(json, "valid", valid);
    report_add_count(json, "invalid", quality->invalid);
    report_add_real(json, "valid_percentage", report_percent(valid, quality->records));
    report_add_counter(json, "category_counts", &quality->categories);
    report_add_splits(json, quality->splits);
    report_add_count(json, "distinct_shapes", quality->shapes.count);
    report_add_count(json, "repeated_shapes", quality->with_shape - quality->shapes.count);
    report_add_count(json, "repeated_sources", quality->repeated_sources);
    report_add_count(json, "shapes_in_two_splits", quality->shared_shapes.count);
    cJSON *code = cJSON_AddObjectToObject(json, "code");
    for (CodeMatch match = 0; match < MATCH_COUNT; match++) {
        report_add_count(code, MATCH_NAMES[match], quality->matches[match]);
    }
    report_add_count(json, "files_left_out", input->left_out);
    add_findings(json, input);
    report_finish_json(json, out);
}

static void append_verdict(const Input *input, Buffer *out) {
    const Findings *findings = &input->findings;
    if (findings->total == 0) {
        report_append_row(out, "Result", "passed");
        return;
    }
    report_append_row(out, "Result", "FAILED with %s %s", human_count(findings->total).text,
                      human_plural(findings->total, "problem", "problems"));
    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (findings->by_problem[problem] > 0) {
            report_append_row(out, "", "%s %s", human_count(findings->by_problem[problem]).text,
                              PROBLEM_NAMES[problem]);
        }
    }
}

void quality_append_table(const Quality *quality, Buffer *out) {
    const Findings *findings = &quality->input->findings;
    report_append_row(
        out, "Records", "%s: %s valid, %s invalid", human_count(quality->records).text,
        human_count(quality->records - quality->invalid).text, human_count(quality->invalid).text);
    const char *label = "Code";
    for (CodeMatch match = 0; match < MATCH_COUNT; match++) {
        if (quality->matches[match] > 0) {
            report_append_row(out, label, "%s %s", human_count(quality->matches[match]).text,
                              MATCH_WORDS[match]);
            label = "";
        }
    }
    report_append_row(out, "Shapes", "%s distinct, %s repeated",
                      human_count(quality->shapes.count).text,
                      human_count(quality->with_shape - quality->shapes.count).text);
    report_append_row(
        out, "Exact duplicates", "%s%s",
        human_count(findings->by_problem[PROBLEM_DUPLICATE] + quality->repeated_sources).text,
        quality->repeated_sources > 0 ? " (drawn by chance; export --unique-shapes leaves them out)"
                                      : "");
    if (quality->shared_shapes.count > 0) {
        report_append_row(out, "In two splits", "%s %s",
                          human_count(quality->shared_shapes.count).text,
                          human_plural(quality->shared_shapes.count, "shape", "shapes"));
    }
    bool knows_splits = quality->input->is_dataset || quality->splits[SPLIT_UNKNOWN] == 0;
    report_append_row(out, "Split leaks", "%s%s",
                      human_count(findings->by_problem[PROBLEM_LEAK]).text,
                      knows_splits ? "" : " (not checked for records whose path names no split)");
    if (quality->input->left_out > 0) {
        report_append_row(out, "Files left out", "%s", human_count(quality->input->left_out).text);
    }
    append_verdict(quality->input, out);
}
