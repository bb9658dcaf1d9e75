#include "proto/frame.h"

enum { LENGTH_BYTES = 4, READ_BYTES = FRAME_MAX_DATA_BYTES + 1024 };

void frame_begin(Buffer *out, FrameType type) {
    buffer_clear(out);
    buffer_append_repeated(out, 0, LENGTH_BYTES);
    message_put_number(out, type);
}

void frame_end(Buffer *out, size_t trailing) {
    size_t length = out->length - LENGTH_BYTES + trailing;
    for (size_t i = 0; i < LENGTH_BYTES; i++) {
        out->data[i] = (char)(length >> (8 * i));
    }
}

static size_t waiting_bytes(const FrameDecoder *decoder) {
    return decoder->input.length - decoder->consumed;
}

char *frame_decoder_space(FrameDecoder *decoder, size_t *size) {
    Buffer *input = &decoder->input;
    if (decoder->consumed > 0) {
        memmove(input->data, input->data + decoder->consumed, waiting_bytes(decoder));
        input->length -= decoder->consumed;
        decoder->consumed = 0;
    }
    *size = READ_BYTES;
    return buffer_reserve(input, READ_BYTES);
}

void frame_decoder_received(FrameDecoder *decoder, size_t size) {
    decoder->input.length += size;
}

FrameStatus frame_decoder_next(FrameDecoder *decoder, Frame *frame, Error *error) {
    if (waiting_bytes(decoder) < LENGTH_BYTES) {
        return FRAME_INCOMPLETE;
    }
    const char *start = decoder->input.data + decoder->consumed;
    size_t length = 0;
    for (size_t i = 0; i < LENGTH_BYTES; i++) {
        length |= (size_t)(unsigned char)start[i] << (8 * i);
    }
    if (length > FRAME_MAX_BYTES) {
        error_set(error, "a frame of %zu bytes, over the limit of %d", length, FRAME_MAX_BYTES);
        return FRAME_INVALID;
    }
    if (waiting_bytes(decoder) < LENGTH_BYTES + length) {
        return FRAME_INCOMPLETE;
    }
    decoder->consumed += LENGTH_BYTES + length;
    frame->fields = (MessageReader){.rest = {start + LENGTH_BYTES, length}};
    uint64_t type = message_take_at_most(&frame->fields, FRAME_FAILED);
    if (type < FRAME_JOB) {
        error_set(error, "a frame of no known type");
        return FRAME_INVALID;
    }
    frame->type = (FrameType)type;
    return FRAME_READY;
}

bool frame_decoder_is_midway(const FrameDecoder *decoder) {
    return waiting_bytes(decoder) > 0;
}

void frame_decoder_free(FrameDecoder *decoder) {
    buffer_free(&decoder->input);
    decoder->consumed = 0;
}
