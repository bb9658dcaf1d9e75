// One worker process as the coordinator sees it: started, sent jobs, heard, and ended.
#pragma once

#include "proto/frame.h"

#include <uv.h>

// The word after `farm` that makes a process a worker.
#define CHILD_COMMAND "worker"

typedef enum {
    CHILD_ABSENT,
    CHILD_RUNNING,
    CHILD_LEAVING, // no more of its frames will be passed on
} ChildState;

typedef struct {
    void *owner;
    void (*heard)(void *owner, Frame *frame);
    // The process has been reaped, and the child is absent again. `cause` completes "a worker ...".
    void (*gone)(void *owner, const char *cause);
} ChildListener;

// A zeroed Child is absent. It must not move or be freed in any other state.
typedef struct {
    ChildState state;
    uint64_t silent_ticks; // the owner counts; every frame resets
    ChildListener listener;
    uv_process_t process;
    uv_pipe_t socket;
    int open_handles;
    FrameDecoder decoder;
    Error cause;
    bool ended_by_itself;
} Child;

// `gone` follows even if this fails.
bool child_start(Child *child, uv_loop_t *loop, ChildListener listener, Error *error);

// A failure to send shows as the child's going.
void child_send_job(Child *child, const char *name, Str request);

// Hangs up, which tells an idle worker to exit.
void child_dismiss(Child *child);

// Of several causes, the first is reported. Does nothing to an absent child.
void child_kill(Child *child, const char *format, ...) __attribute__((format(printf, 2, 3)));
