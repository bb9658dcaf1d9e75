#include "coordinator/surroundings.h"

#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

// A closed standard descriptor would go to the next file, and messages into that. The stand-ins for
// input and output face the wrong way, so that using one still fails. Messages may be dropped.
static void fill_closed_descriptors(void) {
    static const int MODES[] = {
        [STDIN_FILENO] = O_WRONLY, [STDOUT_FILENO] = O_RDONLY, [STDERR_FILENO] = O_WRONLY};
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", MODES[descriptor]) < 0) {
            open("/", O_PATH);
        }
    }
}

void surroundings_settle(void) {
    fill_closed_descriptors();
    // A limit on file sizes is then an error with a message, like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    // Ignored or blocked, this would hide the end of every child.
    signal(SIGCHLD, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
