#include "coordinator/dataset/lock.h"

#include "coordinator/dataset/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

// Byte 0 is the turn, and part I of K is byte K * PART_MAX + I.
enum { TURN_BYTE = 0, FIRST_PART_BYTE = PART_MAX, END_BYTE = (PART_MAX + 1) * PART_MAX };

// A run that has just been killed holds its lock for a moment longer.
enum { ATTEMPTS = 10, PAUSE_NANOSECONDS = 20 * 1000 * 1000 };

static off_t byte_of(Part part) {
    return (off_t)part.of * PART_MAX + part.number;
}

static bool set_byte(int descriptor, int command, short type, off_t byte) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(descriptor, command, &range) == 0;
}

static bool find_holder(int descriptor, off_t start, off_t end, Part *holder) {
    struct flock range = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = end - start};
    if (start == end || fcntl(descriptor, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK) {
        return false;
    }
    *holder = (Part){range.l_start % PART_MAX, range.l_start / PART_MAX};
    return true;
}

// Locks before it looks for other divisions, so of two that start together one sees the other.
static bool try_lock(Lock *lock, Part part, Part *holder) {
    int descriptor = lock->descriptor;
    if (!set_byte(descriptor, F_OFD_SETLK, F_WRLCK, byte_of(part))) {
        *holder = part;
        lock->is_unsupported = errno != EAGAIN && errno != EACCES;
        return lock->is_unsupported;
    }
    off_t division = byte_of((Part){0, part.of});
    if (find_holder(descriptor, FIRST_PART_BYTE, division, holder) ||
        find_holder(descriptor, division + PART_MAX, END_BYTE, holder)) {
        set_byte(descriptor, F_OFD_SETLK, F_UNLCK, byte_of(part));
        return false;
    }
    return true;
}

bool lock_acquire(Lock *lock, const char *directory, Part part, Error *error) {
    Path path = path_join(directory, DATASET_LOCK_FILE);
    *lock = (Lock){.descriptor = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
    if (lock->descriptor < 0) {
        return file_check_link(path.text, error) &&
               error_from_errno(error, "cannot write %s", path.text);
    }
    Part holder = part;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (try_lock(lock, part, &holder)) {
            return true;
        }
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    if (holder.of > 1) {
        return error_set(error, "%s is in use by another run, which is making part %u/%u",
                         directory, holder.number, holder.of);
    }
    return error_set(error, "%s is in use by another run", directory);
}

void lock_release(Lock *lock) {
    if (lock->descriptor >= 0) {
        close(lock->descriptor);
    }
    *lock = LOCK_NONE;
}

void lock_begin_turn(const Lock *lock) {
    set_byte(lock->descriptor, F_OFD_SETLKW, F_WRLCK, TURN_BYTE);
}

void lock_end_turn(const Lock *lock) {
    set_byte(lock->descriptor, F_OFD_SETLK, F_UNLCK, TURN_BYTE);
}

bool lock_is_held(const char *directory) {
    Lock lock = {.descriptor = open(path_join(directory, DATASET_LOCK_FILE).text,
                                    O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    Part holder;
    bool held =
        lock.descriptor >= 0 && find_holder(lock.descriptor, FIRST_PART_BYTE, END_BYTE, &holder);
    lock_release(&lock);
    return held;
}
