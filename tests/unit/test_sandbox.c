// The sandbox, against files, listeners and a process that these tests set up themselves. They run
// with this kernel's Landlock and with its first version, and as an unprivileged user.

#include "common/file.h"
#include "common/memory.h"
#include "sandbox/sandbox.h"
#include "sandbox/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, DONE = 0, REFUSED = 1 };

typedef struct {
    Path root, scratch, probe, secret, shown;
    const char *readable[3];
    SandboxPolicy policy;
} World;

static void write_file(const char *path, Str text) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_true(file_write_all(file, text));
    close(file);
}

static SandboxOutcome run(const SandboxPolicy *policy, SandboxCommand command) {
    Buffer output = {0};
    SandboxOutcome outcome;
    Error error;
    command.seconds = command.seconds > 0 ? command.seconds : 20;
    command.output_bytes = 4096;
    if (!sandbox_run(policy, &command, &output, &outcome, &error)) {
        fail_msg("%s", error.message);
    }
    assert_true(output.length <= command.output_bytes);
    buffer_free(&output);
    return outcome;
}

static int exit_status(SandboxOutcome outcome) {
    return outcome.end == SANDBOX_EXITED ? outcome.code : -outcome.code;
}

#define PROBE(world, ...)                                                                          \
    .arguments = (const char *[]) {                                                                \
        (world)->probe.text, __VA_ARGS__, NULL                                                     \
    }

// The exit status, or minus the signal.
static int attempt(const World *world, const char *deed, const char *target) {
    return exit_status(run(&world->policy, (SandboxCommand){PROBE(world, deed, target)}));
}

// Without the sandbox the deed succeeds, so it is the sandbox that refuses it.
static void assert_only_the_sandbox_refuses(const World *world, const char *deed,
                                            const char *target) {
    World open = *world;
    open.policy.unconfined = true;
    int inside = attempt(world, deed, target);
    int outside = attempt(&open, deed, target);
    if (inside != REFUSED || outside != DONE) {
        fail_msg("%s %s gave %d inside and %d outside", deed, target, inside, outside);
    }
}

static int attempt_sealed(const World *world, SandboxSeal seal, const char *deed,
                          const char *target) {
    Buffer filter = {0};
    Error error;
    int ends[2];
    assert_true(sandbox_append_seal(seal, &filter, &error));
    assert_int_equal(pipe(ends), 0);
    assert_true(file_write_all(ends[1], buffer_text(&filter)));
    SandboxCommand command = {PROBE(world, deed, target), .descriptors = {ends[0]},
                              .descriptor_count = 1};
    int status = exit_status(run(&world->policy, command));
    close(ends[0]);
    close(ends[1]);
    buffer_free(&filter);
    return status;
}

// The compiler runs in the sandbox too.
static void build_probe(World *world) {
    SandboxPolicy policy = {.scratch = world->root.text,
                            .environment = (const char *[]){"PATH=/usr/bin:/bin", NULL}};
    const char *arguments[] = {"/usr/bin/cc", "-D_GNU_SOURCE", "-o", "probe", "probe.c", NULL};
    assert_int_equal(exit_status(run(&policy, (SandboxCommand){.arguments = arguments})), 0);
    assert_int_equal(chmod(world->probe.text, 0700), 0);
}

static int make_world(void **state, uid_t user) {
    World *world = *state = memory_allocate(1, sizeof *world);
    Buffer source = {0};
    Error error;
    assert_true(file_read("tests/sandbox/probe.c", 1 << 20, &source, &error));
    assert_int_equal(setresuid(user, user, geteuid()), 0);
    prctl(PR_SET_DUMPABLE, 1);
    assert_true(scratch_create(NULL, "farm-test", &world->root, &error));
    assert_true(scratch_create(world->root.text, "scratch", &world->scratch, &error));
    world->probe = path_join(world->root.text, "probe");
    world->secret = path_join(world->root.text, "secret");
    world->shown = path_join(world->root.text, "shown");
    write_file(path_join(world->root.text, "probe.c").text, buffer_text(&source));
    buffer_free(&source);
    build_probe(world);
    world->readable[0] = world->probe.text;
    world->readable[1] = world->shown.text;
    world->policy = (SandboxPolicy){.readable = world->readable,
                                    .scratch = world->scratch.text,
                                    .memory_bytes = 256 << 20,
                                    .file_bytes = 1 << 20};
    return 0;
}

