// The signals that ask farm to stop, caught so that it can tidy up first.
#pragma once

#include <signal.h>

enum { INTERRUPT_KINDS = 3 };

typedef struct {
    struct sigaction earlier[INTERRUPT_KINDS];
} InterruptActions;

// From now on SIGINT, SIGTERM and, unless under nohup, SIGHUP are only noted.
InterruptActions interrupt_catch(void);
void interrupt_restore(const InterruptActions *actions);

// The first signal that was noted, or 0. After one, nothing in common/file.h waits on a pipe.
int interrupt_signal(void);
