// The answers of one run of `farm score`, grouped by id, and what has become of them.
#pragma once

#include "common/counter.h"
#include "coordinator/input/findings.h"
#include "coordinator/score/spool.h"
#include "language/target.h"
#include "proto/score.h"
#include "runner/grade.h"

enum { SHEET_MAX_ANSWERS = 100000000 };

// Everything with one id. Its attempts are a list, of which the newest is first.
typedef struct {
    Spooled id;
    Spooled record;       // a packed ScoreRecord, or why it cannot be graded
    const Target *target; // NULL in the latter case
    uint64_t line;        // of its first answer
    uint32_t first_attempt;
    uint32_t attempt_count;
    uint32_t category; // a position in the sheet's
    Fit fit;           // FIT_NONE until its record is found
} Question;

// Answers to one question that have the same code.
typedef struct {
    Spooled text; // the code, and once that is graded the reason
    uint32_t question;
    uint32_t next;
    uint32_t answers;
    Verdict verdict;
} Attempt;

// Zeroed, and with its spool opened, a Sheet is empty.
typedef struct {
    const char *path; // of the answers
    Spool spool;
    Buffer questions;
    Buffer attempts;
    Buffer answers;    // the number of each one's attempt, as a uint32_t, in the file's order
    NumberMap by_id;   // from a question's key to its number + 1
    NumberMap by_code; // likewise for attempts
    Counter categories;
    Findings findings; // lines that get no verdict
    uint64_t bad_lines;
    Buffer scratch;
} Sheet;

bool sheet_add(Sheet *sheet, Str id, Str code, uint64_t line, Error *error);

// NULL if no answer has that key.
Question *sheet_find(const Sheet *sheet, uint64_t key);
bool sheet_grade(Sheet *sheet, Attempt *attempt, Verdict verdict, Str reason, Error *error);

// Valid until the next call of this or of sheet_add.
bool sheet_text(Sheet *sheet, Spooled place, Str *text, Error *error);
void sheet_free(Sheet *sheet);

static inline size_t sheet_question_count(const Sheet *sheet) {
    return sheet->questions.length / sizeof(Question);
}

static inline size_t sheet_answer_count(const Sheet *sheet) {
    return sheet->answers.length / sizeof(uint32_t);
}

static inline Question *sheet_question(const Sheet *sheet, size_t number) {
    return (Question *)(void *)sheet->questions.data + number;
}

static inline Attempt *sheet_attempt(const Sheet *sheet, size_t number) {
    return (Attempt *)(void *)sheet->attempts.data + number;
}

static inline Attempt *sheet_attempt_of_answer(const Sheet *sheet, size_t answer) {
    return sheet_attempt(sheet, ((const uint32_t *)(void *)sheet->answers.data)[answer]);
}
