#include "runner/complaint.h"

#include "common/text.h"
#include "runner/answer.h"
#include "runner/entry.h"

#include <ctype.h>

enum { QUOTED_BYTES = 160 };

static Str after(Str text, Str mark) {
    const char *found = memmem(text.data, text.length, mark.data, mark.length);
    return found ? str_between(found + mark.length, text.data + text.length) : (Str){0};
}

// A line of the unit's own text, cited as "answer:12:5:" or, by nvcc, as "answer(12):".
typedef struct {
    Str file;
    size_t line;
} Place;

static Place place_of(Str message) {
    size_t i = 0;
    while (i < message.length &&
           (islower((unsigned char)message.data[i]) || message.data[i] == '_')) {
        i++;
    }
    Place place = {.file = {message.data, i}};
    for (i++; i < message.length && isdigit((unsigned char)message.data[i]); i++) {
        place.line = place.line * 10 + (size_t)(message.data[i] - '0');
    }
    return place.file.length > 0 && place.line > 0 ? place : (Place){0};
}

typedef struct {
    Str text;
    Place place;
} FirstError;

// An error inside one of Warp's templates has no place of its own. GCC names the line that used the
// template before the error, and Clang after it.
static FirstError first_error(Str messages) {
    FirstError error = {0};
    for (Str line; text_next_line(&messages, &line);) {
        Place place = place_of(line);
        if (place.line > 0 && (error.text.length == 0 || error.place.line == 0)) {
            error.place = place;
        }
        if (error.text.length == 0) {
            Str text = after(line, STR("error: "));
            error.text = text.length > 0 ? text : after(line, STR("Error: "));
        }
    }
    return error;
}

static Str line_of(Str text, size_t number) {
    Str line = {0};
    while (number > 0 && text_next_line(&text, &line)) {
        number--;
    }
    return number == 0 ? text_prefix(text_trim(line), QUOTED_BYTES) : STR("");
}

void complaint_grade(const Complaint *complaint, Grade *grade) {
    if (complaint->outcome.end == SANDBOX_EXITED && complaint->outcome.code == 0) {
        return;
    }
    FirstError error = first_error(complaint->messages);
    Verdict verdict = VERDICT_DOES_NOT_COMPILE;
    if (complaint->outcome.end == SANDBOX_TIMED_OUT) {
        grade_set(grade, VERDICT_TIMED_OUT, "the compiler takes too long over it");
    } else if (error.text.length == 0) {
        grade_set(grade, verdict, "the compiler gives up on it");
    } else if (str_is(error.place.file, ENTRY_FILE)) {
        grade_set(grade, verdict, "%.*s", STR_ARGS(complaint->demand));
    } else if (str_is(error.place.file, ANSWER_FILE)) {
        grade_set(grade, verdict, "line %zu, `%.*s`: %.*s", error.place.line,
                  STR_ARGS(line_of(complaint->answer, error.place.line)), STR_ARGS(error.text));
    } else if (error.place.line > 0) {
        grade_set(grade, verdict, "%.*s:%zu: %.*s", STR_ARGS(error.place.file), error.place.line,
                  STR_ARGS(error.text));
    } else {
        grade_set(grade, verdict, "%.*s", STR_ARGS(error.text));
    }
}
