#include "coordinator/export/export.h"

#include "common/counter.h"
#include "common/human.h"
#include "common/interrupt.h"
#include "compiler/plain/header.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "coordinator/export/file_sink.h"
#include "coordinator/export/folder_sink.h"
#include "coordinator/export/pairing.h"
#include "coordinator/status.h"

#include <signal.h>
#include <sys/stat.h>

typedef struct {
    Input *input;
    const ExportSpec *spec;
    const NumberMap *excluded;
    ExportCounts *counts;
    bool may_be_plain;
    FileSink file;
    FolderSink folder;
    NumberMap shapes;                  // of the records written
    Counter categories;                // of the records read
    Pairing groups[SPLIT_UNKNOWN + 1]; // the last of each split, which the next batch may continue
    Buffer pair;
} Export;

static bool write_text(Export *job, Str text, uint64_t shape, Split split, Error *error) {
    if (job->spec->unique_shapes && ++*number_map_at(&job->shapes, shape) > 1) {
        return true;
    }
    job->counts->written++;
    job->counts->bytes += text.length;
    job->counts->includes_header =
        job->counts->includes_header ||
        (job->may_be_plain && str_contains(text, STR(PLAIN_HEADER_NAME)));
    job->counts->splits[split]++;
    return export_makes_folder(job->spec->format) ? folder_sink_write(&job->folder, text, error)
                                                  : file_sink_write(&job->file, text, error);
}

static bool write_group(Export *job, Split split, Error *error) {
    Pairing *group = &job->groups[split];
    bool is_written = true;
    for (size_t i = 0; is_written && i < group->count; i++) {
        const PairingMember *answer = &group->members[i];
        const PairingMember *prompt = pairing_find_prompt(group, i);
        job->counts->unpaired += !prompt;
        if (prompt &&
            (job->spec->max_length == 0 ||
             answer->variant.length + prompt->variant.quote_length <= job->spec->max_length)) {
            buffer_clear(&job->pair);
            pairing_append_text(prompt, answer, &job->pair);
            is_written = write_text(job, buffer_text(&job->pair), answer->shape, split, error);
        }
    }
    pairing_clear(group);
    return is_written;
}

static bool write_last_groups(Export *job, Error *error) {
    bool is_written = true;
    for (Split split = 0; is_written && split <= SPLIT_UNKNOWN; split++) {
        is_written = write_group(job, split, error);
    }
    return is_written;
}

static bool take_variant(Export *job, PairingMember member, Split split, Error *error) {
    if (!pairing_admits(&job->groups[split], &member.variant) && !write_group(job, split, error)) {
        return false;
    }
    pairing_add(&job->groups[split], member);
    return true;
}

static bool take_row(void *context, const ScanRow *row, MessageReader *fields, Error *error) {
    Export *job = context;
    dealer_report_row(job->input, row, NULL);
    if (!row->is_record) {
        return true;
    }
    ExportedRecord record = exported_record_decode(job->spec->task, fields);
    job->counts->read++;
    job->counts->programs += record.is_ungradable;
    counter_add(&job->categories, row->category, 1);
    bool is_variant = record.variant.quote.length > 0;
    if (record.text.length == 0 && !is_variant) {
        return true;
    }
    if (number_map_get(job->excluded, row->shape) != 0) {
        job->counts->excluded++;
        return true;
    }
    Split split = job->input->files[row->place.file].split;
    return is_variant ? take_variant(job, (PairingMember){record.variant, record.text, row->shape},
                                     split, error)
                      : write_text(job, record.text, row->shape, split, error);
}

static bool has_met_category(const Export *job, Str name) {
    for (size_t i = 0; i < job->categories.length; i++) {
        if (export_wants_category(name, job->categories.entries[i].name)) {
            return true;
        }
    }
    return false;
}

