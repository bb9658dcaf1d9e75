#include "coordinator/export/file_sink.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_BYTES = 256 << 10 };

static const char *const OTHER_FORMATS[] = {".gz", ".xz", ".bz2", ".zip", ".parquet", ".csv"};

static bool choose_compression(FileSink *sink, Error *error) {
    Str name = str_from(sink->path);
    for (size_t i = 0; i < COUNT_OF(OTHER_FORMATS); i++) {
        if (text_ends_with(name, str_from(OTHER_FORMATS[i]))) {
            return error_set(error,
                             "farm does not write %s files; end the name in .zst to compress it",
                             OTHER_FORMATS[i]);
        }
    }
    if (text_ends_with(name, STR(".zst")) || text_ends_with(name, STR(".zstd"))) {
        sink->zstd = ZSTD_createCCtx();
        if (!sink->zstd) {
            abort(); // out of memory
        }
        ZSTD_CCtx_setParameter(sink->zstd, ZSTD_c_checksumFlag, 1);
    }
    return true;
}

static bool names_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static bool open_direct(FileSink *sink, Error *error) {
    sink->direct_descriptor = names_standard_output(sink->path)
                                  ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(sink->path, O_WRONLY | O_CLOEXEC);
    sink->is_direct = sink->direct_descriptor >= 0;
    return sink->is_direct || error_from_errno(error, "cannot write to %s", sink->path);
}

bool file_sink_open(FileSink *sink, const char *path, Error *error) {
    *sink = (FileSink){.path = path};
    if (!choose_compression(sink, error)) {
        return false;
    }
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    if (names_standard_output(path) || S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)) {
        return open_direct(sink, error);
    }
    if (S_ISDIR(status.st_mode) || text_ends_with(str_from(path), STR("/"))) {
        return error_set(error, "%s is a folder, but this output is one file", path);
    }
    if (!file_check_link(path, error)) {
        return false;
    }
    if (exists) {
        return error_set(error, "%s already exists; remove it, or choose another name", path);
    }
    Path copy = path_format("%s", path);
    return durable_make_directory(dirname(copy.text), error) &&
           durable_open(&sink->file, path, error);
}

static bool flush(FileSink *sink, Error *error) {
    Str bytes = buffer_text(&sink->waiting);
    buffer_clear(&sink->waiting);
    if (!sink->is_direct) {
        return durable_append(&sink->file, bytes, error);
    }
    bool written = file_write_all(sink->direct_descriptor, bytes);
    sink->reader_left = !written && errno == EPIPE;
    return written ||
           error_from_errno(error, "cannot write to %s",
                            names_standard_output(sink->path) ? "standard output" : sink->path);
}

static bool compress(FileSink *sink, Str bytes, ZSTD_EndDirective directive, Error *error) {
    ZSTD_inBuffer from = {bytes.data, bytes.length, 0};
    size_t held = 0;
    do {
        ZSTD_outBuffer to = {buffer_reserve(&sink->waiting, WRITE_BYTES), WRITE_BYTES, 0};
        held = ZSTD_compressStream2(sink->zstd, &to, &from, directive);
        if (ZSTD_isError(held)) {
            return error_set(error, "cannot compress %s: %s", sink->path, ZSTD_getErrorName(held));
        }
        sink->waiting.length += to.pos;
    } while (from.pos < from.size || (directive == ZSTD_e_end && held > 0));
    return true;
}

bool file_sink_write(FileSink *sink, Str bytes, Error *error) {
    if (!sink->zstd) {
        buffer_append(&sink->waiting, bytes);
    } else if (!compress(sink, bytes, ZSTD_e_continue, error)) {
        return false;
    }
    return sink->waiting.length < WRITE_BYTES || flush(sink, error);
}

bool file_sink_commit(FileSink *sink, Error *error) {
    return (!sink->zstd || compress(sink, STR(""), ZSTD_e_end, error)) && flush(sink, error) &&
           (sink->is_direct || durable_commit_new(&sink->file, sink->path, error));
}

void file_sink_close(FileSink *sink) {
    if (sink->is_direct) {
        close(sink->direct_descriptor);
    }
    durable_discard(&sink->file);
    ZSTD_freeCCtx(sink->zstd);
    buffer_free(&sink->waiting);
    *sink = (FileSink){0};
}
