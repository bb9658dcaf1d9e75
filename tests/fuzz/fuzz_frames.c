// Decodes any bytes as a stream of frames, whole and in small pieces, which must give the same
// frames. Whatever decodes as a shard's request or result must also encode and decode again.
#include "common/digest.h"
#include "proto/frame.h"
#include "proto/shard.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void read_job(MessageReader fields, Buffer *again) {
    message_take_number(&fields);
    message_take_bytes(&fields);
    ShardRequest request;
    if (shard_request_decode(&fields, &request)) {
        shard_request_encode(&request, again);
        require(shard_request_decode(&(MessageReader){.rest = buffer_text(again)}, &request));
    }
}

static void read_result(MessageReader fields, Buffer *again) {
    ShardResult result;
    ShardResult copy;
    if (shard_result_decode(&fields, &result)) {
        shard_result_encode(&result, again);
        require(shard_result_decode(&(MessageReader){.rest = buffer_text(again)}, &copy));
        require(memcmp(&result, &copy, sizeof result) == 0);
    }
}

static void read_data(MessageReader fields, Buffer *copy) {
    Str whole = fields.rest;
    message_take_number(&fields);
    buffer_append(copy, message_take_bytes(&fields));
    require(copy->length + fields.rest.length <= whole.length);
}

static uint64_t read_frame(const Frame *frame) {
    Buffer scratch = {0};
    if (frame->type == FRAME_JOB) {
        read_job(frame->fields, &scratch);
    } else if (frame->type == FRAME_DONE) {
        read_result(frame->fields, &scratch);
    } else {
        read_data(frame->fields, &scratch);
    }
    buffer_free(&scratch);
    return digest_line(frame->fields.rest) + frame->type;
}

// Returns a fingerprint of the frames, and of how the stream ends.
static uint64_t read_stream(Str stream, size_t piece) {
    FrameDecoder decoder = {0};
    FrameStatus status = FRAME_INCOMPLETE;
    uint64_t fingerprint = 0;
    while (stream.length > 0 && status == FRAME_INCOMPLETE) {
        size_t size;
        char *space = frame_decoder_space(&decoder, &size);
        size = size < piece ? size : piece;
        size = size < stream.length ? size : stream.length;
        memcpy(space, stream.data, size);
        frame_decoder_received(&decoder, size);
        stream = (Str){stream.data + size, stream.length - size};
        Frame frame;
        Error error;
        while ((status = frame_decoder_next(&decoder, &frame, &error)) == FRAME_READY) {
            fingerprint = fingerprint * 31 + read_frame(&frame);
        }
    }
    frame_decoder_free(&decoder);
    return fingerprint + status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str stream = {(const char *)data, size};
    require(read_stream(stream, size) == read_stream(stream, 1 + size % 13));
    return 0;
}
