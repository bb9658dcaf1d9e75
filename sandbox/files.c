#include "sandbox/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Newer than the kernel headers of some systems that farm builds on.
enum { ACCESS_REFER = 1 << 13, ACCESS_TRUNCATE = 1 << 14 };
enum { SCOPE_ABSTRACT_SOCKETS = 1 << 0, SCOPE_SIGNALS = 1 << 1 };
typedef struct {
    uint64_t files, network, scopes;
} RulesetAttributes;

enum {
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_EXECUTE,
    READ_WRITE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE,
    // Plain files and folders only: a link or a pipe would be a trap for whoever reads them later.
    OWN = READ_WRITE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
          LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | ACCESS_REFER,
    OF_A_FILE = READ_WRITE & ~LANDLOCK_ACCESS_FS_READ_DIR,
};

// Not all of /usr, since people keep their own work in /usr/src and /usr/local.
#define SYSTEM_FILES                                                                               \
    "{{,/usr,/usr/local}/{bin,lib,lib64,libexec,include},/etc/ld.so.cache,/dev/zero,/dev/urandom," \
    "/proc/cpuinfo,/sys/devices/system/cpu}"
#define GPU_FILES                                                                                  \
    "{/proc/{driver/nvidia,devices,modules,meminfo,sys/vm},/sys/{bus/pci,devices,module/nvidia*}," \
    "/usr/local/{cuda,nvidia}}"
#define GPU_DEVICES "/dev/{nvidia*,dxg}"

typedef struct {
    int descriptor;
    uint64_t handled;
} Ruleset;

bool files_landlock_version(int *version, Error *error) {
    *version = (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
#ifdef FARM_FAULT_POINTS
    const char *older = getenv("FARM_LANDLOCK_VERSION");
    if (older && strtol(older, NULL, 10) < *version) {
        *version = (int)strtol(older, NULL, 10);
        errno = ENOSYS;
    }
#endif
    if (*version > 0) {
        return true;
    }
    if (errno == EOPNOTSUPP) {
        return error_set(error, "Landlock is not among the kernel's `lsm=` modules");
    }
    return error_set(error, "Landlock is missing: it needs Linux 5.13, and a container must not "
                            "block it");
}

static bool allow(Ruleset ruleset, const char *path, uint64_t access) {
    int place = open(path, O_PATH | O_CLOEXEC);
    if (place < 0) {
        return false;
    }
    struct stat status;
    bool is_folder = fstat(place, &status) == 0 && S_ISDIR(status.st_mode);
    struct landlock_path_beneath_attr rule = {
        .allowed_access = (is_folder ? access : access & OF_A_FILE) & ruleset.handled,
        .parent_fd = place};
    long result =
        syscall(SYS_landlock_add_rule, ruleset.descriptor, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(place);
    return result == 0;
}

static void allow_those_present(Ruleset ruleset, const char *pattern, uint64_t access) {
    glob_t found = {0};
    (void)glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        (void)allow(ruleset, found.gl_pathv[i], access);
    }
    globfree(&found);
}

static bool add_rules(Ruleset ruleset, const SandboxPolicy *policy, Error *error) {
    allow_those_present(ruleset, SYSTEM_FILES, READ);
    allow_those_present(ruleset, "/dev/null", READ_WRITE);
    if (policy->gpu) {
        allow_those_present(ruleset, GPU_FILES, READ);
        allow_those_present(ruleset, GPU_DEVICES, READ_WRITE);
    }
    for (const char *const *path = policy->readable; path && *path; path++) {
        if (!allow(ruleset, *path, READ) && errno != ENOENT) {
            return error_from_errno(error, "cannot let the sandbox read %s", *path);
        }
    }
    return !policy->scratch || allow(ruleset, policy->scratch, OWN) ||
           error_from_errno(error, "cannot let the sandbox write in %s", policy->scratch);
}

bool files_make_ruleset(const SandboxPolicy *policy, int version, int *ruleset, Error *error) {
    RulesetAttributes attributes = {
        .files = (ACCESS_REFER - 1) | (version >= 2 ? ACCESS_REFER : 0) |
                 (version >= 3 ? ACCESS_TRUNCATE : 0),
        .scopes =
            version >= FILES_VERSION_WITH_SCOPES ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0};
    *ruleset = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (*ruleset < 0) {
        return error_from_errno(error, "cannot make a Landlock ruleset");
    }
    if (!add_rules((Ruleset){*ruleset, attributes.files}, policy, error)) {
        close(*ruleset);
        *ruleset = -1;
        return false;
    }
    return true;
}

bool files_restrict(int ruleset) {
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
