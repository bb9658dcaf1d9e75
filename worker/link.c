#include "worker/link.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { PULSE_MILLISECONDS = 200 };

bool link_open(Link *link, int descriptor) {
    *link = (Link){.descriptor = descriptor};
    // With room for a few frames, the worker need not wait while the coordinator serves others.
    int room = 4 * FRAME_MAX_DATA_BYTES;
    return setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &room, sizeof room) == 0;
}

FrameStatus link_receive(Link *link, Frame *frame, Error *error) {
    FrameStatus status;
    while ((status = frame_decoder_next(&link->decoder, frame, error)) == FRAME_INCOMPLETE) {
        size_t size;
        char *space = frame_decoder_space(&link->decoder, &size);
        ssize_t count = read(link->descriptor, space, size);
        if (count > 0) {
            frame_decoder_received(&link->decoder, (size_t)count);
        } else if (count == 0 || errno != EINTR) {
            break;
        }
    }
    return status;
}

static void skip_sent(struct iovec *piece, size_t *sent) {
    size_t count = *sent < piece->iov_len ? *sent : piece->iov_len;
    piece->iov_base = (char *)piece->iov_base + count;
    piece->iov_len -= count;
    *sent -= count;
}

// Sends the frame begun in `outgoing`, and `tail` as its end without copying it there.
static void send_frame(Link *link, Str tail) {
    frame_end(&link->outgoing, tail.length);
    struct iovec pieces[] = {{link->outgoing.data, link->outgoing.length},
                             {(void *)tail.data, tail.length}};
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = 2};
    while (pieces[0].iov_len + pieces[1].iov_len > 0) {
        ssize_t count = sendmsg(link->descriptor, &message, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            _exit(EXIT_FAILURE);
        }
        size_t sent = count < 0 ? 0 : (size_t)count;
        skip_sent(&pieces[0], &sent);
        skip_sent(&pieces[1], &sent);
    }
}

void link_send_data(Link *link, uint32_t channel, Str bytes) {
    while (bytes.length > 0) {
        size_t length = bytes.length < FRAME_MAX_DATA_BYTES ? bytes.length : FRAME_MAX_DATA_BYTES;
        frame_begin(&link->outgoing, FRAME_DATA);
        message_put_number(&link->outgoing, channel);
        message_put_bytes_header(&link->outgoing, length);
        send_frame(link, (Str){bytes.data, length});
        bytes = (Str){bytes.data + length, bytes.length - length};
    }
}

void link_send_done(Link *link, Str fields) {
    frame_begin(&link->outgoing, FRAME_DONE);
    send_frame(link, fields);
}

void link_send_failed(Link *link, const Error *reason) {
    frame_begin(&link->outgoing, FRAME_FAILED);
    message_put_bytes(&link->outgoing, str_from(reason->message));
    send_frame(link, STR(""));
}

// The coarse clock costs a few nanoseconds, so it can be read for every record.
static uint64_t clock_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void link_pulse(Link *link, uint64_t units) {
    uint64_t now = clock_milliseconds();
    if (now - link->pulsed_milliseconds < PULSE_MILLISECONDS) {
        return;
    }
    link->pulsed_milliseconds = now;
    frame_begin(&link->outgoing, FRAME_PULSE);
    message_put_number(&link->outgoing, units);
    send_frame(link, STR(""));
}

void link_free(Link *link) {
    frame_decoder_free(&link->decoder);
    buffer_free(&link->outgoing);
}
