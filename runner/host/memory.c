// Holds a run's device memory, and catches every access that misses it.
//
// The compiler's instrumentation reports each access, so a miss by one byte is seen. What escapes
// it, as memset does, spoils the pattern around the array or meets a forbidden page.
#include "runner/host/host.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ARRAY_ALIGNMENT = 16, GAP_BYTES = 4 << 20, SIGNAL_STACK_BYTES = 128 << 10 };
enum { MOST_TEMPORARIES = 64, TEMPORARY_BYTES = 512 << 20, LAUNCHER_STACK_BYTES = 8 << 20 };

// As a float this is a NaN, and as an index it is -1.
enum { UNSET_BYTE = 0xff };

static struct {
    Span region; // all the arrays, and the gaps around them
    char *unused;
    Watched *arrays; // the run's, and then the launcher's own
    size_t given_count;
    size_t count;
    bool is_open;
    Span launcher_stack;

    Watched global;
    Watched fixed_shared;
    Watched dynamic_shared;
    _Alignas(ARRAY_ALIGNMENT) char dynamic_room[3][HOST_SHARED_BYTES]; // only the middle is used

    size_t page_size;
    bool watches_races;
} self;

void *memory_map(size_t size, int protection) {
    void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        report_end(HOST_CRASHED, "it runs out of memory");
    }
    return memory;
}

static bool holds(Span span, const char *address) {
    return (uintptr_t)address - (uintptr_t)span.bytes < span.size;
}

static size_t whole_pages(size_t size) {
    return (size + self.page_size - 1) / self.page_size * self.page_size;
}

static Span pages_of(Span array) {
    return (Span){array.bytes - (uintptr_t)array.bytes % self.page_size, whole_pages(array.size)};
}

// Faults

static Watched *nearest_array(const char *address) {
    Watched *array = self.arrays;
    while (array + 1 < self.arrays + self.count &&
           address >= array->span.bytes + array->span.size + GAP_BYTES / 2) {
        array++;
    }
    return array;
}

static _Noreturn void report_stray(const Watched *array, const char *address, bool is_write) {
    report_end_at(is_write ? HOST_STRAY_WRITE : HOST_STRAY_READ, array->array,
                  address - array->span.bytes);
}

static void check_open(const char *address) {
    if (!self.is_open) {
        const Watched *array = nearest_array(address);
        report_end_at(HOST_ACCESS_FROM_HOST, array->array, address - array->span.bytes);
    }
}

static void on_fault(int signal, siginfo_t *information, void *context) {
    (void)signal, (void)context;
    const char *address = information->si_addr;
    if (holds(self.region, address)) {
        check_open(address);
        report_stray(nearest_array(address), address, true);
    }
    report_end(HOST_CRASHED, "it touches memory far from any array, or overflows its stack");
}

