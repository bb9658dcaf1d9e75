#include "coordinator/pool/child.h"

#include "common/file.h"
#include "common/memory.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct {
    uv_write_t request;
    Buffer frame;
} Sending;

static bool has_cause(const Child *child) {
    return child->cause.message[0] != '\0';
}

// Exit and the end of the stream come in either order. A child is gone after both.
static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    if (--child->open_handles > 0) {
        return;
    }
    Error cause = child->cause;
    if (frame_decoder_is_midway(&child->decoder) && child->ended_by_itself) {
        error_set(&cause, "%s in the middle of a frame", cause.message);
    }
    ChildListener listener = child->listener;
    frame_decoder_free(&child->decoder);
    *child = (Child){0};
    listener.gone(listener.owner, cause.message);
}

static void on_exited(uv_process_t *process, int64_t status, int signal_number) {
    Child *child = process->data;
    child->ended_by_itself = !has_cause(child);
    if (child->ended_by_itself && signal_number != 0) {
        error_set(&child->cause, "died of signal %d (%s)", signal_number, strsignal(signal_number));
    } else if (child->ended_by_itself) {
        error_set(&child->cause, "exited with status %d", (int)status);
    }
    uv_close((uv_handle_t *)process, on_closed);
}

void child_dismiss(Child *child) {
    if (child->state == CHILD_RUNNING) {
        child->state = CHILD_LEAVING;
        child->silent_ticks = 0;
        uv_close((uv_handle_t *)&child->socket, on_closed);
    }
}

void child_kill(Child *child, const char *format, ...) {
    if (child->state == CHILD_ABSENT) {
        return;
    }
    // What a worker said before it died explains more than its death does.
    if (!has_cause(child) || (child->ended_by_itself && child->state == CHILD_RUNNING)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(child->cause.message, sizeof child->cause.message, format, arguments);
        va_end(arguments);
        child->ended_by_itself = false;
    }
    if (!uv_is_closing((uv_handle_t *)&child->process)) {
        uv_process_kill(&child->process, SIGKILL);
    }
    child_dismiss(child);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    Child *child = handle->data;
    space->base = frame_decoder_space(&child->decoder, &space->len);
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *space) {
    (void)space;
    Child *child = socket->data;
    if (count < 0) {
        child_dismiss(child);
        return;
    }
    frame_decoder_received(&child->decoder, (size_t)count);
    while (child->state == CHILD_RUNNING) {
        Frame frame;
        Error error;
        FrameStatus status = frame_decoder_next(&child->decoder, &frame, &error);
        if (status == FRAME_INCOMPLETE) {
            return;
        }
        if (status == FRAME_INVALID) {
            child_kill(child, "sent %s", error.message);
            return;
        }
        child->silent_ticks = 0;
        child->listener.heard(child->listener.owner, &frame);
    }
}

#define RUNNING_PROGRAM "/proc/self/exe"

// The link's target comes first, because valgrind cannot start the link itself. Once an upgrade has
// replaced the file, only the link still leads to this very program. A bare chroot has no /proc.
static Path own_program(void) {
    Path target = {0};
    if (readlink(RUNNING_PROGRAM, target.text, PATH_MAX) < 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how getauxval returns a string
        return path_format("%s", (const char *)getauxval(AT_EXECFN));
    }
    return access(target.text, X_OK) == 0 ? target : path_format(RUNNING_PROGRAM);
}

static int spawn(Child *child, uv_loop_t *loop) {
    uv_stdio_container_t descriptors[PROTOCOL_DESCRIPTOR + 1] = {
        [STDIN_FILENO] = {.flags = UV_IGNORE},
        [STDOUT_FILENO] = {.flags = UV_IGNORE},
        [STDERR_FILENO] = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [PROTOCOL_DESCRIPTOR] = {.flags = UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE,
                                 .data.stream = (uv_stream_t *)&child->socket},
    };
    Path program = own_program();
    uv_process_options_t options = {
        .file = program.text,
        .args = (char *[]){"farm", CHILD_COMMAND, NULL},
        .stdio = descriptors,
        .stdio_count = COUNT_OF(descriptors),
        .exit_cb = on_exited,
    };
    return uv_spawn(loop, &child->process, &options);
}

static const char *spawn_failure(int code) {
    return code == UV_EAGAIN ? "too many processes (see ulimit -u)" : uv_strerror(code);
}

bool child_start(Child *child, uv_loop_t *loop, ChildListener listener, Error *error) {
    *child = (Child){.state = CHILD_RUNNING, .listener = listener, .open_handles = 2};
    uv_pipe_init(loop, &child->socket, 0);
    int code = spawn(child, loop);
    child->socket.data = child->process.data = child;
    if (code < 0) {
        uv_close((uv_handle_t *)&child->process, on_closed);
    } else {
        code = uv_read_start((uv_stream_t *)&child->socket, on_allocate, on_read);
    }
    if (code < 0) {
        child_kill(child, "could not start");
        return error_set(error, "%s", spawn_failure(code));
    }
    return true;
}

static void on_sent(uv_write_t *request, int status) {
    (void)status;
    Sending *sending = request->data;
    buffer_free(&sending->frame);
    free(sending);
}

void child_send_job(Child *child, const char *name, Str request) {
    Sending *sending = memory_allocate(1, sizeof *sending);
    sending->request.data = sending;
    frame_begin(&sending->frame, FRAME_JOB);
    message_put_number(&sending->frame, PROTOCOL_VERSION);
    message_put_bytes(&sending->frame, str_from(name));
    buffer_append(&sending->frame, request);
    frame_end(&sending->frame, 0);
    child->silent_ticks = 0;
    uv_buf_t bytes = {.base = sending->frame.data, .len = sending->frame.length};
    int code = uv_write(&sending->request, (uv_stream_t *)&child->socket, &bytes, 1, on_sent);
    if (code < 0) {
        on_sent(&sending->request, code);
        child_kill(child, "could not be reached (%s)", uv_strerror(code));
    }
}
