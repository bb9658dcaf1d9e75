#include "coordinator/score/sheet.h"

#include "common/human.h"

#include <xxhash.h>

// Returns the number of the new item.
static uint32_t append_item(Buffer *items, const void *item, size_t size) {
    buffer_append(items, (Str){item, size});
    return (uint32_t)(items->length / size - 1);
}

bool sheet_text(Sheet *sheet, Spooled place, Str *text, Error *error) {
    buffer_clear(&sheet->scratch);
    bool is_read = spool_get(&sheet->spool, place, &sheet->scratch, error);
    *text = buffer_text(&sheet->scratch);
    return is_read;
}

static bool find_question(Sheet *sheet, Str id, uint64_t line, uint32_t *number, Error *error) {
    uint64_t *known = number_map_at(&sheet->by_id, score_key(id));
    if (*known == 0) {
        Question question = {.line = line};
        if (!spool_put(&sheet->spool, id, &question.id, error)) {
            return false;
        }
        *known = 1 + append_item(&sheet->questions, &question, sizeof question);
    }
    *number = (uint32_t)*known - 1;
    return true;
}

// An equal hash alone must not earn one answer the verdict of another.
static bool find_attempt(Sheet *sheet, uint32_t owner, Str code, uint32_t *number, Error *error) {
    uint64_t *known =
        number_map_at(&sheet->by_code, XXH3_64bits_withSeed(code.data, code.length, owner));
    if (*known != 0) {
        *number = (uint32_t)*known - 1;
        Str earlier;
        if (!sheet_text(sheet, sheet_attempt(sheet, *number)->text, &earlier, error)) {
            return false;
        }
        if (sheet_attempt(sheet, *number)->question == owner && str_equal(earlier, code)) {
            return true;
        }
    }
    Question *question = sheet_question(sheet, owner);
    Attempt attempt = {.question = owner, .next = question->first_attempt};
    if (!spool_put(&sheet->spool, code, &attempt.text, error)) {
        return false;
    }
    *number = question->first_attempt = append_item(&sheet->attempts, &attempt, sizeof attempt);
    question->attempt_count++;
    *known = 1 + *number;
    return true;
}

bool sheet_add(Sheet *sheet, Str id, Str code, uint64_t line, Error *error) {
    if (sheet_answer_count(sheet) == SHEET_MAX_ANSWERS) {
        return error_set(error, "%s has more than %s answers; score it in parts", sheet->path,
                         human_count(SHEET_MAX_ANSWERS).text);
    }
    uint32_t question = 0;
    uint32_t attempt = 0;
    if (!find_question(sheet, id, line, &question, error) ||
        !find_attempt(sheet, question, code, &attempt, error)) {
        return false;
    }
    sheet_attempt(sheet, attempt)->answers++;
    append_item(&sheet->answers, &attempt, sizeof attempt);
    return true;
}

Question *sheet_find(const Sheet *sheet, uint64_t key) {
    uint64_t known = number_map_get(&sheet->by_id, key);
    return known ? sheet_question(sheet, known - 1) : NULL;
}

bool sheet_grade(Sheet *sheet, Attempt *attempt, Verdict verdict, Str reason, Error *error) {
    attempt->verdict = verdict;
    return spool_put(&sheet->spool, reason, &attempt->text, error);
}

void sheet_free(Sheet *sheet) {
    spool_close(&sheet->spool);
    buffer_free(&sheet->questions);
    buffer_free(&sheet->attempts);
    buffer_free(&sheet->answers);
    number_map_free(&sheet->by_id);
    number_map_free(&sheet->by_code);
    counter_free(&sheet->categories);
    findings_free(&sheet->findings);
    buffer_free(&sheet->scratch);
}
