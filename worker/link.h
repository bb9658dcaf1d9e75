// A worker's end of its socket: frames in and out, with blocking calls.
#pragma once

#include "proto/frame.h"

typedef struct Link {
    int descriptor;
    FrameDecoder decoder;
    Buffer outgoing;
    uint64_t pulsed_milliseconds;
} Link;

// Fails if the descriptor is no socket.
bool link_open(Link *link, int descriptor);

// Waits for a frame, which is valid until the next call. FRAME_INCOMPLETE means that the
// coordinator has closed the socket.
FrameStatus link_receive(Link *link, Frame *frame, Error *error);

// The senders end the process if the coordinator is gone: a worker has nothing to save.
void link_send_data(Link *link, uint32_t channel, Str bytes);
void link_send_done(Link *link, Str fields);
void link_send_failed(Link *link, const Error *reason);

// Sends nothing if the last pulse was only a moment ago.
void link_pulse(Link *link, uint64_t units);

void link_free(Link *link);
