// The file of answers, and the file of verdicts.
#include "common/interrupt.h"
#include "common/json_text.h"
#include "coordinator/progress.h"
#include "coordinator/score/answer.h"
#include "coordinator/score/completion.h"
#include "coordinator/score/steps.h"
#include "coordinator/status.h"

typedef struct {
    Sheet *sheet;
    ExportTask task;
    Answer answer;
    Buffer code;
} Reading;

static int status_of(bool succeeded) {
    if (interrupt_signal()) {
        return STATUS_SIGNAL + interrupt_signal();
    }
    return succeeded ? STATUS_DONE : STATUS_FAILED;
}

static bool take_line(Reading *reading, JsonItem item, Error *error) {
    Sheet *sheet = reading->sheet;
    Error fault;
    if (!answer_read(&reading->answer, item.text, &fault)) {
        sheet->bad_lines++;
        findings_add(&sheet->findings,
                     (Finding){PROBLEM_JSON, sheet->path, item.line, NULL, fault.message});
        return true;
    }
    buffer_clear(&reading->code);
    completion_code(reading->answer.completion, reading->task, &reading->code);
    // One byte more than the limit shows that the code is past it.
    Str code = buffer_text(&reading->code);
    code.length = code.length > SCORE_MAX_CODE_BYTES ? SCORE_MAX_CODE_BYTES + 1 : code.length;
    return sheet_add(sheet, reading->answer.id, code, item.line, error);
}

// Figures from the part of a file that could be read would pass for those of the whole.
static bool read_lines(Reading *reading, JsonStream *stream, Error *error) {
    Sheet *sheet = reading->sheet;
    ScanEnding ending;
    bool is_open = scan_file_open(stream, sheet->path, &ending);
    Progress progress = progress_start("answers read", 0);
    bool is_taken = true;
    for (JsonItem item;
         is_open && is_taken && !interrupt_signal() && scan_file_next(stream, &item, &ending);) {
        is_taken = take_line(reading, item, error);
        progress_show(&progress, sheet_answer_count(sheet), 0);
    }
    progress_end(&progress);
    if (ending.failed && !interrupt_signal()) {
        findings_add(&sheet->findings, (Finding){PROBLEM_UNREADABLE, sheet->path,
                                                 ending.failed_line, NULL, ending.error.message});
        return error_set(error, "cannot read the answers in %s", sheet->path);
    }
    return is_taken && (sheet_answer_count(sheet) > 0 ||
                        error_set(error, "%s holds no answers; each line must be %s", sheet->path,
                                  "{\"id\": ..., \"completion\": ...}"));
}

int score_read_answers(Sheet *sheet, ExportTask task, Error *error) {
    Reading reading = {.sheet = sheet, .task = task};
    JsonStream *stream = json_stream_create();
    bool is_read = read_lines(&reading, stream, error);
    json_stream_destroy(stream);
    answer_free(&reading.answer);
    buffer_free(&reading.code);
    number_map_free(&sheet->by_code);
    return status_of(is_read);
}

static bool append_spooled(Sheet *sheet, Spooled place, Buffer *line, Error *error) {
    Str text;
    bool is_read = sheet_text(sheet, place, &text, error);
    json_append_string(line, text);
    return is_read;
}

static bool write_verdict(Sheet *sheet, const Attempt *attempt, Buffer *line, FileSink *sink,
                          Error *error) {
    const Question *question = sheet_question(sheet, attempt->question);
    if (question->fit == FIT_NONE) {
        return true;
    }
    buffer_clear(line);
    BUFFER_LITERAL(line, "{\"id\":");
    bool is_read = append_spooled(sheet, question->id, line, error);
    buffer_printf(line, ",\"verdict\":\"%s\",\"reason\":", VERDICT_NAMES[attempt->verdict]);
    is_read = is_read && append_spooled(sheet, attempt->text, line, error);
    BUFFER_LITERAL(line, "}\n");
    return is_read && file_sink_write(sink, buffer_text(line), error);
}

int score_write_verdicts(Sheet *sheet, FileSink *sink, Error *error) {
    Buffer line = {0};
    bool is_written = true;
    for (size_t i = 0; is_written && i < sheet_answer_count(sheet); i++) {
        is_written = write_verdict(sheet, sheet_attempt_of_answer(sheet, i), &line, sink, error);
    }
    buffer_free(&line);
    if (is_written && file_sink_commit(sink, error)) {
        return STATUS_DONE;
    }
    return sink->reader_left ? STATUS_SIGNAL + SIGPIPE : status_of(false);
}
