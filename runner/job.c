#include "runner/job.h"

#include "common/file.h"
#include "runner/cell.h"
#include "runner/job_bytes.h"
#include "runner/mishap.h"
#include "runner/toolchain.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_READABLE = 128 };
static const size_t HOST_MEMORY_BYTES = (size_t)4 << 30;

static bool write_job(const Runner *runner, Arena *arena, const Job *job, int file) {
    HostJob header;
    memset(&header, 0, sizeof(header));
    const Buffer *loading_seal = job->on_gpu ? &runner->gpu_seal : &runner->loading_seal;
    header.loading_seal_bytes = loading_seal->length;
    header.running_seal_bytes = job->on_gpu ? 0 : runner->running_seal.length;
    header.run_count = job->run_count;
    header.on_gpu = job->on_gpu;
    Buffer bytes = {0};
    job_append_part(&bytes, &header, sizeof(header));
    job_append_part(&bytes, loading_seal->data, header.loading_seal_bytes);
    job_append_part(&bytes, runner->running_seal.data, header.running_seal_bytes);
    for (size_t i = 0; i < job->run_count; i++) {
        job_append_run(arena, &bytes, job, &job->runs[i]);
    }
    bool written = file_write_all(file, buffer_text(&bytes));
    buffer_free(&bytes);
    return written;
}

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
