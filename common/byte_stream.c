#include "common/byte_stream.h"

#include "common/file.h"
#include "common/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum {
    PIECE_BYTES = 128 << 10,
    LONGEST_SIGNATURE = 6,
    GZIP_WINDOW_BITS = MAX_WBITS + 16, // zlib's way to ask for the gzip wrapper
};

typedef enum { PACKING_NONE, PACKING_ZSTD, PACKING_GZIP, PACKING_UNREADABLE } Packing;

static const struct {
    Str signature;
    Packing packing;
    const char *advice;
} formats[] = {
    {STR_INIT("\x28\xb5\x2f\xfd"), PACKING_ZSTD, NULL},
    {STR_INIT("\x50\x2a\x4d\x18"), PACKING_ZSTD, NULL}, // a skippable frame, as pzstd starts with
    {STR_INIT("\x1f\x8b"), PACKING_GZIP, NULL},
    {STR_INIT("\xfd\x37zXZ"), PACKING_UNREADABLE, "compressed with xz; unpack it first"},
    {STR_INIT("BZh"), PACKING_UNREADABLE, "compressed with bzip2; unpack it first"},
    {STR_INIT("PK\x03\x04"), PACKING_UNREADABLE, "a zip archive; unpack it first"},
    {STR_INIT("PAR1"), PACKING_UNREADABLE, "a Parquet file; convert it to JSON Lines"},
};

struct ByteStream {
    int descriptor; // -1 when no file is open
    Packing packing;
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

static bool detect_packing(ByteStream *stream, Error *error) {
    stream->packing = PACKING_NONE;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (str_starts_with((Str){stream->input, stream->filled}, formats[i].signature)) {
            stream->packing = formats[i].packing;
            return !formats[i].advice || error_set(error, "%s", formats[i].advice);
        }
    }
    return true;
}

bool byte_stream_open(ByteStream *stream, const char *path, Error *error) {
    close_file(stream);
    stream->taken = stream->filled = 0;
    stream->file_ended = stream->inside_frame = false;
    ZSTD_DCtx_reset(stream->zstd, ZSTD_reset_session_only);
    stream->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->descriptor < 0) {
        return error_from_errno(error, "cannot be opened");
    }
    return fill(stream, LONGEST_SIGNATURE, error) && detect_packing(stream, error);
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

static bool unpack_gzip(ByteStream *stream, Buffer *out, Error *error) {
    z_stream *gzip = &stream->gzip;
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

bool byte_stream_is_zstd(const ByteStream *stream) {
    return stream->packing == PACKING_ZSTD;
}
