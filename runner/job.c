#include "runner/job.h"

#include "common/file.h"
#include "runner/adjoint.h"
#include "runner/cell.h"
#include "runner/mishap.h"
#include "runner/toolchain.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_READABLE = 128 };
static const size_t HOST_MEMORY_BYTES = (size_t)4 << 30;

// The job's bytes

static void append_part(Buffer *out, const void *part, size_t size) {
    buffer_append(out, (Str){part, size});
    buffer_append_repeated(out, '\0', host_aligned(size) - size);
}

static size_t list_pointers(const Job *job, const LaunchInputs *inputs,
                            const Parameters *parameters, HostPointer *pointers) {
    size_t count = 0;
    for (size_t i = 0; i < inputs->array_count; i++) {
        const LaunchArray *array = &inputs->arrays[i];
        pointers[count++] = (HostPointer){parameters_data_offset(parameters, array), i};
        const LaunchArray *gradient =
            job->convention.backward ? adjoint_gradient_of(inputs, array) : NULL;
        if (gradient) {
            pointers[count++] = (HostPointer){parameters_gradient_offset(parameters, array),
                                              (size_t)(gradient - inputs->arrays)};
        }
    }
    return count;
}

static HostRun describe_run(const Job *job, const Run *run) {
    size_t threads = parameters_thread_count(run->inputs, job->convention.device);
    size_t block = (size_t)run->inputs->block;
    HostRun header;
    memset(&header, 0, sizeof(header));
    snprintf(header.entry, sizeof(header.entry), "%s", job->entry);
    header.tasks = job->convention.device == DEVICE_CPU ? threads : UINT64_MAX;
    header.blocks = (uint32_t)((threads + block - 1) / block + run->last_to_first);
    header.block_size = (uint32_t)block;
    header.step_limit = job->step_limit;
    header.array_count = run->inputs->array_count;
    header.is_launcher = job->convention.is_plain;
    header.last_to_first = run->last_to_first;
    header.forbids_lost_updates = !job->allows_lost_updates && !run->ignores_races;
    // Where a kernel reads `a.shape`, Warp 1.10.1 zeroes the shape of `adj_a`, and then indexes it.
    header.checks_each_axis = !job->convention.backward;
    return header;
}

static void append_run(Arena *arena, Buffer *out, const Job *job, const Run *run) {
    const LaunchInputs *inputs = run->inputs;
    Parameters parameters = parameters_lay_out(arena, job->convention, inputs);
    uint8_t *block = arena_take(arena, parameters.size);
    parameters_fill(&parameters, job->convention, inputs, block);
    HostPointer *pointers = ARENA_ARRAY(arena, HostPointer, 2 * inputs->array_count);

    HostRun header = describe_run(job, run);
    header.pointer_count = list_pointers(job, inputs, &parameters, pointers);
    header.parameter_bytes = parameters.size;
    append_part(out, &header, sizeof(header));
    append_part(out, pointers, header.pointer_count * sizeof(HostPointer));
    for (size_t i = 0; i < inputs->array_count; i++) {
        append_part(out, &(uint64_t){array_bytes(&inputs->arrays[i])}, sizeof(uint64_t));
    }
    append_part(out, block, parameters.size);
    for (size_t i = 0; i < inputs->array_count; i++) {
        append_part(out, inputs->arrays[i].bytes, array_bytes(&inputs->arrays[i]));
    }
}

static bool write_job(const Runner *runner, Arena *arena, const Job *job, int file) {
    HostJob header;
    memset(&header, 0, sizeof(header));
    const Buffer *loading_seal = job->on_gpu ? &runner->gpu_seal : &runner->loading_seal;
    header.loading_seal_bytes = loading_seal->length;
    header.running_seal_bytes = job->on_gpu ? 0 : runner->running_seal.length;
    header.run_count = job->run_count;
    header.on_gpu = job->on_gpu;
    Buffer bytes = {0};
    append_part(&bytes, &header, sizeof(header));
    append_part(&bytes, loading_seal->data, header.loading_seal_bytes);
    append_part(&bytes, runner->running_seal.data, header.running_seal_bytes);
    for (size_t i = 0; i < job->run_count; i++) {
        append_run(arena, &bytes, job, &job->runs[i]);
    }
    bool written = file_write_all(file, buffer_text(&bytes));
    buffer_free(&bytes);
    return written;
}

// The host

