#include "coordinator/dataset/fault.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FARM_FAULT_POINTS

// The N of "kind:N", or 0 if the order is of another kind.
static unsigned long step_of(const char *order, const char *kind) {
    return strncmp(order, kind, strlen(kind)) == 0 ? strtoul(order + strlen(kind), NULL, 10) : 0;
}

bool fault_strikes(const char *step, const char *path) {
    static atomic_ulong steps_taken;
    const char *order = getenv("FARM_DISK_FAULT");
    if (!order) {
        return false;
    }
    unsigned long number = ++steps_taken;
    if (strcmp(order, "trace") == 0) {
        fprintf(stderr, "disk: %s %s\n", step, path);
    }
    if (number == step_of(order, "crash:")) {
        raise(SIGKILL);
    }
    unsigned long full_from = step_of(order, "full:");
    bool is_full = full_from > 0 && number >= full_from;
    errno = is_full ? ENOSPC : EIO;
    return is_full || number == step_of(order, "fail:");
}

#endif
