// Frames between coordinator and worker: a four-byte length, then a message that starts with its
// type. docs/protocol.md describes the conversation.
#pragma once

#include "common/error.h"
#include "proto/message.h"

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_DESCRIPTOR = 3, // where a worker finds its socket, out of the way of stray prints
    FRAME_MAX_BYTES = 16 << 20,
    FRAME_MAX_DATA_BYTES = 256 << 10, // longer data is sent in pieces
};

typedef enum {
    FRAME_JOB = 1, // to a worker: protocol version, job name, then the request's fields
    FRAME_DATA,    // channel, bytes
    FRAME_PULSE,   // units of work done so far in this job
    FRAME_DONE,    // the result's fields
    FRAME_FAILED,  // the reason
} FrameType;

typedef struct {
    FrameType type;
    MessageReader fields;
} Frame;

// Empties `out` and starts a frame in it. Put the fields, then call frame_end.
void frame_begin(Buffer *out, FrameType type);

// `trailing` more bytes, which the sender keeps elsewhere, belong to the frame.
void frame_end(Buffer *out, size_t trailing);

// Cuts a byte stream into frames. A zeroed FrameDecoder is ready.
typedef struct {
    Buffer input;
    size_t consumed;
} FrameDecoder;

typedef enum { FRAME_READY, FRAME_INCOMPLETE, FRAME_INVALID } FrameStatus;

// Where to read to, and how much. Report what arrived with frame_decoder_received. This ends the
// life of the frames returned so far.
char *frame_decoder_space(FrameDecoder *decoder, size_t *size);
void frame_decoder_received(FrameDecoder *decoder, size_t size);
FrameStatus frame_decoder_next(FrameDecoder *decoder, Frame *frame, Error *error);
bool frame_decoder_is_midway(const FrameDecoder *decoder);
void frame_decoder_free(FrameDecoder *decoder);