// The driver may lie in a folder of LD_LIBRARY_PATH, where nothing else becomes readable.
static void list_driver(Arena *arena, const char **files, size_t room) {
    for (const char *folder = getenv("LD_LIBRARY_PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        glob_t found = {0};
        glob(path_format("%.*s/lib{cuda.,nvidia-}*", length, folder).text, GLOB_BRACE, NULL,
             &found);
        for (size_t i = 0; i < found.gl_pathc && room > 0; i++, room--) {
            *files++ = arena_copy(arena, str_from(found.gl_pathv[i])).data;
        }
        globfree(&found);
        folder += length + (folder[length] == ':');
    }
}

static bool start_host(Runner *runner, Arena *arena, const Job *job, const int files[2],
                       SandboxOutcome *outcome, Error *error) {
    Path product = toolchain_product(runner);
    Path libraries = workshop_variable("LD_LIBRARY_PATH");
    Path devices = workshop_variable("CUDA_VISIBLE_DEVICES");
    const char *for_gpu[] = {libraries.text, devices.text, "CUDA_CACHE_DISABLE=1", NULL};
    size_t result_bytes = sizeof(HostReport);
    for (size_t i = 0; i < job->run_count; i++) {
        result_bytes += results_bytes(job->runs[i].inputs);
    }
    const char *readable[MOST_READABLE] = {runner->host.text, product.text};
    if (job->on_gpu) {
        list_driver(arena, readable + 2, MOST_READABLE - 3);
    }
    SandboxPolicy policy = {.readable = readable,
                            .environment = job->on_gpu ? for_gpu : (const char *[]){NULL},
                            .gpu = job->on_gpu,
                            .memory_bytes = HOST_MEMORY_BYTES,
                            .file_bytes = job->on_gpu ? 0 : result_bytes};
    SandboxCommand command = {.arguments = (const char *[]){runner->host.text, product.text, NULL},
                              .descriptors = {files[0], files[1]},
                              .descriptor_count = 2,
                              .seconds = runner->settings.seconds};
    return workshop_run(runner, policy, command, outcome, error);
}

// The kernel could have written any of this. It gains nothing, since it must still get it right.
static HostReport read_results(Arena *arena, Job *job, int file) {
    HostReport report = {0};
    if (pread(file, &report, sizeof(report), 0) != sizeof(report)) {
        return (HostReport){0};
    }
    report.text[sizeof(report.text) - 1] = '\0';
    size_t offset = sizeof(report);
    size_t finished = 0;
    for (; finished < report.finished_runs && finished < job->run_count; finished++) {
        size_t size = results_bytes(job->runs[finished].inputs);
        uint8_t *results = arena_take(arena, size);
        if (pread(file, results, size, (off_t)offset) != (ssize_t)size) {
            break;
        }
        job->runs[finished].results = results;
        offset += size;
    }
    report.finished_runs = (uint32_t)finished;
    return report;
}

static bool run_with_files(Runner *runner, Arena *arena, Job *job, const int files[2],
                           Error *error) {
    if (files[0] < 0 || files[1] < 0 || !write_job(runner, arena, job, files[0])) {
        return error_from_errno(error, "cannot hand a kernel its inputs");
    }
    Mishap mishap = {.seconds = runner->settings.seconds};
    if (!start_host(runner, arena, job, files, &mishap.outcome, error)) {
        return false;
    }
    mishap.report = read_results(arena, job, files[1]);
    if (job->on_gpu && mishap.report.end == HOST_BROKEN) {
        return error_set(error, "cannot use the GPU: %s", mishap.report.text);
    }
    size_t finished = mishap.report.finished_runs;
    mishap.inputs = finished < job->run_count ? job->runs[finished].inputs : NULL;
    mishap_grade(&mishap, &job->grade);
    job->shared_bytes = mishap.report.shared_bytes;
    return true;
}

bool job_run(Runner *runner, Arena *arena, Job *job, Error *error) {
    // A context takes much of a GPU's memory, and one in exclusive mode allows no second.
    int lock =
        job->on_gpu ? workshop_lock(path_join(runner->settings.scratch, "gpu").text, error) : -1;
    if (job->on_gpu && lock < 0) {
        return false;
    }
    int files[] = {memfd_create("job", MFD_CLOEXEC), memfd_create("results", MFD_CLOEXEC), lock};
    bool ran = run_with_files(runner, arena, job, files, error);
    for (size_t i = 0; i < sizeof(files) / sizeof(files[0]); i++) {
        if (files[i] >= 0) {
            close(files[i]);
        }
    }
    return ran;
}
