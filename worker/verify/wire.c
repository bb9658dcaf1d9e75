#include "worker/verify/wire.h"

#include "common/memory.h"
#include "sandbox/scratch.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { LENGTH_BYTES = sizeof(uint64_t), READ_BYTES = 256 << 10, KEPT_OUTPUT_BYTES = 64 << 10 };
enum { TICK_MILLISECONDS = 100 };

static void append_length(Buffer *message, uint64_t length) {
    buffer_append(message, (Str){(const char *)&length, LENGTH_BYTES});
}

static uint64_t length_at(const char *bytes) {
    uint64_t length;
    memcpy(&length, bytes, LENGTH_BYTES);
    return length;
}

void wire_begin(Buffer *message) {
    buffer_clear(message);
    append_length(message, 0);
}

void wire_put(Buffer *message, Str field) {
    append_length(message, field.length);
    buffer_append(message, field);
    uint64_t total = message->length - LENGTH_BYTES;
    memcpy(message->data, &total, LENGTH_BYTES);
}

bool wire_take(Str *fields, Str *field) {
    if (fields->length < LENGTH_BYTES || length_at(fields->data) > fields->length - LENGTH_BYTES) {
        return false;
    }
    *field = (Str){fields->data + LENGTH_BYTES, length_at(fields->data)};
    *fields = str_between(field->data + field->length, fields->data + fields->length);
    return true;
}

// False at the end of the stream.
static bool read_some(int descriptor, Buffer *into) {
    ssize_t count = read(descriptor, buffer_reserve(into, READ_BYTES), READ_BYTES);
    into->length += count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && errno == EINTR);
}

static void send_some(int socket, Str *unsent) {
    ssize_t count = send(socket, unsent->data, unsent->length, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) {
        *unsent = (Str){unsent->data + count, unsent->length - (size_t)count};
    }
}

// Waits a tick at most. False if the program has hung up.
static bool transfer(Wire *wire, Str *unsent) {
    struct pollfd watched[] = {
        {.fd = wire->process.output, .events = POLLIN},
        {.fd = wire->socket, .events = (short)(POLLIN | (unsent->length > 0 ? POLLOUT : 0))}};
    if (poll(watched, COUNT_OF(watched), TICK_MILLISECONDS) <= 0) {
        return true;
    }
    if (watched[0].revents) {
        (void)read_some(wire->process.output, &wire->output);
        if (wire->output.length > KEPT_OUTPUT_BYTES) {
            wire->output.length = KEPT_OUTPUT_BYTES;
        }
    }
    if (watched[1].revents & POLLOUT) {
        send_some(wire->socket, unsent);
    }
    return !(watched[1].revents & ~POLLOUT) || read_some(wire->socket, &wire->answer);
}

static int64_t clock_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000) / TICK_MILLISECONDS;
}

// Only the ticks that this process sees are counted, so Ctrl-Z makes nothing time out.
WireStatus wire_exchange(Wire *wire, Str message, double seconds, Str *fields) {
    buffer_clear(&wire->answer);
    buffer_clear(&wire->output);
    int64_t last_tick = clock_ticks();
    int64_t ticks_left = (int64_t)(seconds * 1000 / TICK_MILLISECONDS);
    while (transfer(wire, &message)) {
        Str received = buffer_text(&wire->answer);
        if (wire_take(&received, fields)) {
            return received.length == 0 && message.length == 0 ? WIRE_ANSWERED : WIRE_GARBLED;
        }
        if (received.length > WIRE_MAX_MESSAGE_BYTES) {
            return WIRE_GARBLED;
        }
        if (clock_ticks() == last_tick) {
            continue;
        }
        last_tick = clock_ticks();
        if (ticks_left-- == 0) {
            return WIRE_TIMED_OUT;
        }
        if (scratch_exceeds(wire->scratch.text, WIRE_MAX_SCRATCH_BYTES)) {
            return WIRE_FILLED_DISK;
        }
    }
    return WIRE_HUNG_UP;
}
