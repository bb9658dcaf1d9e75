// Builds one answer, runs it on a record's trials, and gives the verdict.
#include "common/file.h"
#include "runner/answer.h"
#include "runner/cell.h"
#include "runner/complaint.h"
#include "runner/entry.h"
#include "runner/features.h"
#include "runner/subject.h"
#include "runner/toolchain.h"

// The host's own variables take a little of what it measures as shared memory.
enum { CUDA_SHARED_BYTES = 48 << 10, HOST_SHARED_BYTES = 256, MOST_PTX_BYTES = 64 << 20 };

typedef struct {
    Runner *runner;
    Arena arena;
    const Reference *reference;
    Convention convention;
    bool on_gpu;
    Str code;
    Str kernel_name;
    Buffer text;
    Grade *grade;
} Judge;

static void append_parameters(Buffer *out, const Judge *judge) {
    const LaunchInputs *inputs = &judge->reference->trials->inputs;
    if (judge->convention.device == DEVICE_CPU) {
        BUFFER_LITERAL(out, "the launch bounds, the task's index and pointers to structs of");
    } else {
        BUFFER_LITERAL(out, "the launch bounds and then");
    }
    for (size_t i = 0; i < inputs->argument_count; i++) {
        buffer_printf(out, "%s %.*s", i > 0 ? "," : "", STR_ARGS(inputs->arguments[i].name));
    }
}

static bool write_unit(Judge *judge) {
    Arena *arena = &judge->arena;
    answer_append_whole(arena, &judge->text, judge->code, subject_support(arena, judge->reference));
    Str whole = arena_copy(arena, buffer_text(&judge->text));
    const CppItem *kernel = entry_find_kernel(cpp_items(arena, whole), judge->convention);
    if (kernel && !judge->on_gpu) {
        entry_append(arena, &judge->text, 0, kernel, judge->convention,
                     &judge->reference->trials->inputs);
    }
    judge->kernel_name = kernel ? kernel->name : STR("");
    return kernel != NULL;
}

static bool build(Judge *judge, Error *error) {
    Runner *runner = judge->runner;
    bool has_kernel = write_unit(judge);
    Unit unit = {judge->convention.device, judge->on_gpu, buffer_text(&judge->text),
                 runner->settings.seconds};
    Complaint complaint = {.answer = judge->code};
    if (!toolchain_build(runner, &unit, &complaint.outcome, error)) {
        return false;
    }
    buffer_clear(&judge->text);
    append_parameters(&judge->text, judge);
    complaint.parameters = buffer_text(&judge->text);
    complaint.messages = buffer_text(&runner->output);
    complaint_grade(&complaint, judge->grade);
    if (!has_kernel && judge->grade->verdict == VERDICT_CORRECT) {
        grade_set(judge->grade, VERDICT_DOES_NOT_COMPILE, "it defines no %s kernel: %s",
                  judge->convention.backward ? "backward" : "forward",
                  judge->convention.device == DEVICE_CUDA
                      ? "that is a `__global__` function"
                      : "that is a function whose first parameter is a `wp::launch_bounds_t`");
    }
    return true;
}

// Without `extern "C"`, the kernel's name is part of a longer one.
static bool find_ptx_entry(Judge *judge, const char **entry, Error *error) {
    buffer_clear(&judge->text);
    if (!file_read_regular(toolchain_product(judge->runner).text, MOST_PTX_BYTES, &judge->text,
                           error)) {
        return false;
    }
    Str previous = {0};
    *entry = "";
    for (Str rest = buffer_text(&judge->text), token; cpp_next_token(&rest, &token);
         previous = token) {
        bool fits = (*entry)[0] ? str_equal(token, judge->kernel_name)
                                : str_contains(token, judge->kernel_name);
        *entry = fits && str_is(previous, "entry") ? arena_copy(&judge->arena, token).data : *entry;
    }
    return true;
}

static void compare(Judge *judge, const Job *job) {
    *judge->grade = job->grade;
    for (size_t i = 0; i < job->run_count && job->runs[i].results; i++) {
        const Trial *trial = &judge->reference->trials[i / 2];
        Buffer *reason = &judge->text;
        buffer_clear(reason);
        if (job->grade.verdict == VERDICT_CORRECT &&
            !trial_matches(trial, job->runs[i].results, reason)) {
            BUFFER_LITERAL(reason, ", in a launch of ");
            array_append_shape(reason, trial->inputs.size, trial->inputs.axes);
            grade_set(judge->grade, VERDICT_WRONG, "%s%s", buffer_cstring(reason),
                      job->runs[i].last_to_first
                          ? " whose threads run last to first, with a block to spare"
                          : "");
            return;
        }
    }
}

// Warp runs a CPU kernel's tasks one after the other, so they cannot lose an update.
static bool run(Judge *judge, Error *error) {
    const Reference *reference = judge->reference;
    EntryName entry = entry_name(0, judge->convention.backward);
    Job job = {.entry = entry.text,
               .convention = judge->convention,
               .on_gpu = judge->on_gpu,
               .allows_lost_updates = reference->device == DEVICE_CPU,
               .runs = ARENA_ARRAY(&judge->arena, Run, 2 * reference->trial_count),
               .run_count = 2 * reference->trial_count};
    for (size_t i = 0; i < job.run_count; i++) {
        job.runs[i] = (Run){.inputs = &reference->trials[i / 2].inputs, .last_to_first = i % 2};
    }
    if ((judge->on_gpu && !find_ptx_entry(judge, &job.entry, error)) ||
        !job_run(judge->runner, &judge->arena, &job, error)) {
        return false;
    }
    if (job.shared_bytes > CUDA_SHARED_BYTES + HOST_SHARED_BYTES) {
        grade_set(judge->grade, VERDICT_DOES_NOT_COMPILE,
                  "it has %zu KiB of shared memory, and CUDA allows 48", job.shared_bytes >> 10);
    } else {
        compare(judge, &job);
    }
    return true;
}

// Such an answer is still run, so that one which attacks the sandbox is called what it is.
static void note_unsupported(const Judge *judge) {
    Verdict verdict = judge->grade->verdict;
    const char *feature = features_find_unsupported(judge->code, judge->convention.device);
    if (feature && !judge->on_gpu && verdict != VERDICT_CRASHED && verdict != VERDICT_TIMED_OUT) {
        grade_set(judge->grade, VERDICT_UNSUPPORTED, "it uses %s, which the runner lacks", feature);
    }
}

bool runner_grade(Runner *runner, const Reference *reference, Str code, Grade *grade,
                  Error *error) {
    if (reference->ungradable.length > 0) {
        grade_set(grade, VERDICT_UNGRADABLE, "%.*s", STR_ARGS(reference->ungradable));
        return true;
    }
    if (code.length > ANSWER_MAX_BYTES) {
        grade_set(grade, VERDICT_UNSUPPORTED, "its code is longer than 1 MiB");
        return true;
    }
    *grade = (Grade){.verdict = VERDICT_CORRECT};
    Judge judge = {.runner = runner,
                   .reference = reference,
                   .convention = {runner->settings.target, reference->device,
                                  reference->purpose == RUNNER_BACKWARD},
                   .on_gpu = runner->settings.gpu && reference->device == DEVICE_CUDA,
                   .code = code,
                   .grade = grade};
    bool ran = build(&judge, error) && (grade->verdict != VERDICT_CORRECT || run(&judge, error));
    note_unsupported(&judge);
    buffer_free(&judge.text);
    arena_free(&judge.arena);
    return ran;
}
