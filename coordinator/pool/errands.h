// Slow work, such as flushing files, done on other threads while the event loop goes on.
//
// libuv's own thread pool aborts the process when the system refuses it a thread. Here the threads
// that exist do the work, or else the loop's thread does.
#pragma once

#include "common/error.h"

#include <uv.h>

typedef struct {
    bool (*work)(void *argument, Error *error);
    void (*after)(void *argument, bool succeeded);
    void *argument;
} Errand;

typedef struct Errands Errands;

// `settled` is called on the loop's thread after each errand's `after`, with the error if its work
// failed, and otherwise NULL.
Errands *errands_create(uv_loop_t *loop, void (*settled)(void *owner, const Error *failure),
                        void *owner);
void errands_add(Errands *errands, Errand errand);

// How many have not yet settled.
size_t errands_pending(const Errands *errands);

// Those that have not begun will settle without their work being done.
void errands_cancel(Errands *errands);

// None may be pending. The memory is freed on the loop's next turn.
void errands_close(Errands *errands);
