#include "common/byte_stream.h"

#include "common/file.h"
#include "common/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#define ZSTD_STATIC_LINKING_ONLY // for ZSTD_getFrameHeader, which the shared library has too
#include <zstd.h>

enum {
    PIECE_BYTES = 128 << 10,
    GZIP_WINDOW_BITS = MAX_WBITS + 16, // zlib's way to ask for the gzip wrapper
};

typedef enum { PACKING_NONE, PACKING_ZSTD, PACKING_GZIP } Packing;

struct ByteStream {
    int descriptor; // -1 when no file is open
    Packing packing;
    bool is_plain_zstd;
    bool file_ended;
    bool inside_frame;
    ZSTD_DCtx *zstd;
    z_stream gzip;
    size_t taken; // of the `filled` bytes of `input`
    size_t filled;
    char input[PIECE_BYTES];
};

ByteStream *byte_stream_create(void) {
    ByteStream *stream = memory_allocate(1, sizeof *stream);
    stream->descriptor = -1;
    stream->zstd = ZSTD_createDCtx();
    if (!stream->zstd || inflateInit2(&stream->gzip, GZIP_WINDOW_BITS) != Z_OK) {
        abort(); // out of memory
    }
    ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
    return stream;
}

static void close_file(ByteStream *stream) {
    if (stream->descriptor >= 0) {
        close(stream->descriptor);
    }
    stream->descriptor = -1;
}

void byte_stream_destroy(ByteStream *stream) {
    close_file(stream);
    ZSTD_freeDCtx(stream->zstd);
    inflateEnd(&stream->gzip);
    free(stream);
}

// Reads until `wanted` bytes are waiting, or the file ends.
static bool fill(ByteStream *stream, size_t wanted, Error *error) {
    if (stream->taken == stream->filled) {
        stream->taken = stream->filled = 0;
    }
    while (!stream->file_ended && stream->filled - stream->taken < wanted) {
        char *space = stream->input + stream->filled;
        ssize_t count = file_read_some(stream->descriptor, space, PIECE_BYTES - stream->filled);
        if (count < 0) {
            return error_from_errno(error, "cannot be read");
        }
        stream->filled += (size_t)count;
        stream->file_ended = count == 0;
    }
    return true;
}

// Each library knows its own header.
static void detect_packing(ByteStream *stream) {
    ZSTD_frameHeader frame;
    bool is_zstd = ZSTD_getFrameHeader(&frame, stream->input, stream->filled) == 0;
    stream->is_plain_zstd = is_zstd && frame.frameType == ZSTD_frame &&
                            frame.windowSize <= 1U << ZSTD_WINDOWLOG_LIMIT_DEFAULT;
    Bytef unused;
    inflateReset(&stream->gzip);
    stream->gzip.next_in = (Bytef *)stream->input;
    stream->gzip.avail_in = (uInt)stream->filled;
    stream->gzip.next_out = &unused;
    stream->gzip.avail_out = 0;
    bool is_gzip = !is_zstd && stream->filled > 1 && inflate(&stream->gzip, Z_BLOCK) == Z_OK;
    stream->packing = is_zstd ? PACKING_ZSTD : is_gzip ? PACKING_GZIP : PACKING_NONE;
}

bool byte_stream_open(ByteStream *stream, const char *path, Error *error) {
    close_file(stream);
    stream->taken = stream->filled = 0;
    stream->file_ended = stream->inside_frame = false;
    ZSTD_DCtx_reset(stream->zstd, ZSTD_reset_session_only);
    // A named pipe is waited for while reading, where a signal can end the wait.
    stream->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (stream->descriptor < 0) {
        return error_from_errno(error, "cannot be opened");
    }
    if (!fill(stream, ZSTD_FRAMEHEADERSIZE_MAX, error)) {
        return false;
    }
    detect_packing(stream);
    return true;
}

static bool unpack_zstd(ByteStream *stream, Buffer *out, Error *error) {
    ZSTD_inBuffer from = {stream->input, stream->filled, stream->taken};
    ZSTD_outBuffer to = {buffer_reserve(out, PIECE_BYTES), PIECE_BYTES, 0};
    size_t result = ZSTD_decompressStream(stream->zstd, &to, &from);
    if (ZSTD_isError(result)) {
        return error_set(error, "damaged zstd data: %s", ZSTD_getErrorName(result));
    }
    stream->taken = from.pos;
    stream->inside_frame = result != 0;
    out->length += to.pos;
    return true;
}

// gzread and libarchive would drop, without a word, whatever follows the last member. Only the
// zeros with which tapes and block devices pad a file may be.
static bool unpack_gzip(ByteStream *stream, Buffer *out, Error *error) {
    z_stream *gzip = &stream->gzip;
    if (!stream->inside_frame && stream->input[stream->taken] == '\0') {
        stream->taken++;
        return true;
    }
    if (!stream->inside_frame) {
        inflateReset(gzip);
    }
    gzip->next_in = (Bytef *)stream->input + stream->taken;
    gzip->avail_in = (uInt)(stream->filled - stream->taken);
    gzip->next_out = (Bytef *)buffer_reserve(out, PIECE_BYTES);
    gzip->avail_out = PIECE_BYTES;
    int result = inflate(gzip, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
        return error_set(error, "damaged gzip data: %s", gzip->msg ? gzip->msg : zError(result));
    }
    stream->taken = stream->filled - gzip->avail_in;
    stream->inside_frame = result != Z_STREAM_END;
    out->length += PIECE_BYTES - gzip->avail_out;
    return true;
}

static bool unpack(ByteStream *stream, Buffer *out, Error *error) {
    if (stream->packing == PACKING_ZSTD) {
        return unpack_zstd(stream, out, error);
    }
    if (stream->packing == PACKING_GZIP) {
        return unpack_gzip(stream, out, error);
    }
    buffer_append(out, (Str){stream->input + stream->taken, stream->filled - stream->taken});
    stream->taken = stream->filled;
    return true;
}

bool byte_stream_read(ByteStream *stream, Buffer *out, Error *error) {
    size_t length_before = out->length;
    while (out->length == length_before) {
        if (!fill(stream, 1, error)) {
            return false;
        }
        bool input_ended = stream->taken == stream->filled;
        if (input_ended && !stream->inside_frame) {
            return true;
        }
        // The decompressor may still hold output when the input has ended.
        if (!unpack(stream, out, error)) {
            return false;
        }
        if (input_ended && stream->inside_frame && out->length == length_before) {
            return error_set(error, "the compressed data is cut short");
        }
    }
    return true;
}

bool byte_stream_is_plain_zstd(const ByteStream *stream) {
    return stream->is_plain_zstd;
}
