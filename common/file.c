#include "common/file.h"

#include "common/human.h"
#include "common/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 16 << 10, PIECE_BYTES = 64 << 10, WAIT_MILLISECONDS = 100 };

bool file_check_link(const char *path, Error *error) {
    int cause = errno;
    Path link = path_without_last_slashes(path);
    Path target = {0};
    if (readlink(link.text, target.text, PATH_MAX) < 0 || access(link.text, F_OK) == 0 ||
        errno != ENOENT) {
        errno = cause;
        return true;
    }
    error_set(error, "%s is a link to %s, which does not exist", path_shown(link.text).text,
              path_shown(target.text).text);
    errno = ENOENT;
    return false;
}

bool file_cannot_read(const char *path, Error *error) {
    int cause = errno;
    if (cause != ENOENT || file_check_link(path, error)) {
        error_from_errno(error, "cannot read %s", path);
    }
    errno = cause;
    return false;
}

// In short spells, since a signal may come just before one, or go to another thread.
static bool await(int descriptor, short events) {
    for (;;) {
        bool is_stopping = interrupt_signal() != 0;
        struct pollfd wanted = {.fd = descriptor, .events = events};
        int ready = poll(&wanted, 1, is_stopping ? 0 : WAIT_MILLISECONDS);
        if (ready > 0 || descriptor < 0 || (ready < 0 && errno != EINTR)) {
            return true; // the call that follows names any fault
        }
        if (is_stopping) {
            errno = EINTR;
            return false;
        }
    }
}

static bool must_try_again(void) {
    return errno == EINTR || errno == EAGAIN;
}

ssize_t file_read_some(int descriptor, char *space, size_t size) {
    while (await(descriptor, POLLIN) && !interrupt_signal()) {
        ssize_t got = read(descriptor, space, size);
        if (got >= 0 || !must_try_again()) {
            return got;
        }
    }
    errno = EINTR;
    return -1;
}

bool file_read_descriptor(int descriptor, const char *name, size_t limit, Buffer *out,
                          Error *error) {
    for (size_t total = 0; total <= limit;) {
        ssize_t got = file_read_some(descriptor, buffer_reserve(out, READ_BYTES), READ_BYTES);
        if (got <= 0) {
            return got == 0 || file_cannot_read(name, error);
        }
        out->length += (size_t)got;
        total += (size_t)got;
    }
    error_set(error, "%s is larger than the limit of %s bytes", name, human_count(limit).text);
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, Buffer *out, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return file_cannot_read(path, error);
    }
    bool ok = file_read_descriptor(descriptor, path, limit, out, error);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return ok;
}

bool file_check_regular(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return file_cannot_read(path, error);
    }
    if (S_ISREG(status.st_mode)) {
        return true;
    }
    error_set(error, "%s is a %s, not a file", path_shown(path).text,
              S_ISDIR(status.st_mode)    ? "folder"
              : S_ISFIFO(status.st_mode) ? "named pipe"
                                         : "device or socket");
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    return false;
}

bool file_read_regular(const char *path, size_t limit, Buffer *out, Error *error) {
    return file_check_regular(path, error) && file_read(path, limit, out, error);
}

bool file_read_pieces(const char *path, bool (*take)(void *context, Str piece, Error *error),
                      void *context, Error *error) {
    if (!file_check_regular(path, error)) {
        return false;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 || file_cannot_read(path, error);
    char piece[PIECE_BYTES];
    for (ssize_t got; ok && (got = file_read_some(descriptor, piece, sizeof piece)) != 0;) {
        ok = got > 0 ? take(context, (Str){piece, (size_t)got}, error)
                     : file_cannot_read(path, error);
    }
    if (descriptor >= 0) {
        int cause = errno;
        close(descriptor);
        errno = cause;
    }
    return ok;
}

// A signal cuts a long write short. After it, only as much is written as a ready pipe takes at
// once.
bool file_write_all(int descriptor, Str bytes) {
    while (bytes.length > 0 && await(descriptor, POLLOUT)) {
        size_t size = interrupt_signal() && bytes.length > PIPE_BUF ? PIPE_BUF : bytes.length;
        ssize_t written = write(descriptor, bytes.data, size);
        if (written >= 0) {
            bytes = (Str){bytes.data + written, bytes.length - (size_t)written};
        } else if (!must_try_again()) {
            return false;
        }
    }
    return bytes.length == 0;
}
