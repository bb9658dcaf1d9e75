#include "sandbox/calls.h"

#include "common/file.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

// It applies where the argument, under the mask, has the value.
typedef struct {
    int call;
    unsigned argument;
    uint32_t mask, value;
} Rule;

#define ANY(name)                                                                                  \
    { SCMP_SYS(name), 0, 0, 0 }
#define MASKED(name, argument, mask, value)                                                        \
    { SCMP_SYS(name), argument, mask, value }
#define WITH(name, argument, value) MASKED(name, argument, UINT32_MAX, value)

// Before its third version, Landlock let a file be truncated by opening it without write access.
#define OPENING(name, flags)                                                                       \
    MASKED(name, flags, O_TRUNC, 0), MASKED(name, flags, O_ACCMODE, O_WRONLY),                     \
        MASKED(name, flags, O_ACCMODE, O_RDWR)

#define NAMESPACES                                                                                 \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)

// clang-format off
static const Rule COMPUTING[] = {
    ANY(read), ANY(write), ANY(writev), ANY(pread64), ANY(pwrite64),
    ANY(brk), ANY(munmap), ANY(mremap), ANY(mprotect),
    WITH(madvise, 2, MADV_DONTNEED), WITH(madvise, 2, MADV_FREE),
    ANY(rt_sigaction), ANY(rt_sigprocmask), ANY(rt_sigreturn), ANY(sigaltstack),
    ANY(getpid), ANY(gettid), ANY(futex), ANY(getrandom), ANY(clock_gettime),
    ANY(restart_syscall), ANY(exit), ANY(exit_group),
};

// The filter beneath a seal keeps this signal inside the sandbox.
static const Rule COMPUTING_ONLY[] = {
    MASKED(mmap, 3, MAP_SHARED | MAP_ANONYMOUS, MAP_ANONYMOUS), WITH(tgkill, 2, SIGABRT),
};

static const Rule FILES[] = {
    OPENING(open, 1), OPENING(openat, 2), ANY(creat), ANY(close), ANY(close_range),
    ANY(readv), ANY(lseek), ANY(ftruncate), ANY(fsync), ANY(fdatasync), ANY(fadvise64), ANY(mmap),
    ANY(stat), ANY(lstat), ANY(fstat), ANY(newfstatat), ANY(statx), ANY(statfs), ANY(fstatfs),
    ANY(access), ANY(faccessat), ANY(faccessat2), ANY(readlink), ANY(readlinkat), ANY(getdents64),
    ANY(getcwd), ANY(chdir), ANY(fchdir), ANY(umask), ANY(mkdir), ANY(mkdirat), ANY(rmdir),
    ANY(unlink), ANY(unlinkat), ANY(rename), ANY(renameat),
    ANY(dup), ANY(dup2), ANY(dup3), ANY(pipe), ANY(pipe2), ANY(eventfd2),
    ANY(poll), ANY(ppoll), ANY(select), ANY(pselect6),
    // Other commands take locks, send signals or change a file's attributes.
    WITH(fcntl, 1, F_DUPFD), WITH(fcntl, 1, F_DUPFD_CLOEXEC), WITH(fcntl, 1, F_GETFD),
    WITH(fcntl, 1, F_SETFD), WITH(fcntl, 1, F_GETFL), WITH(fcntl, 1, F_SETFL),
    WITH(ioctl, 1, FIOCLEX), WITH(ioctl, 1, FIONCLEX), WITH(ioctl, 1, FIONBIO),
};

static const Rule PROCESSES[] = {
    MASKED(clone, 0, NAMESPACES | CLONE_PARENT, 0), ANY(fork), ANY(vfork), ANY(execve),
    ANY(wait4), ANY(waitid), ANY(arch_prctl), ANY(set_tid_address), ANY(set_robust_list), ANY(rseq),
    ANY(getppid), ANY(getuid), ANY(geteuid), ANY(getgid), ANY(getegid), ANY(uname), ANY(sysinfo),
    ANY(getrusage), ANY(times), ANY(getrlimit), ANY(setrlimit), WITH(prlimit64, 0, 0),
    ANY(sched_yield), ANY(sched_getaffinity), ANY(getcpu),
    ANY(time), ANY(gettimeofday), ANY(clock_getres), ANY(nanosleep), ANY(clock_nanosleep),
    ANY(alarm), ANY(setitimer), ANY(getitimer), ANY(pause), ANY(rt_sigsuspend),
    ANY(seccomp), WITH(prctl, 0, PR_SET_SECCOMP), WITH(prctl, 0, PR_SET_NO_NEW_PRIVS),
    WITH(prctl, 0, PR_SET_PDEATHSIG), WITH(prctl, 0, PR_SET_DUMPABLE), WITH(prctl, 0, PR_SET_NAME),
};

static const Rule SIGNALS[] = {ANY(kill), ANY(tgkill)};

