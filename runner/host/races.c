// Finds lost updates, such as `total[0] += x` without an atomic. Threads take turns here, so such a
// kernel gets the right sum in any order, while a GPU gets a wrong one.
//
// An update may be lost if a thread reads what a concurrent thread wrote and then changes it, and
// neither step is atomic.
#include "runner/host/host.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

struct Trace {
    Moment written;
    uint32_t racing_reader;
};

typedef enum { ACCESS_PLAIN, ACCESS_ATOMIC, ACCESS_LOCKING } Access;

enum { KNOWN_PLACES = 4096, COMPARED_BYTES = 64 };

static struct {
    struct {
        void *code;
        Access access;
    } known[KNOWN_PLACES];
    uint32_t locking_thread; // it may hold a lock, so its updates are its own affair

    // A write that loses an update unless it changes nothing.
    const Watched *suspect;
    size_t offset, size;
    char before[COMPARED_BYTES];
} self;

// Warp's atomics are plain code on the CPU. Nothing is inlined, so their symbols tell them apart.
static Access look_up(void *code) {
    Dl_info place;
    const char *prefix = "_ZN2wp";
    if (!dladdr(code, &place) || !place.dli_sname ||
        strncmp(place.dli_sname, prefix, strlen(prefix)) != 0) {
        return ACCESS_PLAIN;
    }
    const char *name = place.dli_sname;
    if (strstr(name, "atomic_cas") || strstr(name, "atomic_exch")) {
        return ACCESS_LOCKING;
    }
    bool adds_halves = strcmp(name, "_ZN2wp4halfpLERKS0_") == 0; // for `atomic_add`
    return adds_halves || strstr(name, "atomic_") ? ACCESS_ATOMIC : ACCESS_PLAIN;
}

static Access access_at(void *code) {
    size_t slot = (uintptr_t)code % KNOWN_PLACES;
    if (self.known[slot].code != code) {
        self.known[slot].code = code;
        self.known[slot].access = look_up(code);
    }
    return self.known[slot].access;
}

void races_settle(void) {
    const Watched *watched = self.suspect;
    self.suspect = NULL;
    if (watched && memcmp(watched->span.bytes + self.offset, self.before, self.size) != 0) {
        report_end_at(HOST_LOST_UPDATE, watched->array, (int64_t)self.offset);
    }
}

static void note_read(Trace *traces, size_t size, Moment now) {
    for (size_t i = 0; i < size; i++) {
        if (threads_concurrent(traces[i].written)) {
            traces[i].racing_reader = now.thread;
        }
    }
}

static void suspect(const Watched *watched, size_t offset, size_t size) {
    self.suspect = watched;
    self.offset = offset;
    self.size = size < COMPARED_BYTES ? size : COMPARED_BYTES;
    memcpy(self.before, watched->span.bytes + offset, self.size);
}

static void note_write(Watched *watched, size_t offset, size_t size, Access access, Moment now) {
    if (!watched->traces) {
        watched->traces = memory_map(watched->span.size * sizeof(Trace), PROT_READ | PROT_WRITE);
    }
    Trace *traces = watched->traces + offset;
    if (access == ACCESS_PLAIN && traces->racing_reader == now.thread &&
        threads_concurrent(traces->written) && self.locking_thread != now.thread) {
        suspect(watched, offset, size);
    }
    for (size_t i = 0; i < size; i++) {
        traces[i] = (Trace){.written = now};
    }
}

void races_access(Watched *watched, size_t offset, size_t size, bool is_write, void *code) {
    // A copy announces its write, then its read, and only then happens.
    if (is_write) {
        races_settle();
    }
    Access access = access_at(code);
    Moment now = threads_now();
    if (access == ACCESS_LOCKING) {
        self.locking_thread = now.thread;
    }
    if (is_write) {
        note_write(watched, offset, size, access, now);
    } else if (access == ACCESS_PLAIN && watched->traces) {
        note_read(watched->traces + offset, size, now);
    }
}

void races_forget(Watched *watched) {
    if (watched->traces) {
        munmap(watched->traces, watched->span.size * sizeof(Trace));
        watched->traces = NULL;
    }
}