void memory_catch_faults(void) {
    self.page_size = (size_t)sysconf(_SC_PAGESIZE);
    self.launcher_stack =
        (Span){(char *)__builtin_frame_address(0) - LAUNCHER_STACK_BYTES, LAUNCHER_STACK_BYTES};
    stack_t stack = {.ss_sp = memory_map(SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE),
                     .ss_size = SIGNAL_STACK_BYTES};
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&stack, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

// Arrays

static void protect(Span array, bool is_open) {
    Span pages = pages_of(array);
    if (mprotect(pages.bytes, pages.size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
        report_end(HOST_CRASHED, "it runs out of memory");
    }
}

// The array ends as near to the end of its last page as vector loads allow.
static Span add_array(size_t size, int64_t label) {
    size_t room = whole_pages(size);
    Span array = {self.unused + (room - size) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT, size};
    protect(array, true);
    memset(self.unused, UNSET_BYTE, room);
    self.unused += room + GAP_BYTES;
    self.arrays[self.count++] = (Watched){.span = array, .array = label};
    return array;
}

void memory_place(const Run *run, Variables variables) {
    self.watches_races = run->header->forbids_lost_updates;
    self.fixed_shared = (Watched){.span = variables.shared, .array = HOST_IN_SHARED};
    self.global = (Watched){.span = variables.global, .array = HOST_IN_GLOBAL};
    self.dynamic_shared = (Watched){.span = {self.dynamic_room[1], 0}, .array = HOST_IN_SHARED};
    self.given_count = run->header->array_count;
    self.count = 0;
    self.is_open = true;
    self.arrays =
        memory_map((self.given_count + MOST_TEMPORARIES) * sizeof(Watched), PROT_READ | PROT_WRITE);
    size_t size = GAP_BYTES + (run->header->is_launcher ? TEMPORARY_BYTES : 0);
    for (size_t i = 0; i < self.given_count; i++) {
        size += whole_pages(run->arrays[i].size) + GAP_BYTES;
    }
    self.region = (Span){memory_map(size, PROT_NONE), size};
    self.unused = self.region.bytes + GAP_BYTES;
    for (size_t i = 0; i < self.given_count; i++) {
        Span input = run->arrays[i];
        memcpy(add_array(input.size, (int64_t)i).bytes, input.bytes, input.size);
    }
    for (size_t i = 0; i < run->header->pointer_count; i++) {
        HostPointer pointer = run->pointers[i];
        memcpy(run->parameters + pointer.offset, (void *)&self.arrays[pointer.array].span.bytes,
               sizeof(char *));
    }
}

static void check_pattern(const Watched *array, const char *start, const char *end) {
    for (const char *byte = start; byte < end; byte++) {
        if ((unsigned char)*byte != UNSET_BYTE) {
            report_stray(array, byte, true);
        }
    }
}

void memory_collect(const Run *run) {
    for (size_t i = 0; i < self.given_count; i++) {
        Span array = self.arrays[i].span;
        Span pages = pages_of(array);
        check_pattern(&self.arrays[i], pages.bytes, array.bytes);
        check_pattern(&self.arrays[i], array.bytes + array.size, pages.bytes + pages.size);
        memcpy(run->arrays[i].bytes, array.bytes, array.size);
    }
    for (size_t i = 0; i < self.count; i++) {
        races_forget(&self.arrays[i]);
    }
    races_forget(&self.global);
    memory_start_block();
    munmap(self.region.bytes, self.region.size);
}

void memory_zero(size_t array) {
    races_forget(&self.arrays[array]);
    memset(self.arrays[array].span.bytes, 0, self.arrays[array].span.size);
}

// For a launcher

void memory_open(bool is_open) {
    self.is_open = is_open;
    for (size_t i = 0; i < self.count; i++) {
        protect(self.arrays[i].span, is_open);
    }
}

void *memory_add_temporary(size_t size) {
    size_t room = (size_t)(self.region.bytes + self.region.size - self.unused);
    if (self.count == self.given_count + MOST_TEMPORARIES || size > room ||
        whole_pages(size) + GAP_BYTES > room) {
        report_end(HOST_CRASHED, "it allocates more than %d buffers or %d MiB", MOST_TEMPORARIES,
                   TEMPORARY_BYTES >> 21);
    }
    Span array = add_array(size, HOST_IN_TEMPORARY);
    protect(array, false);
    return array.bytes;
}

bool memory_drop_temporary(void *memory) {
    for (Watched *array = self.arrays + self.given_count; array < self.arrays + self.count;
         array++) {
        if (array->span.bytes == memory) {
            races_forget(array);
            array->span.size = 0;
            return true;
        }
    }
    return false;
}

static void check_bounds(const Watched *array, const char *address, size_t size, bool is_write) {
    if (!holds(array->span, address)) {
        report_stray(array, address, is_write);
    }
    const char *end = array->span.bytes + array->span.size;
    if (size > (size_t)(end - address)) {
        report_stray(array, end, is_write);
    }
}

bool memory_check_device(const void *address, size_t size, bool is_write) {
    bool is_device = holds(self.region, address);
    if (is_device && size > 0) {
        check_bounds(nearest_array(address), address, size, is_write);
    }
    return is_device;
}

// Shared memory

HOST_EXPORT void *farm_dynamic_shared(void);

void *farm_dynamic_shared(void) {
    return self.dynamic_room[1];
}

void memory_set_dynamic_shared(size_t size) {
    if (size > HOST_SHARED_BYTES) {
        report_end(HOST_CRASHED, "it asks for %zu bytes of shared memory, and CUDA allows 48 KiB",
                   size);
    }
    races_forget(&self.dynamic_shared);
    self.dynamic_shared.span.size = size;
}

static void spoil(Watched *shared) {
    races_forget(shared);
    if (shared->span.size > 0) {
        memset(shared->span.bytes, UNSET_BYTE, shared->span.size);
    }
}

void memory_start_block(void) {
    spoil(&self.fixed_shared);
    spoil(&self.dynamic_shared);
}

// Accesses

// NULL for most: those to a thread's own variables.
static Watched *watched_at(const char *address) {
    if (holds(self.region, address)) {
        check_open(address);
        return nearest_array(address);
    }
    if (holds(self.launcher_stack, address) && threads_are_running()) {
        report_end(HOST_CRASHED, "a kernel touches a variable of the launcher, in host memory");
    }
    return holds(self.global.span, address)         ? &self.global
           : holds(self.fixed_shared.span, address) ? &self.fixed_shared
           : holds((Span){self.dynamic_room[0], sizeof(self.dynamic_room)}, address)
               ? &self.dynamic_shared
               : NULL;
}

void memory_access(char *address, size_t size, bool is_write, void *code) {
    Watched *watched = watched_at(address);
    if (watched && size > 0) {
        check_bounds(watched, address, size, is_write);
        if (self.watches_races && threads_are_running()) {
            races_access(watched, (size_t)(address - watched->span.bytes), size, is_write, code);
        }
    }
}
