#include "common/file.h"

#include "common/human.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { READ_BYTES = 16 << 10, PIECE_BYTES = 64 << 10 };

static bool cannot_read(const char *name, Error *error) {
    int cause = errno;
    error_from_errno(error, "cannot read %s", name);
    errno = cause;
    return false;
}

bool file_read_descriptor(int descriptor, const char *name, size_t limit, Buffer *out,
                          Error *error) {
    for (size_t total = 0; total <= limit;) {
        ssize_t got = read(descriptor, buffer_reserve(out, READ_BYTES), READ_BYTES);
        if (got == 0) {
            return true;
        }
        if (got > 0) {
            out->length += (size_t)got;
            total += (size_t)got;
        } else if (errno != EINTR) {
            return cannot_read(name, error);
        }
    }
    error_set(error, "%s is larger than the limit of %s bytes", name, human_count(limit).text);
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, Buffer *out, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return cannot_read(path, error);
    }
    bool ok = file_read_descriptor(descriptor, path, limit, out, error);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return ok;
}

bool file_read_pieces(const char *path, bool (*take)(void *context, Str piece, Error *error),
                      void *context, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 || cannot_read(path, error);
    char piece[PIECE_BYTES];
    for (ssize_t got; ok && (got = read(descriptor, piece, sizeof piece)) != 0;) {
        ok = got > 0 ? take(context, (Str){piece, (size_t)got}, error)
                     : errno == EINTR || cannot_read(path, error);
    }
    if (descriptor >= 0) {
        int cause = errno;
        close(descriptor);
        errno = cause;
    }
    return ok;
}

bool file_write_all(int descriptor, Str bytes) {
    while (bytes.length > 0) {
        ssize_t written = write(descriptor, bytes.data, bytes.length);
        if (written >= 0) {
            bytes = (Str){bytes.data + written, bytes.length - (size_t)written};
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}
