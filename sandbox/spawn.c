#include "sandbox/spawn.h"

#include "common/arena.h"
#include "common/memory.h"
#include "common/path.h"
#include "sandbox/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_STACK_BYTES = 64 << 10, MAX_OPEN_FILES = 256 };
enum { MAX_PLACED = SANDBOX_FIRST_DESCRIPTOR + SANDBOX_MAX_DESCRIPTORS + 1 };

// The kernel holds a process to its limit by counting ticks, which on a busy machine overstates its
// time by a fifth.
static const double CPU_MARGIN = 1.5;

// Until it becomes the program the child shares farm's memory, which is far quicker than copying
// it. So it allocates nothing, and reports a failure here.
typedef struct {
    const SandboxPolicy *policy;
    const SandboxCommand *command;
    const Confinement *confinement;
    const char **environment;
    const int *lifeline;
    int placed[MAX_PLACED]; // what becomes 0, 1, 2 and so on; the ruleset, if any, is last
    int placed_count;
    const char *failed_step;
    int failure;
} Child;

// When one end of a pipe is closed, the kernel signals the owner of the other. Only farm holds
// these two, so the whole group is killed however farm ends.
static bool tie_to_farm(Child *child) {
    bool tied = setsid() > 0;
    for (int i = 0; i < 2 && tied; i++) {
        int end = child->lifeline[i];
        tied = fcntl(end, F_SETOWN, -getpid()) == 0 && fcntl(end, F_SETSIG, SIGKILL) == 0 &&
               fcntl(end, F_SETFL, O_ASYNC) == 0;
    }
    return tied;
}

static bool place_descriptors(Child *child) {
    int copies[MAX_PLACED];
    for (int i = 0; i < child->placed_count; i++) {
        copies[i] = fcntl(child->placed[i], F_DUPFD, MAX_PLACED);
    }
    for (int i = 0; i < child->placed_count; i++) {
        if (dup2(copies[i], i) < 0) {
            return false;
        }
    }
    closefrom(child->placed_count);
    return true;
}

static bool enter_scratch(Child *child) {
    const char *scratch = child->policy->scratch;
    return (!scratch && !child->confinement) || chdir(scratch ? scratch : "/") == 0;
}

// A limit of 0 is left as it is.
static bool lower_limit(int resource, rlim_t soft, rlim_t margin) {
    struct rlimit limit;
    if (soft == 0 || getrlimit(resource, &limit) != 0) {
        return soft == 0;
    }
    limit.rlim_max = soft + margin < limit.rlim_max ? soft + margin : limit.rlim_max;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    return setrlimit(resource, &limit) == 0;
}

static bool set_limits(Child *child) {
    const SandboxPolicy *policy = child->policy;
    // Unlike 0, a core limit of 1 also holds where cores are piped to a program.
    if (!lower_limit(RLIMIT_CORE, 1, 0) ||
        !lower_limit(RLIMIT_CPU, (rlim_t)ceil(CPU_MARGIN * child->command->seconds), 1)) {
        return false;
    }
    return !child->confinement ||
           (lower_limit(RLIMIT_AS, policy->gpu ? 0 : policy->memory_bytes, 0) &&
            lower_limit(RLIMIT_FSIZE, policy->file_bytes, 0) &&
            lower_limit(RLIMIT_NOFILE, MAX_OPEN_FILES, 0));
}

// With its capabilities, root could lift the limits.
static bool drop_privileges(Child *child) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           (!child->confinement || syscall(SYS_capset, &header, none) == 0);
}

static bool restrict_files(Child *child) {
    int ruleset = child->placed_count - 1;
    return !child->confinement || (files_restrict(ruleset) && close(ruleset) == 0);
}

static bool filter_calls(Child *child) {
    if (!child->confinement) {
        return true;
    }
    const Buffer *filter = &child->confinement->filter;
    struct sock_fprog program = {(unsigned short)(filter->length / sizeof(struct sock_filter)),
                                 (struct sock_filter *)filter->data};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) == 0;
}

static bool become_program(Child *child) {
    for (int number = 1; number < NSIG; number++) {
        (void)sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    char *const *arguments = (char *const *)child->command->arguments;
    return execve(arguments[0], arguments, (char *const *)child->environment) == 0;
}

static const struct {
    bool (*take)(Child *child);
    const char *name;
} STEPS[] = {
    {tie_to_farm, " in a session of its own"}, {place_descriptors, " with its descriptors"},
    {enter_scratch, " in its scratch folder"}, {set_limits, " with limits"},
    {drop_privileges, " without privileges"},  {restrict_files, " under Landlock"},
    {filter_calls, " under a seccomp filter"}, {become_program, ""},
};

static int run_child(void *context) {
    Child *child = context;
    size_t step = 0;
    while (STEPS[step].take(child)) {
        step++;
    }
    child->failure = errno;
    child->failed_step = STEPS[step].name;
    return EXIT_FAILURE;
}

// No handler of farm's may run in the child.
static pid_t start_child(Child *child) {
    _Alignas(16) char stack[CHILD_STACK_BYTES];
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = clone(run_child, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, child);
    ASAN_UNPOISON_MEMORY_REGION(stack, sizeof stack); // The child never left its frames.
    if (pid < 0) {
        child->failure = errno;
    } else if (child->failure != 0) {
        waitpid(pid, NULL, 0);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

static const char **environment_with(const char *const *variables, const char *first) {
    size_t count = 0;
    while (variables && variables[count]) {
        count++;
    }
    const char **environment = memory_allocate(count + 2, sizeof *environment);
    environment[0] = first;
    for (size_t i = 0; i < count; i++) {
        environment[(first != NULL) + i] = variables[i];
    }
    return environment;
}

// If it is inherited as ignored, exit statuses are lost.
static void heed_children(void) {
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
        (void)signal(SIGCHLD, SIG_DFL);
    }
}

static pid_t start_with_streams(Child *child, int input, int output) {
    const SandboxPolicy *policy = child->policy;
    child->placed[child->placed_count++] = input;
    child->placed[child->placed_count++] = output;
    child->placed[child->placed_count++] = output;
    for (size_t i = 0; i < child->command->descriptor_count; i++) {
        child->placed[child->placed_count++] = child->command->descriptors[i];
    }
    if (child->confinement) {
        child->placed[child->placed_count++] = child->confinement->ruleset;
    }
    Path temporary = path_format("TMPDIR=%s", policy->scratch ? policy->scratch : "");
    const char **environment =
        environment_with(policy->environment, policy->scratch ? temporary.text : NULL);
    child->environment = environment;
    heed_children();
    pid_t pid = start_child(child);
    free(environment);
    return pid;
}

bool spawn(const SandboxPolicy *policy, const SandboxCommand *command,
           const Confinement *confinement, SandboxProcess *process, Error *error) {
    *process = (SandboxProcess){.lifeline = {-1, -1}};
    Child child = {.policy = policy,
                   .command = command,
                   .confinement = confinement,
                   .lifeline = process->lifeline,
                   .failed_step = ""};
    int output[2] = {-1, -1};
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (input >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(process->lifeline, O_CLOEXEC) == 0) {
        process->pid = start_with_streams(&child, input, output[1]);
    } else {
        child.failure = errno;
    }
    close(input);
    close(output[1]);
    process->output = output[0];
    if (child.failure == 0) {
        return true;
    }
    close(process->output);
    close(process->lifeline[0]);
    close(process->lifeline[1]);
    *process = (SandboxProcess){0};
    return error_set(error, "cannot start %s%s: %s", command->arguments[0], child.failed_step,
                     strerror(child.failure));
}
