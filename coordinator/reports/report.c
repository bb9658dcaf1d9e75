#include "coordinator/reports/report.h"

#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/dataset/lock.h"
#include "coordinator/status.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const Option REPORT_OPTIONS[] = {
    {.name = "json",
     .help = "print the report as JSON instead of a table",
     .parse = values_parse_flag,
     .offset = offsetof(ReportOptions, json)},
    {.include = POOL_OPTIONS, .offset = offsetof(ReportOptions, pool)},
    {0},
};

void report_add_real(cJSON *object, const char *key, double value) {
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    cJSON_AddRawToObject(object, key, text);
}

void report_add_count(cJSON *object, const char *key, uint64_t count) {
    cJSON_AddNumberToObject(object, key, (double)count);
}

void report_add_counter(cJSON *object, const char *key, const Counter *counter) {
    cJSON *counts = cJSON_AddObjectToObject(object, key);
    CounterEntry *ranked = counter_ranked(counter);
    for (size_t i = 0; i < counter->length; i++) {
        report_add_count(counts, ranked[i].name.data, ranked[i].count);
    }
    free(ranked);
}

void report_add_splits(cJSON *object, const uint64_t *records) {
    cJSON *splits = cJSON_AddObjectToObject(object, "splits");
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        if (records[split] > 0) {
            report_add_count(splits, SPLIT_NAMES[split], records[split]);
        }
    }
}

void report_finish_json(cJSON *json, Buffer *out) {
    char *text = cJSON_Print(json);
    if (!text) {
        abort(); // out of memory
    }
    buffer_append_cstring(out, text);
    buffer_append_char(out, '\n');
    cJSON_free(text);
    cJSON_Delete(json);
}

void report_append_row(Buffer *out, const char *label, const char *format, ...) {
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    buffer_printf(out, "%-18s %s\n", label, value);
}

static bool may_be_outdated(const Input *input) {
    Dataset now;
    Error unused;
    bool is_same = dataset_open(input->path, &now, &unused) && now.plan.count == input->plan.count;
    dataset_close(&now);
    return !is_same || lock_is_held(input->path);
}

bool report_save(const Input *input, ReportFile report, Str text, Error *error) {
    if (!input->is_dataset) {
        return true;
    }
    const char *name = report_file_name(report);
    const char *obstacle = access(input->path, W_OK) != 0 ? "read-only"
                           : may_be_outdated(input)       ? "being changed"
                                                          : NULL;
    if (obstacle) {
        console_say("%s is %s, so %s was not written.", path_shown(input->path).text, obstacle,
                    name);
        return true;
    }
    if (!report_file_write(input->path, report, text, error)) {
        return false;
    }
    console_say("Wrote %s", path_shown(path_join(input->path, name).text).text);
    return true;
}

int report_conclude(const Input *input, int status) {
    if (input->findings.total == 0) {
        return status;
    }
    input_advise_repair(input);
    return STATUS_FAILED;
}
