// Loads a kernel's library, makes the launches of one job, and returns the arrays.
#include "runner/host/host.h"

#include <dlfcn.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

// Takes the next part off the job.
static void *take(char **rest, size_t size) {
    void *part = *rest;
    *rest += host_aligned(size);
    return part;
}

static char *map_job(void) {
    struct stat status;
    void *job = fstat(HOST_JOB_DESCRIPTOR, &status) != 0
                    ? MAP_FAILED
                    : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE,
                           HOST_JOB_DESCRIPTOR, 0);
    if (job == MAP_FAILED) {
        report_end(HOST_BROKEN, "cannot read the job");
    }
    return job;
}

static Run take_run(char **rest) {
    Run run = {.header = take(rest, sizeof(HostRun))};
    size_t count = run.header->array_count;
    run.launches = take(rest, run.header->launch_count * sizeof(HostLaunch));
    run.pointers = take(rest, run.header->pointer_count * sizeof(HostPointer));
    const uint64_t *sizes = take(rest, count * sizeof(uint64_t));
    run.parameters = take(rest, run.header->parameter_bytes);
    run.arrays = memory_map((count + 1) * sizeof(Span), PROT_READ | PROT_WRITE);
    for (size_t i = 0; i < count; i++) {
        run.arrays[i] = (Span){take(rest, sizes[i]), sizes[i]};
    }
    return run;
}

static void seal(void *filter, size_t size) {
    struct sock_fprog program = {(unsigned short)(size / sizeof(struct sock_filter)), filter};
    if (size > 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        report_end(HOST_BROKEN, "cannot install a seccomp filter");
    }
}

typedef struct {
    const struct link_map *library;
    Variables variables;
} Search;

static int measure_variables(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    Search *search = context;
    char *dynamic_section = (char *)search->library->l_ld;
    for (int i = 0; library->dlpi_addr == search->library->l_addr && i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        ptrdiff_t distance =
            (ptrdiff_t)(library->dlpi_addr + segment->p_vaddr - (uintptr_t)dynamic_section);
        if (segment->p_type == PT_TLS && library->dlpi_tls_data) {
            search->variables.shared = (Span){library->dlpi_tls_data, segment->p_memsz};
        } else if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
            search->variables.global = (Span){dynamic_section + distance, segment->p_memsz};
        }
    }
    return 0;
}

// `__shared__` variables are the library's thread-local ones. Looking one up allocates them all.
// CPU code has no such anchor, and its variables are left alone: Warp keeps a task's tiles there.
static Variables find_variables(void *library) {
    Search search = {0};
    if (dlsym(library, "farm_shared_anchor") &&
        dlinfo(library, RTLD_DI_LINKMAP, (void *)&search.library) == 0) {
        dl_iterate_phdr(measure_variables, &search);
    }
    return search.variables;
}

static Entry *find_entry(void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address) {
        report_end(HOST_NOT_LOADED, "the kernel's entry is missing");
    }
    Entry *entry = NULL;
    memcpy((void *)&entry, (void *)&address, sizeof(address));
    return entry;
}

// Loading runs the library's initialisers, which are a stranger's code already.
static void *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        const char *reason = dlerror();
        const char *symbol = strstr(reason, "undefined symbol");
        report_end(symbol ? HOST_NOT_LOADED : HOST_CRASHED, "%s", symbol ? symbol : reason);
    }
    return library;
}

static void make_launch(const Run *run, const HostLaunch *launch, void *library) {
    if (!launch->entry[0]) {
        memory_zero(launch->zeroed_array);
    } else if (run->header->is_launcher) {
        runtime_run(run, find_entry(library, launch->entry));
    } else {
        threads_launch(&(Grid){.blocks = {launch->blocks, 1, 1},
                               .threads = {launch->block_size, 1, 1},
                               .tasks = launch->tasks,
                               .last_to_first = run->header->last_to_first,
                               .entry = find_entry(library, launch->entry),
                               .parameters = run->parameters + launch->parameter_offset});
    }
}

static void run_on_cpu(const char *path, const HostJob *job, char *rest) {
    void *loading_seal = take(&rest, job->loading_seal_bytes);
    void *running_seal = take(&rest, job->running_seal_bytes);
    memory_catch_faults();
    seal(loading_seal, job->loading_seal_bytes);
    void *library = load(path);
    Variables variables = find_variables(library);
    report_shared_bytes(variables.shared.size);
    seal(running_seal, job->running_seal_bytes);
    for (uint64_t i = 0; i < job->run_count; i++) {
        Run run = take_run(&rest);
        hooks_start(run.header);
        memory_place(&run, variables);
        for (uint64_t k = 0; k < run.header->launch_count; k++) {
            make_launch(&run, &run.launches[k], library);
        }
        report_check_assertions();
        memory_collect(&run);
        report_results(&run);
    }
}

// A launcher comes as a library, and a lone kernel as PTX.
static void run_on_gpu(const char *path, const HostJob *job, char *rest) {
    Gpu *gpu = gpu_open();
    seal(take(&rest, job->loading_seal_bytes), job->loading_seal_bytes);
    void *library = NULL;
    for (uint64_t i = 0; i < job->run_count; i++) {
        Run run = take_run(&rest);
        if (i == 0 && run.header->is_launcher) {
            library = load(path);
        } else if (i == 0) {
            gpu_load(gpu, path);
        }
        gpu_run(gpu, &run, library ? find_entry(library, run.launches->entry) : NULL);
        report_results(&run);
    }
}

int main(int count, char **arguments) {
    if (count != 2) {
        report_end(HOST_BROKEN, "no library was named");
    }
    char *rest = map_job();
    const HostJob *job = take(&rest, sizeof(HostJob));
    (job->on_gpu ? run_on_gpu : run_on_cpu)(arguments[1], job, rest);
    report_end(HOST_FINISHED, "finished");
}
