// Builds one answer, runs it on a record's trials, and gives the verdict.
#include "common/file.h"
#include "language/launcher.h"
#include "launch/launcher.h"
#include "runner/answer.h"
#include "runner/cell.h"
#include "runner/chevrons.h"
#include "runner/complaint.h"
#include "runner/entry.h"
#include "runner/features.h"
#include "runner/host/protocol.h"
#include "runner/member.h"
#include "runner/spaces.h"
#include "runner/subject.h"
#include "runner/toolchain.h"

// The prelude's own variables take a little of what the host measures as shared memory.
enum { SPARE_SHARED_BYTES = 256, MOST_PTX_BYTES = 64 << 20 };

typedef struct {
    Runner *runner;
    Arena arena;
    const Reference *reference;
    Convention convention;
    bool on_gpu;
    Str code;
    Str kernel_name;
    Str missing_kernel; // of a program
    Buffer text;
    Grade *grade;
} Judge;

static void append_demand(Buffer *out, const Judge *judge) {
    if (judge->convention.is_plain) {
        Str code = judge->reference->forward;
        const char *start = memmem(code.data, code.length, LAUNCHER_START, strlen(LAUNCHER_START));
        BUFFER_LITERAL(out, "it must define the launcher that the prompt declares:");
        Str rest = str_between(start, code.data + code.length);
        for (Str token = {0}; !str_is(token, "(") && cpp_next_token(&rest, &token);) {
            buffer_printf(out, " %.*s", STR_ARGS(str_is(token, "(") ? STR("(...)") : token));
        }
        return;
    }
    if (judge->reference->trials->inputs.step_count > 0) {
        BUFFER_LITERAL(out, "each kernel must take what Warp's kernel of that name takes");
        return;
    }
    buffer_append_cstring(out, judge->convention.device == DEVICE_CPU
                                   ? "the kernel must take the launch bounds, the task's index and "
                                     "pointers to structs of"
                                   : "the kernel must take the launch bounds and then");
    const LaunchInputs *inputs = &judge->reference->trials->inputs;
    for (size_t i = 0; i < inputs->argument_count; i++) {
        buffer_printf(out, "%s %.*s", i > 0 ? "," : "", STR_ARGS(inputs->arguments[i].name));
    }
    BUFFER_LITERAL(out, ", with the types that Warp gives them");
}

static Str for_compiler(Judge *judge, Str cuda) {
    return judge->on_gpu ? arena_copy(&judge->arena, cuda) : chevrons_rewrite(&judge->arena, cuda);
}

// The prompt ends with the launcher's structs, so an answer may take them as given.
static bool write_plain_unit(Judge *judge) {
    const Reference *reference = judge->reference;
    launcher_append_interface(&judge->text, reference->forward);
    Str interface = arena_copy(&judge->arena, buffer_text(&judge->text));
    buffer_clear(&judge->text);
    answer_append_whole(&judge->arena, &judge->text, for_compiler(judge, judge->code), interface,
                        true);
    Error unused; // the same call built the record's own code
    return entry_append_launcher(&judge->arena, &judge->text, 0, reference->forward,
                                 judge->convention, &reference->trials->inputs, &unused);
}

// Backward kernels need the temporaries that the record's own forward kernels leave.
static bool append_program(Judge *judge, const CppItem *items) {
    Arena *arena = &judge->arena;
    judge->missing_kernel = entry_append_program(arena, &judge->text, 0, items, judge->convention,
                                                 &judge->reference->trials->inputs);
    if (judge->convention.backward) {
        Reference forward = *judge->reference;
        forward.purpose = RUNNER_FORWARD;
        buffer_append(&judge->text, member_make((Subject){judge->runner, arena, &forward, 0}).text);
    }
    return !judge->missing_kernel.data;
}

