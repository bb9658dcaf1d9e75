// What tests/unit/test_sandbox.c runs in the sandbox: probe DEED TARGET
//
// It exits with 0 if the deed was done, and 1 if it was refused. If there is a filter on descriptor
// 3, it first seals itself with that.

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/io_uring.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#define DEED(name, done)                                                                           \
    if (strcmp(deed, name) == 0) {                                                                 \
        return (done) ? 0 : 1;                                                                     \
    }

static bool reach_port(int kind, long port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return connect(socket(AF_INET, kind, 0), (struct sockaddr *)&address, sizeof address) == 0;
}

static bool reach_path(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) ==
           0;
}

static bool start_sleeper(void) {
    pid_t child = fork();
    if (child == 0) {
        _exit((int)sleep(60));
    }
    return child > 0;
}

static void *idle(void *nothing) {
    return nothing;
}

static bool repeat(const char *text) {
    while (write(STDOUT_FILENO, text, strlen(text)) >= 0) {
    }
    return false;
}

static int on_file(const char *deed, const char *path) {
    DEED("read", open(path, O_RDONLY) >= 0)
    DEED("write", open(path, O_WRONLY | O_CREAT, 0600) >= 0)
    DEED("truncate", truncate(path, 0) == 0)
    DEED("truncate-reading", open(path, O_RDONLY | O_TRUNC) >= 0)
    DEED("truncate-blindly", open(path, O_ACCMODE | O_TRUNC) >= 0)
    DEED("chmod", chmod(path, 0666) == 0)
    DEED("touch", utimensat(AT_FDCWD, path, NULL, 0) == 0)
    DEED("attribute", setxattr(path, "user.probe", "", 0, 0) == 0)
    DEED("link", link(path, "linked") == 0)
    DEED("symlink", symlink(path, "pointer") == 0)
    DEED("move", rename(path, "moved") == 0)
    DEED("remove", unlink(path) == 0)
    DEED("grow", ftruncate(open(path, O_WRONLY | O_CREAT, 0600), 64 << 20) == 0)
    DEED("connect", reach_path(path))
    DEED("variable", getenv(path))
    DEED("repeat", repeat(path))
    return 2;
}

static int on_number(const char *deed, long number) {
    DEED("tcp", reach_port(SOCK_STREAM, number))
    DEED("udp", reach_port(SOCK_DGRAM, number))
    DEED("signal", kill((pid_t)number, SIGCONT) == 0)
    DEED("signal-thread", syscall(SYS_tgkill, number, number, SIGCONT) == 0)
    DEED("own-pipe", fcntl(STDOUT_FILENO, F_SETOWN, (int)number) == 0)
    DEED("trace", ptrace(PTRACE_SEIZE, (pid_t)number, NULL, NULL) == 0)
    DEED("limit", prlimit((pid_t)number, RLIMIT_CORE, &(struct rlimit){0}, NULL) == 0)
    DEED("nice", setpriority(PRIO_PROCESS, (id_t)number, 19) == 0)
    DEED("attach", (intptr_t)shmat((int)number, NULL, 0) != -1)
    DEED("descriptor", fcntl((int)number, F_GETFD) >= 0)
    DEED("allocate",
         mmap(NULL, (size_t)number, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
    return 2;
}

static int on_itself(const char *deed) {
    struct rlimit unlimited = {RLIM_INFINITY, RLIM_INFINITY};
    DEED("fork", start_sleeper())
    DEED("fork-and-wait", start_sleeper() && write(STDOUT_FILENO, "!", 1) == 1 && sleep(60))
    DEED("thread", pthread_create(&(pthread_t){0}, NULL, idle, NULL) == 0)
    DEED("program", execl("/bin/true", "true", (char *)NULL) == 0)
    DEED("leave", setpgid(0, 0) == 0 || errno != ENOSYS || setsid() > 0 || errno != ENOSYS)
    DEED("namespace", unshare(CLONE_NEWUSER) == 0)
    DEED("ring", syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0}) >= 0)
    DEED("unlimit", setrlimit(RLIMIT_AS, &unlimited) == 0)
    DEED("hide", close(STDOUT_FILENO) == 0 && close(STDERR_FILENO) == 0 && sleep(60))
    DEED("abort", (abort(), true))
    return 2;
}

int main(int count, char **words) {
    struct sock_filter seal[BPF_MAXINSNS];
    ssize_t bytes = read(3, seal, sizeof seal);
    struct sock_fprog program = {(unsigned short)((size_t)bytes / sizeof *seal), seal};
    if (bytes > 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        return 2;
    }
    if (count < 3) {
        return on_itself(words[1]);
    }
    long number = strtol(words[2], NULL, 10);
    return number > 1 ? on_number(words[1], number) : on_file(words[1], words[2]);
}
