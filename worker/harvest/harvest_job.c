#include "worker/harvest/harvest_job.h"

#include "common/json_stream.h"
#include "common/memory.h"
#include "common/path.h"
#include "common/text.h"
#include "worker/harvest/cut.h"
#include "worker/harvest/defines.h"
#include "worker/jobs/mischief.h"
#include "worker/jobs/record_writer.h"

#include <stdlib.h>

// The files that have been parsed are kept for the next job, up to this much source.
enum { MOST_KEPT_BYTES = 16 << 20 };

// Room in a record's line for an index and a shape's label.
enum { LINE_MARGIN = 64 };

typedef struct {
    Buffer setup; // as it came, for which the rest was made
    Project *project;
    Table *defines;
    RecordWriter writer;
    Cut cut;
    Buffer description;
    Buffer line;
    Buffer message;
} Harvester;

static void release_setup(Harvester *harvester) {
    project_destroy(harvester->project);
    harvester->project = NULL;
    harvester->defines = NULL;
    record_writer_close(&harvester->writer);
}

static void take_lists(Harvester *harvester, const HarvestSetup *setup) {
    harvester->project = project_create();
    for (MessageReader list = {.rest = setup->folders}; list.rest.length > 0 && !list.failed;) {
        project_allow(harvester->project, message_take_bytes(&list));
    }
    harvester->defines = defines_read(harvester->project, setup->defines);
}

static bool take_setup(Harvester *harvester, MessageReader *request, Error *error) {
    const char *start = request->rest.data;
    HarvestSetup setup = harvest_setup_decode(request);
    Str encoded = str_between(start, request->rest.data);
    if (harvester->project && str_equal(encoded, buffer_text(&harvester->setup)) &&
        project_bytes_read(harvester->project) < MOST_KEPT_BYTES) {
        return true;
    }
    release_setup(harvester);
    if (!record_writer_open(&harvester->writer, &setup.settings, error)) {
        return false;
    }
    buffer_clear(&harvester->setup);
    buffer_append(&harvester->setup, encoded);
    take_lists(harvester, &setup);
    return true;
}

// From the source that was given or, for a file outside that, from above its package.
static Path place_of(const Harvester *harvester, const HarvestFile *file, Origin origin) {
    if (!origin.file) {
        return (Path){""};
    }
    Str path = origin.file->path;
    Str top = {file->path.data, file->path.length - file->shown.length};
    const char *shown = str_starts_with(path, top) ? path.data + top.length
                                                   : project_short_path(harvester->project, path);
    return path_shown(origin.line ? path_format("%s:%u", shown, origin.line).text : shown);
}

static bool refuse(Cut *cut, Omission omission, const char *reason) {
    cut->omission = omission;
    cut->place = (Origin){0};
    return error_set(&cut->reason, "%s", reason);
}

// A failure is described in the cut.
static bool compiles(Harvester *harvester) {
    Cut *cut = &harvester->cut;
    Diagnostic diagnostic;
    if (!record_writer_compile(&harvester->writer, buffer_text(&cut->text), &diagnostic)) {
        refuse(cut, diagnostic.kind == DIAGNOSTIC_ERROR ? OMISSION_INVALID : OMISSION_UNSUPPORTED,
               diagnostic.message);
        if (strcmp(diagnostic.file_name, COMPILER_RECORD_FILE) == 0) {
            cut->place = cut_origin(cut, diagnostic.line -
                                             text_count_newlines(STR(COMPILER_RECORD_PRELUDE)));
        }
        return false;
    }
    Compiler *compiler = harvester->writer.compiler;
    if (compiler_kernel_count(compiler) == 0) {
        return refuse(
            cut, OMISSION_HOST_VALUE,
            "it is generic and its file adds no overload, or it is not a kernel of Warp's");
    }
    if (compiler_kernel_count(compiler) > 1) {
        return refuse(cut, OMISSION_UNSUPPORTED,
                      "a loop overloads it, or something that it needs defines another kernel");
    }
    return !harvester->writer.settings.backward || compiler_has_adjoint(compiler) ||
           refuse(cut, OMISSION_NO_ADJOINT, "enable_backward is off for it");
}

