// `farm worker`: what the pool starts. It is not for people, and so not in the list of commands.
#include "coordinator/cli/command.h"
#include "coordinator/pool/child.h"
#include "worker/loop.h"

static int run(int count, char **words) {
    (void)count;
    (void)words;
    Error error;
    return worker_serve(&error) ? STATUS_DONE : command_fail(STATUS_FAILED, &error);
}

const Command WORKER_COMMAND = {
    .name = CHILD_COMMAND,
    .arguments = "",
    .details = "farm starts this itself. It takes jobs from the socket on descriptor 3.\n",
    .run = run,
};
