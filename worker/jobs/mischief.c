#include "worker/jobs/mischief.h"

#ifdef FARM_FAULT_POINTS

#include "common/file.h"
#include "proto/frame.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { EXIT_STATUS = 3 };

static bool claim_turn(void) {
    const char *marker = getenv("FARM_MISCHIEF_ONCE");
    if (!marker) {
        return true;
    }
    int descriptor = open(marker, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void send_hex(const char *hex) {
    Buffer bytes = {0};
    for (; hex[0] && hex[1]; hex += 2) {
        buffer_append_char(&bytes, (char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16));
    }
    file_write_all(PROTOCOL_DESCRIPTOR, buffer_text(&bytes));
    buffer_free(&bytes);
}

static void end_with(Str ending) {
    if (str_is(ending, "exit")) {
        _exit(EXIT_STATUS);
    }
    if (str_is(ending, "crash")) {
        prctl(PR_SET_DUMPABLE, 0);
        abort();
    }
    if (str_is(ending, "close")) {
        close(PROTOCOL_DESCRIPTOR);
    }
    while (!str_is(ending, "continue")) {
        pause();
    }
}

void mischief_at_record(uint64_t index) {
    const char *order = getenv("FARM_MISCHIEF");
    char *rest;
    if (!order || strtoull(order, &rest, 10) != index || !claim_turn()) {
        return;
    }
    rest += strspn(rest, " ");
    Str ending = {rest, strcspn(rest, " ")};
    rest += ending.length;
    send_hex(rest + strspn(rest, " "));
    end_with(ending);
}

#endif