static int as_this_user(void **state) {
    return make_world(state, geteuid());
}

static int unprivileged_on_an_old_kernel(void **state) {
    setenv("FARM_LANDLOCK_VERSION", "1", 1);
    return make_world(state, geteuid() == 0 ? NOBODY : geteuid());
}

static int end_world(void **state) {
    World *world = *state;
    scratch_remove(world->root.text);
    assert_int_not_equal(access(world->root.text, F_OK), 0);
    free(world);
    uid_t real, effective, saved;
    getresuid(&real, &effective, &saved);
    return setresuid(saved, saved, saved) | prctl(PR_SET_DUMPABLE, 1);
}

static void reads_only_what_it_is_given(void **state) {
    World *world = *state;
    write_file(world->secret.text, STR("secret"));
    write_file(world->shown.text, STR("shown"));
    assert_int_equal(attempt(world, "read", world->shown.text), DONE);
    assert_only_the_sandbox_refuses(world, "read", world->secret.text);
    assert_only_the_sandbox_refuses(world, "read", world->root.text);
    assert_only_the_sandbox_refuses(world, "read", "/proc/self/environ");
}

static void changes_nothing_outside_its_scratch_folder(void **state) {
    World *world = *state;
    const char *deeds[] = {"write",
                           "truncate",
                           "truncate-reading",
                           "truncate-blindly",
                           "chmod",
                           "touch",
                           "link",
                           "symlink",
                           "move",
                           "remove"};
    const char *files[] = {world->secret.text, world->shown.text};
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        for (size_t deed = 0; deed < COUNT_OF(deeds); deed++) {
            write_file(files[file], STR("text"));
            assert_int_equal(attempt(world, "attribute", files[file]), REFUSED);
            assert_only_the_sandbox_refuses(world, deeds[deed], files[file]);
            scratch_empty(world->scratch.text);
        }
    }
    assert_only_the_sandbox_refuses(world, "write", path_join(world->root.text, "new").text);
    assert_int_equal(attempt(world, "write", "own"), DONE);
    assert_int_equal(access(path_join(world->scratch.text, "own").text, F_OK), 0);
}

static void inherits_no_variable_or_descriptor(void **state) {
    World *world = *state;
    setenv("FARM_TEST_SECRET", "1", 1);
    assert_int_equal(attempt(world, "variable", "FARM_TEST_SECRET"), REFUSED);
    assert_int_equal(attempt(world, "variable", "TMPDIR"), DONE);
    assert_int_equal(dup2(STDERR_FILENO, 40), 40);
    const char *descriptors[] = {"3", "4", "5", "40"};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
        assert_int_equal(attempt(world, "descriptor", descriptors[i]), REFUSED);
    }
    close(40);
}

static void reaches_no_listener(void **state) {
    World *world = *state;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int tcp = socket(AF_INET, SOCK_STREAM, 0), udp = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(bind(tcp, (struct sockaddr *)&address, size) | listen(tcp, 4), 0);
    assert_int_equal(getsockname(tcp, (struct sockaddr *)&address, &size), 0);
    Path tcp_port = path_format("%d", ntohs(address.sin_port));
    address.sin_port = 0;
    assert_int_equal(bind(udp, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(udp, (struct sockaddr *)&address, &size), 0);

    struct sockaddr_un path = {.sun_family = AF_UNIX};
    (void)snprintf(path.sun_path, sizeof path.sun_path, "%.100s/socket", world->root.text);
    int local = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(local, (struct sockaddr *)&path, sizeof path) | listen(local, 4), 0);

    World with_gpu = *world;
    with_gpu.policy.gpu = true;
    const World *worlds[] = {world, &with_gpu};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_only_the_sandbox_refuses(worlds[i], "tcp", tcp_port.text);
        assert_only_the_sandbox_refuses(worlds[i], "udp",
                                        path_format("%d", ntohs(address.sin_port)).text);
        assert_only_the_sandbox_refuses(worlds[i], "connect", path.sun_path);
    }
    close(tcp);
    close(udp);
    close(local);
}