static bool fits(Harvester *harvester, const HarvestedKernel *kernel) {
    RecordLabels labels = {.name = kernel->name,
                           .category = SETTINGS_HARVESTED,
                           .description = kernel->description,
                           .place = kernel->place};
    buffer_clear(&harvester->line);
    Str line = record_writer_write(&harvester->writer, &labels, &harvester->line);
    return (line.length + LINE_MARGIN <= JSON_STREAM_MAX_ITEM_BYTES &&
            harvester->cut.text.length <= HARVEST_MAX_SOURCE_BYTES) ||
           refuse(&harvester->cut, OMISSION_TOO_LARGE, "its record would be too large to be read");
}

// A constant of the project's own keeps its value, unless the kernel cannot be had with it.
static bool cuts_and_compiles(Harvester *harvester, const Candidate *candidate) {
    for (int replaces = 0; replaces <= (harvester->defines != NULL); replaces++) {
        Defines defines = {harvester->defines, replaces};
        if (cut_kernel(&harvester->cut, harvester->project, candidate, defines) &&
            compiles(harvester)) {
            return true;
        }
    }
    return false;
}

static void send(Job *job, const HarvestOutcome *outcome) {
    Harvester *harvester = job->state;
    buffer_clear(&harvester->message);
    harvest_outcome_encode(outcome, &harvester->message);
    job_send(job, 0, buffer_text(&harvester->message));
}

static void harvest_kernel(Job *job, const HarvestFile *file, const Candidate *candidate) {
    Harvester *harvester = job->state;
    Cut *cut = &harvester->cut;
    Path place =
        place_of(harvester, file, (Origin){candidate->scope->file, candidate->kernel->line});
    buffer_clear(&harvester->description);
    survey_append_description(candidate, &harvester->description);
    HarvestOutcome outcome = {.kernel = {.name = candidate->kernel->definition->name->text,
                                         .place = str_from(place.text),
                                         .description = buffer_text(&harvester->description)}};
    if (cuts_and_compiles(harvester, candidate) && fits(harvester, &outcome.kernel)) {
        outcome.kernel.source = buffer_text(&cut->text);
        send(job, &outcome);
        return;
    }
    Path cause_place = place_of(harvester, file, cut->place);
    Path reason = path_shown(cut->reason.message);
    send(job, &(HarvestOutcome){outcome.kernel, cut->omission, str_from(reason.text),
                                str_from(cause_place.text), buffer_text(&cut->undefined)});
}

static void harvest_file(Job *job, const HarvestFile *file) {
    Harvester *harvester = job->state;
    PythonFile *python = project_file(harvester->project, file->path);
    if (!python->tree) {
        Path place = place_of(harvester, file, (Origin){python, python->fault_line});
        Path reason = path_shown(python->fault);
        send(job, &(HarvestOutcome){.kernel.place = str_from(place.text),
                                    .omission = OMISSION_UNREADABLE,
                                    .reason = str_from(reason.text)});
        return;
    }
    Arena arena = {0};
    uint64_t done = 0;
    for (const Candidate *candidate = survey_file(harvester->project, python, &arena); candidate;
         candidate = candidate->next) {
        harvest_kernel(job, file, candidate);
        job_pulse(job, ++done);
    }
    arena_free(&arena);
}

static bool run(Job *job, MessageReader *request, Error *error) {
    if (!job->state) {
        job->state = memory_allocate(1, sizeof(Harvester));
    }
    if (!take_setup(job->state, request, error)) {
        return false;
    }
    HarvestFile file = harvest_file_decode(request);
    if (!message_finished(request) || file.shown.length > file.path.length) {
        return error_set(error, "the request for a harvest makes no sense");
    }
    mischief_at_record(MISCHIEF_FIRST_FILE + file.number);
    harvest_file(job, &file);
    return true;
}

static void release(void *state) {
    Harvester *harvester = state;
    release_setup(harvester);
    cut_free(&harvester->cut);
    buffer_free(&harvester->setup);
    buffer_free(&harvester->description);
    buffer_free(&harvester->line);
    buffer_free(&harvester->message);
    free(harvester);
}

const JobType HARVEST_JOB_TYPE = {HARVEST_JOB, run, release};
