#include "coordinator/pool/resources.h"

#include "common/file.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_CGROUP_FILE_BYTES = 16 << 10, LEAST_SPARE_DESCRIPTORS = 11 };

#define CGROUP_ROOT "/sys/fs/cgroup"

// Appends the file and a space, or nothing if it cannot be read.
static void read_words(const char *folder, const char *name, Buffer *out) {
    Error ignored;
    if (file_read(path_join(folder, name).text, MAX_CGROUP_FILE_BYTES, out, &ignored)) {
        buffer_append_char(out, ' ');
    }
}

// Both versions of cgroups give a quota and a period. No quota is "max" or -1.
static uint32_t apply_quota(const char *folder, uint32_t cpus) {
    Buffer words = {0};
    read_words(folder, "cpu.max", &words);
    read_words(folder, "cpu/cpu.cfs_quota_us", &words);
    read_words(folder, "cpu/cpu.cfs_period_us", &words);
    char *rest;
    long long quota = strtoll(buffer_cstring(&words), &rest, 10);
    long long period = strtoll(rest, NULL, 10);
    buffer_free(&words);
    if (quota <= 0 || period <= 0) {
        return cpus;
    }
    long long allowed = (quota - 1) / period + 1;
    return allowed < cpus ? (uint32_t)allowed : cpus;
}

static Path own_cgroup(void) {
    Buffer lines = {0};
    buffer_append_char(&lines, '\n');
    read_words("/proc/self", "cgroup", &lines);
    const char *line = strstr(buffer_cstring(&lines), "\n0::");
    const char *name = line ? line + strlen("\n0::") : "";
    Path folder = path_format(CGROUP_ROOT "%.*s", (int)strcspn(name, "\n"), name);
    buffer_free(&lines);
    return folder;
}

// A machine with more processors than a cpu_set_t holds refuses the question.
static uint32_t allowed_cpus(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

// A quota may be set on any group above this process.
uint32_t resources_cpu_count(void) {
    uint32_t cpus = allowed_cpus();
    Path folder = own_cgroup();
    while (strlen(folder.text) >= strlen(CGROUP_ROOT)) {
        cpus = apply_quota(folder.text, cpus);
        *strrchr(folder.text, '/') = '\0';
    }
    return cpus;
}

// Checked beforehand, because libuv aborts if it cannot make its first pipe.
static bool has_spare_descriptors(int count, Error *error) {
    if (count == 0) {
        return true;
    }
    int probe = open("/", O_PATH | O_CLOEXEC);
    if (probe < 0) {
        return error_from_errno(error, "cannot start workers (see ulimit -n)");
    }
    bool enough = has_spare_descriptors(count - 1, error);
    close(probe);
    return enough;
}

bool resources_claim_descriptors(Error *error) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return has_spare_descriptors(LEAST_SPARE_DESCRIPTORS, error);
}