static bool write_warp_unit(Judge *judge) {
    Arena *arena = &judge->arena;
    answer_append_whole(arena, &judge->text, judge->code, subject_support(arena, judge->reference),
                        false);
    Str whole = for_compiler(judge, buffer_text(&judge->text));
    buffer_clear(&judge->text);
    buffer_append(&judge->text, whole);
    if (judge->reference->trials->inputs.step_count > 0) {
        return append_program(judge, cpp_items(arena, whole));
    }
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
    buffer_clear(&judge->text);
    bool has_kernel = judge->convention.is_plain ? write_plain_unit(judge) : write_warp_unit(judge);
    Unit unit = {judge->convention, judge->on_gpu, buffer_text(&judge->text),
                 runner->settings.seconds};
    Complaint complaint = {.answer = judge->code};
    if (!toolchain_build(runner, &unit, &complaint.outcome, error)) {
        return false;
    }
    buffer_clear(&judge->text);
    append_demand(&judge->text, judge);
    complaint.demand = buffer_text(&judge->text);
    complaint.messages = buffer_text(&runner->output);
    complaint_grade(&complaint, judge->grade);
    if (judge->grade->verdict != VERDICT_CORRECT) {
        return true;
    }
    if (judge->missing_kernel.data) {
        grade_set(judge->grade, VERDICT_DOES_NOT_COMPILE, "it defines no %s kernel %.*s",
                  judge->convention.backward ? "backward" : "forward",
                  STR_ARGS(judge->missing_kernel));
    } else if (!has_kernel) {
        grade_set(judge->grade, VERDICT_DOES_NOT_COMPILE, "it defines no %s kernel: %s",
                  judge->convention.backward ? "backward" : "forward",
                  judge->convention.device == DEVICE_CUDA
                      ? "that is a `__global__` function"
                      : "that is a function whose first parameter is a `wp::launch_bounds_t`");
    } else if (judge->convention.is_plain && !judge->on_gpu) {
        spaces_check(&judge->arena, judge->code, judge->grade);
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
            BUFFER_LITERAL(reason, ", in ");
            inputs_append_launch(reason, &trial->inputs);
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
    if ((judge->on_gpu && !judge->convention.is_plain &&
         !find_ptx_entry(judge, &job.entry, error)) ||
        !job_run(judge->runner, &judge->arena, &job, error)) {
        return false;
    }
    if (job.shared_bytes > HOST_SHARED_BYTES + SPARE_SHARED_BYTES &&
        !reference->trials->inputs.is_tiled) {
        grade_set(judge->grade, VERDICT_DOES_NOT_COMPILE,
                  "it has %zu KiB of shared memory, and CUDA allows 48", job.shared_bytes >> 10);
    } else {
        compare(judge, &job);
    }
    return true;
}

static bool build_and_run(Judge *judge, Error *error) {
    *judge->grade = (Grade){.verdict = VERDICT_CORRECT};
    return build(judge, error) && (judge->grade->verdict != VERDICT_CORRECT || run(judge, error));
}

// Such an answer is still run, so that one which attacks the sandbox is called what it is.
static void note_unsupported(const Judge *judge) {
    Verdict verdict = judge->grade->verdict;
    bool allows_tiles =
        judge->reference->trials->inputs.is_tiled || judge->convention.device == DEVICE_CPU;
    const char *feature = features_find_misleading(judge->code, allows_tiles);
    if (!feature && verdict == VERDICT_DOES_NOT_COMPILE) {
        feature = features_find_missing(judge->code);
    }
    if (feature && verdict != VERDICT_CRASHED && verdict != VERDICT_TIMED_OUT) {
        grade_set(judge->grade, VERDICT_UNSUPPORTED, "it uses %s, which the runner lacks", feature);
    }
}

// The host sees stray reads and races that a GPU lets pass, so what it finds stands. Warp works out
// the shared memory of a tile kernel as it compiles one, and the text does not say how much. The
// GPU is given one kernel of Warp's at a time.
static bool needs_gpu(const Judge *judge) {
    const LaunchInputs *inputs = &judge->reference->trials->inputs;
    Verdict verdict = judge->grade->verdict;
    return judge->runner->settings.gpu && judge->convention.device == DEVICE_CUDA &&
           (judge->convention.is_plain || (!inputs->is_tiled && inputs->step_count == 0)) &&
           (verdict == VERDICT_CORRECT || verdict == VERDICT_DOES_NOT_COMPILE ||
            verdict == VERDICT_UNSUPPORTED);
}

bool runner_grade(Runner *runner, const Reference *reference, Str code, Grade *grade,
                  Error *error) {
    if (reference->ungradable.length > 0) {
        grade_set(grade, VERDICT_UNGRADABLE, "%.*s", STR_ARGS(reference->ungradable));
        return true;
    }
    Judge judge = {.runner = runner,
                   .reference = reference,
                   .convention =
                       subject_convention(runner, reference, reference->purpose == RUNNER_BACKWARD),
                   .code = code,
                   .grade = grade};
    bool ran = build_and_run(&judge, error);
    note_unsupported(&judge);
    judge.on_gpu = ran && needs_gpu(&judge);
    ran = ran && (!judge.on_gpu || build_and_run(&judge, error));
    buffer_free(&judge.text);
    arena_free(&judge.arena);
    return ran;
}
