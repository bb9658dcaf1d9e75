#include "coordinator/reports/quality.h"

#include "common/human.h"

#include <inttypes.h>

enum { LINE_BITS = 36 };

// A record that is being judged.
typedef struct {
    Quality *quality;
    const ScanRow *row;
    const InputFile *file;
    Verdict verdict;
    Error name;
    Error reason;
} Case;

// Never 0, since lines count from 1.
static uint64_t pack_place(ScanPlace place) {
    return place.file << LINE_BITS | place.line;
}

static const InputFile *file_at(const Quality *quality, uint64_t packed) {
    return &quality->input->files[packed >> LINE_BITS];
}

static uint64_t line_at(uint64_t packed) {
    return packed & ((UINT64_C(1) << LINE_BITS) - 1);
}

static const char *kernel_name(const Case *record) {
    return record->name.message[0] ? record->name.message : NULL;
}

static void report(const Case *record, Problem problem) {
    findings_add(&record->quality->input->findings,
                 (Finding){problem, record->file->path, record->row->place.line,
                           kernel_name(record), record->reason.message});
}

static bool is_new(Case *record) {
    uint64_t *first = number_map_at(&record->quality->sources, record->verdict.fingerprint);
    if (*first == 0) {
        *first = pack_place(record->row->place);
        return true;
    }
    // The generator draws each kernel by itself, so now and then it draws one again.
    const Input *input = record->quality->input;
    if (input->is_dataset && settings_state_launch(&input->plan.settings)) {
        record->quality->repeated_sources++;
        return true;
    }
    return error_set(&record->reason, "the same source as %s:%" PRIu64,
                     file_at(record->quality, *first)->path, line_at(*first));
}

static bool is_in_sequence(Case *record) {
    Quality *quality = record->quality;
    const Expected *expected = record->file->expected;
    uint64_t index = record->verdict.index;
    if (!expected || !record->verdict.has_index) {
        return true;
    }
    if (index < expected->first || index - expected->first >= expected->count) {
        return error_set(&record->reason, "index %" PRIu64 " does not belong in this batch", index);
    }
    if (++*number_map_at(&quality->indices, index) > 1) {
        return error_set(&record->reason, "index %" PRIu64 " appears twice", index);
    }
    bool is_ordered = quality->last_file != record->file || quality->last_index < index;
    quality->last_file = record->file;
    quality->last_index = index;
    return is_ordered || error_set(&record->reason, "index %" PRIu64 " is out of order", index);
}

// Where farm can work out a shape's split, it names the record that strays rather than the later.
static bool keeps_to_its_split(Case *record) {
    Quality *quality = record->quality;
    Split split = record->file->split;
    if (!record->row->has_shape) {
        return true;
    }
    quality->with_shape++;
    uint64_t *first = number_map_at(&quality->shapes, record->row->shape);
    if (*first == 0 || file_at(quality, *first)->split == SPLIT_UNKNOWN) {
        *first = pack_place(record->row->place);
    }
    const Verdict *verdict = &record->verdict;
    const Settings *settings = &quality->input->plan.settings;
    Split assigned = settings_split_of(settings, verdict->split_key);
    if (verdict->has_stored_shape && split != assigned) {
        return error_set(&record->reason, "its %s belongs to the %s split",
                         SPLIT_BY_NAMES[settings->split_by], SPLIT_NAMES[assigned]);
    }
    bool is_older = verdict->has_stored_shape && verdict->stored_shape != record->row->shape;
    const InputFile *other = file_at(quality, *first);
    if (verdict->has_stored_shape && !is_older && split != other->split) {
        *number_map_at(&quality->shared_shapes, record->row->shape) = 1;
    }
    return split == SPLIT_UNKNOWN || split == other->split ||
           (verdict->has_stored_shape && !is_older) ||
           error_set(&record->reason, "its shape is also in the %s split, at %s:%" PRIu64 "%s",
                     SPLIT_NAMES[other->split], other->path, line_at(*first),
                     is_older ? ", though the generator that made them told the two apart" : "");
}

static void judge(Case *record) {
    Quality *quality = record->quality;
    counter_add(&quality->categories, record->row->category, 1);
    quality->matches[record->verdict.match]++;
    quality->splits[record->file->split]++;
    if (!is_new(record)) {
        report(record, PROBLEM_DUPLICATE);
    }
    if (!is_in_sequence(record)) {
        report(record, PROBLEM_GAP);
    }
    if (!keeps_to_its_split(record)) {
        report(record, PROBLEM_LEAK);
    }
}

static bool take_row(void *context, const ScanRow *row, MessageReader *fields, Error *error) {
    (void)error;
    Quality *quality = context;
    Input *input = quality->input;
    uint64_t problems_before = input->findings.total;
    Case record = {.quality = quality, .row = row, .file = &input->files[row->place.file]};
    if (row->is_record) {
        record.verdict = verdict_decode(fields);
        error_set(&record.name, "%.*s", STR_ARGS(record.verdict.kernel_name));
    }
    dealer_report_row(input, row, kernel_name(&record));
    if (row->is_record) {
        judge(&record);
    }
    quality->records++;
    quality->invalid += input->findings.total > problems_before;
    return true;
}

static void end_batch(void *context, const InputFile *last_file) {
    Quality *quality = context;
    const Expected *expected = last_file->expected;
    uint64_t missing = expected->count - quality->indices.count;
    if (missing > 0) {
        uint64_t index = expected->first;
        while ((*number_map_at(&quality->indices, index))++ > 0) {
            index++;
        }
        uint32_t batch = (uint32_t)(expected->first / quality->input->plan.batch_size);
        findings_add_file(
            &quality->input->findings, PROBLEM_GAP, layout_batch(quality->input->path, batch).text,
            "%s %s index %" PRIu64, human_count(missing).text,
            human_plural(missing, "record is missing:", "records are missing, from"), index);
    }
    number_map_free(&quality->indices);
}

int quality_assess(Input *input, PoolOptions options, Quality *quality, Error *error) {
    *quality = (Quality){.input = input};
    DealerClient client = {
        .job = VALIDATE_JOB, .context = quality, .row = take_row, .batch_end = end_batch};
    return dealer_run(input, options, &client, error);
}

void quality_free(Quality *quality) {
    counter_free(&quality->categories);
    number_map_free(&quality->sources);
    number_map_free(&quality->shapes);
    number_map_free(&quality->shared_shapes);
    number_map_free(&quality->indices);
}
