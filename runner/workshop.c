#include "runner/workshop.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 1 << 20 };

bool workshop_run(Runner *runner, SandboxPolicy policy, SandboxCommand command,
                  SandboxOutcome *outcome, Error *error) {
    policy.unconfined = runner->settings.unconfined;
    command.output_bytes = MOST_OUTPUT_BYTES;
    buffer_clear(&runner->output);
    return sandbox_run(&policy, &command, &runner->output, outcome, error);
}

bool workshop_write(const char *path, Str bytes, Error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
    bool written = file >= 0 && file_write_all(file, bytes);
    if (!written) {
        error_from_errno(error, "cannot write %s", path);
    }
    if (file >= 0) {
        close(file);
    }
    return written;
}

int workshop_lock(const char *stem, Error *error) {
    Path path = path_format("%s.lock", stem);
    int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    while (file >= 0 && flock(file, LOCK_EX) != 0) {
        if (errno != EINTR) {
            close(file);
            file = -1;
        }
    }
    if (file < 0) {
        error_from_errno(error, "cannot lock %s", path.text);
    }
    return file;
}

Path workshop_variable(const char *name) {
    const char *value = getenv(name);
    return value ? path_format("%s=%s", name, value) : path_format("FARM_NO_%s=", name);
}
