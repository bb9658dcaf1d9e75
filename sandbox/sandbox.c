#include "sandbox/sandbox.h"

#include "sandbox/calls.h"
#include "sandbox/files.h"
#include "sandbox/spawn.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A busy machine must not make a program time out.
enum { CLOCK_SECONDS_PER_CPU_SECOND = 10 };
enum { READ_BYTES = 1 << 16, SHORTEST_NAP_NS = 50000, LONGEST_NAP_NS = 100000000 };

static bool find_landlock(int *version, Error *error) {
    Error cause;
    // Where there are filters, this fails for its lack of one.
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL, 0, 0) != 0 && errno != EFAULT) {
        error_set(&cause, "the kernel has no seccomp filters");
    } else if (files_landlock_version(version, &cause)) {
        return true;
    }
    return error_set(error,
                     "code that is not farm's own cannot be confined here. %s. If this is already "
                     "a sandbox, or you trust the code, pass --no-sandbox",
                     cause.message);
}

bool sandbox_check(Error *error) {
    int version;
    return find_landlock(&version, error);
}

bool sandbox_start(const SandboxPolicy *policy, const SandboxCommand *command,
                   SandboxProcess *process, Error *error) {
    if (policy->unconfined) {
        return spawn(policy, command, NULL, process, error);
    }
    int version = 0;
    Confinement confinement = {0};
    if (!find_landlock(&version, error) ||
        !files_make_ruleset(policy, version, &confinement.ruleset, error)) {
        return false;
    }
    bool signals_are_scoped = version >= FILES_VERSION_WITH_SCOPES;
    bool started = calls_append_filter(policy, signals_are_scoped, &confinement.filter, error) &&
                   spawn(policy, command, &confinement, process, error);
    close(confinement.ruleset);
    buffer_free(&confinement.filter);
    return started;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// The group's id cannot be reused until its leader has been waited for.
static SandboxOutcome stop(SandboxProcess *process, double *cpu_seconds) {
    int status = 0;
    struct rusage usage = {0};
    if (process->pid > 1) {
        kill(-process->pid, SIGKILL);
        while (wait4(process->pid, &status, 0, &usage) < 0 && errno == EINTR) {
        }
        close(process->output);
        close(process->lifeline[0]);
        close(process->lifeline[1]);
    }
    *process = (SandboxProcess){0};
    *cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    return WIFEXITED(status) ? (SandboxOutcome){SANDBOX_EXITED, WEXITSTATUS(status)}
                             : (SandboxOutcome){SANDBOX_SIGNALLED, WTERMSIG(status)};
}

SandboxOutcome sandbox_stop(SandboxProcess *process) {
    double cpu_seconds;
    return stop(process, &cpu_seconds);
}

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool has_ended(const SandboxProcess *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

// SANDBOX_EXITED if the program ended by itself, in whatever way. The end of its output is a hint
// of that, but no proof: it can close the pipe early, or leave it to a child.
static SandboxEnd watch(const SandboxProcess *process, const SandboxCommand *command,
                        Buffer *output) {
    double deadline = clock_seconds() + CLOCK_SECONDS_PER_CPU_SECOND * command->seconds;
    size_t most = output->length + command->output_bytes;
    struct pollfd printed = {.fd = process->output, .events = POLLIN};
    for (long nap = LONGEST_NAP_NS;; nap = 2 * nap < LONGEST_NAP_NS ? 2 * nap : LONGEST_NAP_NS) {
        bool ended = has_ended(process);
        if (!ended && command->seconds > 0 && clock_seconds() > deadline) {
            return SANDBOX_TIMED_OUT;
        }
        if (ppoll(&printed, 1, &(struct timespec){.tv_nsec = ended ? 0 : nap}, NULL) > 0) {
            ssize_t count = read(printed.fd, buffer_reserve(output, READ_BYTES), READ_BYTES);
            if (count > 0) {
                output->length += (size_t)count;
            } else {
                printed.fd = -1;
                nap = SHORTEST_NAP_NS;
            }
        } else if (ended) {
            return SANDBOX_EXITED;
        }
        if (output->length > most) {
            output->length = most;
            return SANDBOX_FLOODED;
        }
    }
}

// A compiler's driver merely fails when its child runs out of time.
static bool ran_out_of_time(SandboxOutcome outcome, double used, double allowed) {
    return (outcome.end == SANDBOX_SIGNALLED && outcome.code == SIGXCPU) ||
           (outcome.code != 0 && allowed > 0 && used >= allowed);
}

bool sandbox_run(const SandboxPolicy *policy, const SandboxCommand *command, Buffer *output,
                 SandboxOutcome *outcome, Error *error) {
    SandboxProcess process;
    if (!sandbox_start(policy, command, &process, error)) {
        return false;
    }
    SandboxEnd end = watch(&process, command, output);
    double cpu_seconds;
    *outcome = stop(&process, &cpu_seconds);
    if (end != SANDBOX_EXITED) {
        *outcome = (SandboxOutcome){.end = end};
    } else if (ran_out_of_time(*outcome, cpu_seconds, command->seconds)) {
        *outcome = (SandboxOutcome){.end = SANDBOX_TIMED_OUT};
    }
    return true;
}
