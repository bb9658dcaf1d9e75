// Has the workers look through the input for the records that the answers are for.
#include "coordinator/input/dealer.h"
#include "coordinator/score/steps.h"
#include "coordinator/status.h"

enum {
    WANTED_BYTES_PER_ID = 8,
    MOST_WANTED_BYTES = 64 << 10, // each job carries them
    FEW_QUESTIONS = 1000,
};

static void mark_wanted(const Sheet *sheet, Buffer *wanted) {
    size_t bytes = sheet_question_count(sheet) * WANTED_BYTES_PER_ID;
    buffer_append_repeated(wanted, 0, bytes < MOST_WANTED_BYTES ? bytes : MOST_WANTED_BYTES);
    uint8_t *bits = (uint8_t *)wanted->data;
    for (size_t i = 0; i < sheet->by_id.capacity; i++) {
        NumberEntry entry = sheet->by_id.slots[i];
        if (entry.value != 0) {
            bits[score_wanted_byte(entry.key, wanted->length)] |= score_wanted_mask(entry.key);
        }
    }
}

typedef struct {
    Sheet *sheet;
    Input *input;
    ExportTask task;
} Search;

static bool keep_record(const Search *search, Question *question, const FoundRecord *found,
                        Error *error) {
    Path version = path_format("%.*s", STR_ARGS(found->warp_version));
    Error obstacle;
    if (found->fit == FIT_LACKS_CODE) {
        error_set(&obstacle, "the record lacks the code that %s asks for",
                  EXPORT_TASK_NAMES[search->task]);
    } else {
        error_set(&obstacle, "the record is for Warp %s, which farm does not know", version.text);
    }
    question->fit = found->fit;
    question->target = found->fit == FIT_LACKS_CODE ? NULL : target_find(version.text);
    return spool_put(&search->sheet->spool,
                     question->target ? found->packed : str_from(obstacle.message),
                     &question->record, error);
}

static bool take_row(void *context, const ScanRow *row, MessageReader *fields, Error *error) {
    Search *search = context;
    dealer_report_row(search->input, row, NULL);
    if (!row->is_record) {
        return true;
    }
    FoundRecord found = found_record_decode(fields);
    Question *question = sheet_find(search->sheet, found.key);
    if (!question || found.fit <= question->fit) {
        return true;
    }
    question->category = (uint32_t)counter_add(&search->sheet->categories, row->category, 0);
    return keep_record(search, question, &found, error);
}

static bool name_unknown_ids(Sheet *sheet, const Input *input, Error *error) {
    size_t unknown = 0;
    for (size_t i = 0; i < sheet_question_count(sheet); i++) {
        const Question *question = sheet_question(sheet, i);
        Str id;
        if (question->fit != FIT_NONE) {
            continue;
        }
        if (!sheet_text(sheet, question->id, &id, error)) {
            return false;
        }
        Error fault;
        error_set(&fault, "unknown id \"%.*s\": no record of %s has it", STR_ARGS(id), input->path);
        findings_add(&sheet->findings,
                     (Finding){PROBLEM_FIELD, sheet->path, question->line, NULL, fault.message});
        unknown++;
    }
    return unknown < sheet_question_count(sheet) ||
           error_set(error, "no answer is for a record of %s; name the data that was exported",
                     input->path);
}

int score_find_records(Sheet *sheet, Input *input, const ScoreSettings *settings, Error *error) {
    Buffer wanted = {0};
    Buffer spec = {0};
    mark_wanted(sheet, &wanted);
    find_spec_encode(&(FindSpec){settings->task, settings->devices, buffer_text(&wanted)}, &spec);
    DealerClient client = {.job = FIND_JOB,
                           .options = buffer_text(&spec),
                           .answers_are_large = sheet_question_count(sheet) > FEW_QUESTIONS,
                           .stops_at_problem = true,
                           .context = &(Search){sheet, input, settings->task},
                           .row = take_row};
    int status = dealer_run(input, (PoolOptions){.workers = settings->workers}, &client, error);
    buffer_free(&wanted);
    buffer_free(&spec);
    return status != STATUS_DONE || name_unknown_ids(sheet, input, error) ? status : STATUS_FAILED;
}