// Only a dataset names its categories ahead, so elsewhere a misspelt one shows at the end.
static bool check_outcome(const Export *job, Error *error) {
    const char *list = job->input->is_dataset ? "" : job->spec->categories.data;
    for (Str name; values_next_item(&list, &name);) {
        if (!has_met_category(job, name)) {
            return error_set(error, "%s has no record of the category '%.*s'", job->input->path,
                             STR_ARGS(name));
        }
    }
    if (job->counts->written == 0 && job->counts->programs > 0) {
        return error_set(error, "nothing is left to export: " EXPORT_WHY_NO_PROGRAMS);
    }
    if (job->counts->unpaired == job->counts->read && job->counts->read > 0) {
        return error_set(
            error,
            "no two variants of a group are neighbours and differ in a way that farm can check");
    }
    return job->counts->written > 0 ||
           error_set(error, "the filters leave none of the %s %s",
                     human_count(job->counts->read).text,
                     human_plural(job->counts->read, "record", "records"));
}

static int fill_and_commit(Export *job, PoolOptions options, Error *error) {
    Buffer spec = {0};
    export_spec_encode(job->spec, &spec);
    DealerClient client = {.job = EXPORT_JOB,
                           .options = buffer_text(&spec),
                           .answers_are_large = true,
                           .stops_at_problem = true,
                           .context = job,
                           .row = take_row};
    int status = dealer_run(job->input, options, &client, error);
    buffer_free(&spec);
    if (status != STATUS_DONE) {
        return status;
    }
    bool committed =
        write_last_groups(job, error) && check_outcome(job, error) &&
        (export_makes_folder(job->spec->format) ? folder_sink_commit(&job->folder, error)
                                                : file_sink_commit(&job->file, error));
    return committed ? STATUS_DONE : STATUS_FAILED;
}

int export_run(Input *input, const ExportSpec *spec, const NumberMap *excluded, const char *output,
               PoolOptions options, ExportCounts *counts, Error *error) {
    *counts = (ExportCounts){0};
    Export job = {.input = input, .spec = spec, .excluded = excluded, .counts = counts};
    job.may_be_plain = !input->is_dataset || input->plan.settings.plain;
    bool opened = export_makes_folder(spec->format)
                      ? folder_sink_open(&job.folder, output, spec->format, error)
                      : file_sink_open(&job.file, output, error);
    // A signal that comes after the workers have finished must not leave half an output either.
    InterruptActions earlier = interrupt_catch();
    int status = opened ? fill_and_commit(&job, options, error) : STATUS_FAILED;
    status =
        status == STATUS_FAILED && interrupt_signal() ? STATUS_SIGNAL + interrupt_signal() : status;
    status = job.file.reader_left ? STATUS_SIGNAL + SIGPIPE : status;
    folder_sink_close(&job.folder);
    file_sink_close(&job.file);
    interrupt_restore(&earlier);
    number_map_free(&job.shapes);
    counter_free(&job.categories);
    for (Split split = 0; split <= SPLIT_UNKNOWN; split++) {
        pairing_free(&job.groups[split]);
    }
    buffer_free(&job.pair);
    return status;
}

static bool write_header(const char *path, Error *error) {
    FileSink sink = {0};
    bool is_written = file_sink_open(&sink, path, error) &&
                      file_sink_write(&sink, str_from(PLAIN_HEADER), error) &&
                      file_sink_commit(&sink, error);
    file_sink_close(&sink);
    return is_written;
}

void export_offer_header(const char *output) {
    struct stat found;
    bool is_file = strcmp(output, "-") != 0 && lstat(output, &found) == 0 && S_ISREG(found.st_mode);
    Buffer path = {0};
    buffer_append(&path, str_between(output, is_file ? path_base_name(output) : output));
    BUFFER_LITERAL(&path, PLAIN_HEADER_NAME);
    Error unused;
    if (is_file && write_header(buffer_cstring(&path), &unused)) {
        console_say("Some of the plain CUDA includes " PLAIN_HEADER_NAME ", which is now at %s",
                    path_shown(buffer_cstring(&path)).text);
    } else {
        console_say("Some of the plain CUDA includes " PLAIN_HEADER_NAME
                    ", which `farm compile --plain-header` prints.");
    }
    buffer_free(&path);
}