static void touches_no_other_process(void **state) {
    World *world = *state;
    SandboxPolicy open = {.unconfined = true};
    SandboxProcess other;
    Error error;
    assert_true(sandbox_start(&open, &(SandboxCommand){PROBE(world, "hide")}, &other, &error));
    Path pid = path_format("%d", other.pid);
    const char *deeds[] = {"signal", "signal-thread", "own-pipe", "limit", "nice"};
    for (size_t i = 0; i < COUNT_OF(deeds); i++) {
        assert_only_the_sandbox_refuses(world, deeds[i], pid.text);
    }
    assert_int_equal(attempt(world, "trace", pid.text), REFUSED);
    assert_int_equal(sandbox_stop(&other).code, SIGKILL);

    int segment;
    do { // The probe takes only numbers above 1.
        segment = shmget(IPC_PRIVATE, 4096, 0600);
    } while (segment >= 0 && segment <= 1 && shmctl(segment, IPC_RMID, NULL) == 0);
    assert_only_the_sandbox_refuses(world, "attach", path_format("%d", segment).text);
    shmctl(segment, IPC_RMID, NULL);
}

static void cannot_leave_or_lift_its_caps(void **state) {
    World *world = *state;
    const char *deeds[] = {"leave", "namespace", "ring", "unlimit"};
    for (size_t i = 0; i < COUNT_OF(deeds); i++) {
        assert_int_equal(attempt(world, deeds[i], NULL), REFUSED);
    }
    assert_int_equal(attempt(world, "allocate", "1000000"), DONE);
    assert_only_the_sandbox_refuses(world, "allocate", "300000000");
    assert_int_equal(attempt(world, "grow", "large"), -SIGXFSZ);
}

static void is_ended_by_time_and_by_output(void **state) {
    World *world = *state;
    SandboxCommand sleeping = {PROBE(world, "hide"), .seconds = 0.01};
    SandboxCommand printing = {PROBE(world, "repeat", "text")};
    assert_int_equal(run(&world->policy, sleeping).end, SANDBOX_TIMED_OUT);
    assert_int_equal(run(&world->policy, printing).end, SANDBOX_FLOODED);
}

static void a_child_that_spins_is_a_timeout(void **state) {
    World *world = *state;
    const char *arguments[] = {"/bin/sh", "-c", "(while :; do :; done); exit 4", NULL};
    SandboxCommand command = {.arguments = arguments, .seconds = 1};
    assert_int_equal(run(&world->policy, command).end, SANDBOX_TIMED_OUT);
}

static void seals_end_a_program_that_tries_more(void **state) {
    World *world = *state;
    const SandboxSeal seals[] = {SANDBOX_SEAL_ALONE, SANDBOX_SEAL_GPU, SANDBOX_SEAL_COMPUTE};
    assert_int_equal(attempt(world, "thread", NULL), DONE);
    for (size_t i = 0; i < COUNT_OF(seals); i++) {
        assert_int_equal(attempt_sealed(world, seals[i], "allocate", "1000000"), DONE);
        assert_int_equal(attempt_sealed(world, seals[i], "fork", NULL), -SIGSYS);
        assert_int_equal(attempt_sealed(world, seals[i], "program", NULL), -SIGSYS);
        assert_int_equal(attempt_sealed(world, seals[i], "thread", NULL),
                         seals[i] == SANDBOX_SEAL_GPU ? DONE : -SIGSYS);
        assert_int_equal(attempt_sealed(world, seals[i], "write", "own"),
                         seals[i] == SANDBOX_SEAL_COMPUTE ? -SIGSYS : DONE);
        assert_int_equal(attempt_sealed(world, seals[i], "abort", NULL),
                         attempt(world, "abort", NULL));
    }
}

