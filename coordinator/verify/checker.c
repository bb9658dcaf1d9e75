#include "coordinator/verify/checker.h"

#include "common/memory.h"
#include "common/text.h"
#include "coordinator/console.h"
#include "coordinator/status.h"
#include "language/installation.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char VERIFY_SCRIPTS[]; // see scripts.S

// The exit statuses of start.py.
enum { SCRIPT_PASSED = 10, SCRIPT_FAILED = 11, SCRIPT_LACKS_WARP = 12 };

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

// A signal handler takes no argument, so these two cannot live in the Checker.
static volatile sig_atomic_t process_to_stop;
static volatile sig_atomic_t stop_signal;

// The process's own children die with it.
static void stop(int signal_number) {
    stop_signal = signal_number;
    if (process_to_stop > 0) {
        kill(process_to_stop, SIGKILL);
    }
}

static bool write_script(const char *folder, const char *name, Str text, Error *error) {
    Path path = path_join(folder, name);
    int file = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = file >= 0 && file_write_all(file, text);
    if (!written) {
        error_from_errno(error, "cannot write %s", path.text);
    }
    if (file >= 0) {
        close(file);
    }
    return written;
}

static bool unpack_scripts(const char *folder, Error *error) {
    if (mkdir(path_join(folder, "warp_check").text, 0700) != 0) {
        return error_from_errno(error, "cannot write in %s", folder);
    }
    for (const char *name = VERIFY_SCRIPTS; name[0];) {
        Str text = str_from(name + strlen(name) + 1);
        if (!write_script(folder, name, text, error)) {
            return false;
        }
        name = text.data + text.length + 1;
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

static void remove_folder(const char *folder) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

_Noreturn static void become_python(const Checker *checker, const CheckerOptions *options,
                                    int input) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGINT, SIG_IGN);
    dup2(input, STDIN_FILENO);
    setenv("TMPDIR", checker->folder.text, 1);
    setenv("PYTHONIOENCODING", "utf-8", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1); // The scripts fork, which threads do not survive.

    Buffer json = {0};
    buffer_printf(&json,
                  "{\"workers\": %u, \"timeout\": %u, \"sample\": %u, \"seed\": %u, \"show\": %u, "
                  "\"compile\": %d, \"run\": %d}",
                  options->workers, options->timeout_seconds, options->sample, options->seed,
                  options->show, options->compile, options->run);
    const char *python = checker->python.text;
    Path script = path_join(checker->folder.text, "start.py");
    execlp(python, python, script.text, checker->warp_version, buffer_cstring(&json), (char *)NULL);
    console_say("farm: the records need Warp %s, but %s cannot be started: %s",
                checker->warp_version, python, strerror(errno));
    _exit(SCRIPT_LACKS_WARP);
}

static bool spawn(Checker *checker, const CheckerOptions *options, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return error_from_errno(error, "cannot make a pipe");
    }
    (void)signal(SIGCHLD, SIG_DFL); // If it is inherited as ignored, the exit status is lost.
    checker->process = fork();
    if (checker->process == 0) {
        become_python(checker, options, ends[0]);
    }
    if (checker->process < 0) {
        error_from_errno(error, "cannot start Python");
        close(ends[1]);
    }
    close(ends[0]);
    checker->input = ends[1];
    return checker->process > 0;
}

bool checker_start(Checker *checker, const CheckerOptions *options, const char *warp_version,
                   Error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] ? parent : "/tmp";
    *checker = (Checker){.warp_version = warp_version,
                         .python = installation_python(options->python, warp_version),
                         .folder = path_join(parent, "farm-verify-XXXXXX")};
    if (!mkdtemp(checker->folder.text)) {
        return error_from_errno(error, "cannot make a temporary folder in %s", parent);
    }
    if (!unpack_scripts(checker->folder.text, error) || !spawn(checker, options, error)) {
        remove_folder(checker->folder.text);
        return false;
    }
    process_to_stop = checker->process;
    (void)signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        // Under nohup, SIGHUP stays ignored.
        if (signal(STOP_SIGNALS[i], stop) == SIG_IGN && STOP_SIGNALS[i] == SIGHUP) {
            (void)signal(SIGHUP, SIG_IGN);
        }
    }
    return true;
}

// The scripts read lines of a place, a tab and a record.
bool checker_send(Checker *checker, const char *file, uint64_t line, Str record) {
    Buffer *out = &checker->line;
    buffer_clear(out);
    text_append_printable(out, str_from(file));
    buffer_printf(out, ":%" PRIu64 "\t", line);
    for (Str part; text_next_line(&record, &part);) {
        buffer_append(out, part);
        buffer_append_char(out, ' ');
    }
    buffer_append_char(out, '\n');
    return file_write_all(checker->input, buffer_text(out));
}

static void explain_failure(const Checker *checker, int status) {
    if (WIFSIGNALED(status)) {
        console_say("farm: Python was ended by a signal: %s", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) == SCRIPT_LACKS_WARP) {
        Error error;
        installation_missing(checker->python.text, checker->warp_version, "lacks it", &error);
        console_say("%s", strchr(error.message, '\n') + 1);
    } else if (WEXITSTATUS(status) == 0) {
        console_say("farm: %s checked nothing: is it Python?", checker->python.text);
    } else if (WEXITSTATUS(status) != SCRIPT_FAILED) {
        console_say("farm: %s ended with status %d before the check was done", checker->python.text,
                    WEXITSTATUS(status));
    }
}

int checker_finish(Checker *checker) {
    close(checker->input);
    buffer_free(&checker->line);
    int status = 0;
    waitpid(checker->process, &status, 0);
    process_to_stop = 0;
    remove_folder(checker->folder.text);
    if (stop_signal) {
        console_say("Stopped before all records were checked.");
        return STATUS_SIGNAL + stop_signal;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == SCRIPT_PASSED) {
        return STATUS_DONE;
    }
    explain_failure(checker, status);
    return STATUS_FAILED;
}
