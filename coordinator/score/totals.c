#include "coordinator/score/totals.h"

#include "common/human.h"
#include "common/memory.h"
#include "common/text.h"
#include "coordinator/reports/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_COLUMNS = 16, FIGURE_COLUMNS = 9 };

// The chance that k samples, drawn from these without putting back, include a correct one.
static double pass_at(uint64_t k, uint64_t samples, uint64_t correct) {
    double all_fail = 1;
    for (uint64_t i = 0; i < k && all_fail > 0; i++) {
        all_fail *= (double)(samples - correct - i) / (double)(samples - i);
    }
    return k == 1 ? (double)correct / (double)samples : 1 - all_fail;
}

static Total total_of_question(const Sheet *sheet, const Question *question, const Ks *ks) {
    Total total = {0};
    uint32_t next = question->first_attempt;
    for (size_t i = 0; i < question->attempt_count; i++) {
        const Attempt *attempt = sheet_attempt(sheet, next);
        total.answers += attempt->answers;
        total.verdicts[attempt->verdict] += attempt->answers;
        next = attempt->next;
    }
    uint64_t samples = total.answers - total.verdicts[VERDICT_UNGRADABLE];
    total.tasks = samples > 0;
    for (size_t i = 0; i < ks->count && ks->values[i] <= samples; i++) {
        total.passes[i] = pass_at(ks->values[i], samples, total.verdicts[VERDICT_CORRECT]);
    }
    return total;
}

static void add(Total *sum, const Total *part) {
    sum->answers += part->answers;
    sum->tasks += part->tasks;
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        sum->verdicts[i] += part->verdicts[i];
    }
    for (size_t i = 0; i < TOTALS_MAX_KS; i++) {
        sum->passes[i] += part->passes[i];
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Total *)a)->name.data, ((const Total *)b)->name.data);
}

Totals totals_of(const Sheet *sheet, Ks ks) {
    Totals totals = {.ks = ks,
                     .fewest_samples = UINT64_MAX,
                     .not_graded = sheet->bad_lines,
                     .all.name = STR("all"),
                     .categories = memory_allocate(sheet->categories.length, sizeof(Total)),
                     .category_count = sheet->categories.length};
    for (size_t i = 0; i < sheet_question_count(sheet); i++) {
        const Question *question = sheet_question(sheet, i);
        Total total = total_of_question(sheet, question, &ks);
        if (question->fit == FIT_NONE) {
            totals.not_graded += total.answers;
            continue;
        }
        add(&totals.all, &total);
        add(&totals.categories[question->category], &total);
        uint64_t samples = total.answers - total.verdicts[VERDICT_UNGRADABLE];
        if (samples > 0 && samples < totals.fewest_samples) {
            totals.fewest_samples = samples;
        }
    }
    while (totals.ks.count > 0 && ks.values[totals.ks.count - 1] > totals.fewest_samples) {
        totals.ks.count--;
    }
    for (size_t i = 0; i < totals.category_count; i++) {
        totals.categories[i].name = sheet->categories.entries[i].name;
    }
    qsort(totals.categories, totals.category_count, sizeof(Total), compare_names);
    return totals;
}

void totals_free(Totals *totals) {
    free(totals->categories);
}

// The table

static void append_cell(Buffer *out, const char *heading, const char *text) {
    int width = strlen(heading) < FIGURE_COLUMNS ? FIGURE_COLUMNS : (int)strlen(heading) + 1;
    buffer_printf(out, " %*s", width, text ? text : heading);
}

// Without a total, the headings. Verdicts that no answer got have no column.
static void append_row(const Totals *totals, const Total *total, Buffer *out) {
    Str name = total ? total->name : STR("category");
    size_t width = text_count_characters(name);
    buffer_append(out, name);
    buffer_append_repeated(out, ' ', width < NAME_COLUMNS ? NAME_COLUMNS - width : 0);
    append_cell(out, "answers", total ? human_count(total->answers).text : NULL);
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (totals->all.verdicts[i] > 0 || i == VERDICT_CORRECT) {
            append_cell(out, VERDICT_NAMES[i], total ? human_count(total->verdicts[i]).text : NULL);
        }
    }
    for (size_t i = 0; i < totals->ks.count; i++) {
        HumanText heading;
        HumanText share = {"-"};
        snprintf(heading.text, sizeof heading.text, "pass@%" PRIu32, totals->ks.values[i]);
        if (total && total->tasks > 0) {
            snprintf(share.text, sizeof share.text, "%.1f%%",
                     100 * total->passes[i] / (double)total->tasks);
        }
        append_cell(out, heading.text, total ? share.text : NULL);
    }
    BUFFER_LITERAL(out, "\n");
}

void totals_append_table(const Totals *totals, Buffer *out) {
    append_row(totals, NULL, out);
    for (size_t i = 0; i < totals->category_count; i++) {
        append_row(totals, &totals->categories[i], out);
    }
    append_row(totals, &totals->all, out);
}

// JSON

static void add_total(cJSON *object, const Total *total, const Ks *ks) {
    report_add_count(object, "answers", total->answers);
    report_add_count(object, "tasks", total->tasks);
    cJSON *verdicts = cJSON_AddObjectToObject(object, "verdicts");
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (total->verdicts[i] > 0) {
            report_add_count(verdicts, VERDICT_NAMES[i], total->verdicts[i]);
        }
    }
    cJSON *passes = cJSON_AddObjectToObject(object, "pass_at");
    for (size_t i = 0; i < ks->count && total->tasks > 0; i++) {
        HumanText key;
        snprintf(key.text, sizeof key.text, "%" PRIu32, ks->values[i]);
        report_add_real(passes, key.text, total->passes[i] / (double)total->tasks);
    }
}

void totals_append_json(const Totals *totals, Buffer *out) {
    cJSON *json = cJSON_CreateObject();
    add_total(json, &totals->all, &totals->ks);
    report_add_count(json, "not_graded", totals->not_graded);
    cJSON *categories = cJSON_AddObjectToObject(json, "categories");
    for (size_t i = 0; i < totals->category_count; i++) {
        const Total *total = &totals->categories[i];
        add_total(cJSON_AddObjectToObject(categories, total->name.data), total, &totals->ks);
    }
    report_finish_json(json, out);
}