// The pipe ends when the last process that holds it does.
static void assert_all_gone(const int ends[2]) {
    char byte;
    close(ends[1]);
    assert_int_equal(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 20000), 1);
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

static void nothing_outlives_the_program_or_farm(void **state) {
    World *world = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    SandboxCommand brief = {PROBE(world, "fork"), .descriptors = {ends[1]}, .descriptor_count = 1};
    assert_int_equal(exit_status(run(&world->policy, brief)), DONE);
    assert_all_gone(ends);

    assert_int_equal(pipe(ends), 0);
    pid_t farm = fork();
    if (farm == 0) {
        SandboxCommand lasting = {PROBE(world, "fork-and-wait"), .descriptors = {ends[1]},
                                  .descriptor_count = 1};
        SandboxProcess process;
        char byte;
        bool forked = sandbox_start(&world->policy, &lasting, &process, &(Error){0}) &&
                      read(process.output, &byte, 1) == 1;
        _exit(forked ? raise(SIGKILL) : 1);
    }
    int status;
    assert_int_equal(waitpid(farm, &status, 0), farm);
    assert_true(WIFSIGNALED(status));
    assert_all_gone(ends);
}

static void scratch_folders_are_measured_and_removed_whatever_they_hold(void **state) {
    World *world = *state;
    scratch_empty(world->scratch.text);
    assert_false(scratch_exceeds(world->scratch.text, 20000));
    Path path = world->scratch;
    for (int depth = 0; depth < 50; depth++) {
        path = path_join(path.text, "d");
        assert_int_equal(mkdir(path.text, 0700), 0);
        assert_int_equal(scratch_exceeds(world->scratch.text, 1 << 30), depth >= 16);
    }
    assert_true(scratch_exceeds(world->scratch.text, 20000));
    write_file(path_join(path.text, "file").text, STR("text"));
    assert_int_equal(chmod(path.text, 0), 0);
    scratch_empty(world->scratch.text);
    assert_false(scratch_exceeds(world->scratch.text, 20000));
}

static void refuses_where_it_cannot_confine(void **state) {
    World *world = *state;
    SandboxProcess process;
    Error error;
    SandboxCommand missing = {.arguments = (const char *[]){"/no/such", NULL}};
    assert_false(sandbox_start(&world->policy, &missing, &process, &error));
    assert_string_equal(error.message, "cannot start /no/such: No such file or directory");
    setenv("FARM_LANDLOCK_VERSION", "0", 1);
    assert_false(sandbox_check(&error));
    assert_false(
        sandbox_start(&world->policy, &(SandboxCommand){PROBE(world, "hide")}, &process, &error));
    assert_non_null(strstr(error.message, "Landlock is missing"));
    unsetenv("FARM_LANDLOCK_VERSION");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_only_what_it_is_given),
        cmocka_unit_test(changes_nothing_outside_its_scratch_folder),
        cmocka_unit_test(inherits_no_variable_or_descriptor),
        cmocka_unit_test(reaches_no_listener),
        cmocka_unit_test(touches_no_other_process),
        cmocka_unit_test(cannot_leave_or_lift_its_caps),
        cmocka_unit_test(is_ended_by_time_and_by_output),
        cmocka_unit_test(a_child_that_spins_is_a_timeout),
        cmocka_unit_test(seals_end_a_program_that_tries_more),
        cmocka_unit_test(nothing_outlives_the_program_or_farm),
        cmocka_unit_test(scratch_folders_are_measured_and_removed_whatever_they_hold),
        cmocka_unit_test(refuses_where_it_cannot_confine),
    };
    return cmocka_run_group_tests(tests, as_this_user, end_world) +
           cmocka_run_group_tests(tests, unprivileged_on_an_old_kernel, end_world);
}