// NVIDIA's driver has ioctls of two families, and listens on a socket that nothing need reach.
static const Rule GPU[] = {
    MASKED(ioctl, 1, 0xff00, 'F' << 8), MASKED(ioctl, 1, 0xf800, 0),
    WITH(socket, 0, AF_UNIX), ANY(setsockopt), ANY(bind), ANY(listen),
    ANY(get_mempolicy), ANY(sched_get_priority_max), ANY(sched_get_priority_min),
};

static const Rule OTHER_PROCESSES[] = {
    MASKED(clone, 0, CLONE_THREAD, 0), ANY(fork), ANY(vfork), ANY(execve), ANY(execveat),
    ANY(kill), ANY(tkill), ANY(rt_sigqueueinfo), ANY(rt_tgsigqueueinfo), ANY(pidfd_send_signal),
};

static const Rule THREADS_AND_SOCKETS[] = {ANY(clone), ANY(clone3), ANY(socket), ANY(socketpair)};

// A filter cannot see its flags. Where it is missing, glibc uses clone.
static const Rule NEWER_CLONE[] = {ANY(clone3)};
// clang-format on

typedef struct {
    scmp_filter_ctx context;
    int failure; // the first, as a negative errno
} Filter;

static Filter filter_begin(uint32_t otherwise) {
    Filter filter = {.context = seccomp_init(otherwise)};
    // x86-64 can also make 32-bit calls, which have other numbers.
    filter.failure =
        seccomp_attr_set(filter.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    return filter;
}

static void filter_add(Filter *filter, uint32_t action, const Rule *rules, size_t count) {
    for (const Rule *rule = rules; rule < rules + count && filter->failure == 0; rule++) {
        struct scmp_arg_cmp test = {rule->argument, SCMP_CMP_MASKED_EQ, rule->mask, rule->value};
        if (rule->call >= 0) { // Arm lacks the older calls.
            filter->failure =
                seccomp_rule_add_array(filter->context, action, rule->call, rule->mask != 0, &test);
        }
    }
}

#define ADD(filter, action, rules) filter_add(filter, action, rules, COUNT_OF(rules))

// libseccomp 2.5 exports only to a descriptor. A filter is far smaller than a pipe's buffer.
static bool filter_finish(Filter *filter, Buffer *out, Error *error) {
    int ends[2];
    if (filter->failure == 0 && pipe2(ends, O_CLOEXEC) != 0) {
        filter->failure = -errno;
    }
    bool exported = false;
    if (filter->failure == 0) {
        filter->failure = seccomp_export_bpf(filter->context, ends[1]);
        close(ends[1]);
        exported = file_read_descriptor(ends[0], "a seccomp filter", SIZE_MAX / 2, out, error);
        close(ends[0]);
    }
    seccomp_release(filter->context);
    if (filter->failure != 0) {
        return error_set(error, "cannot make a seccomp filter: %s", strerror(-filter->failure));
    }
    return exported;
}

bool calls_append_filter(const SandboxPolicy *policy, bool signals_are_scoped, Buffer *out,
                         Error *error) {
    Filter filter = filter_begin(SCMP_ACT_ERRNO(ENOSYS));
    ADD(&filter, SCMP_ACT_ALLOW, COMPUTING);
    ADD(&filter, SCMP_ACT_ALLOW, FILES);
    ADD(&filter, SCMP_ACT_ALLOW, PROCESSES);
    if (signals_are_scoped) {
        ADD(&filter, SCMP_ACT_ALLOW, SIGNALS);
    }
    if (policy->gpu) {
        ADD(&filter, SCMP_ACT_ALLOW, GPU);
    }
    return filter_finish(&filter, out, error);
}

bool sandbox_append_seal(SandboxSeal seal, Buffer *out, Error *error) {
    if (seal == SANDBOX_SEAL_COMPUTE) {
        Filter filter = filter_begin(SCMP_ACT_KILL_PROCESS);
        ADD(&filter, SCMP_ACT_ALLOW, COMPUTING);
        ADD(&filter, SCMP_ACT_ALLOW, COMPUTING_ONLY);
        return filter_finish(&filter, out, error);
    }
    Filter filter = filter_begin(SCMP_ACT_ALLOW);
    ADD(&filter, SCMP_ACT_KILL_PROCESS, OTHER_PROCESSES);
    if (seal == SANDBOX_SEAL_ALONE) {
        ADD(&filter, SCMP_ACT_KILL_PROCESS, THREADS_AND_SOCKETS);
    } else {
        ADD(&filter, SCMP_ACT_ERRNO(ENOSYS), NEWER_CLONE);
    }
    if (filter.failure == 0) {
        struct scmp_arg_cmp not_abort = {.arg = 2, .op = SCMP_CMP_NE, .datum_a = SIGABRT};
        filter.failure =
            seccomp_rule_add(filter.context, SCMP_ACT_KILL_PROCESS, SCMP_SYS(tgkill), 1, not_abort);
    }
    return filter_finish(&filter, out, error);
}
