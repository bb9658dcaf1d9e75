// Holds a run's arrays, and catches every access that misses them.
//
// The compiler's instrumentation reports each access, so a miss by one byte is seen. What escapes
// it, as memset does, spoils the pattern around the array or meets a forbidden page.
#include "runner/host/host.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ARRAY_ALIGNMENT = 16, GAP_BYTES = 4 << 20, SIGNAL_STACK_BYTES = 128 << 10 };

// As a float this is a NaN, and as an index it is -1.
enum { UNSET_BYTE = 0xff };

static struct {
    Span region; // all the arrays, and the gaps around them
    Watched *arrays;
    size_t count;
    Watched shared;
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

static Watched *nearest_array(const char *address) {
    Watched *array = self.arrays;
    while (array + 1 < self.arrays + self.count &&
           address >= array->span.bytes + array->span.size + GAP_BYTES / 2) {
        array++;
    }
    return array;
}

static _Noreturn void report_stray(HostEnd end, const char *address) {
    const Watched *array = nearest_array(address);
    report_end_at(end, array->array, address - array->span.bytes);
}

static void on_fault(int signal, siginfo_t *information, void *context) {
    (void)signal, (void)context;
    if (self.count > 0 && holds(self.region, information->si_addr)) {
        report_stray(HOST_STRAY_WRITE, information->si_addr);
    }
    report_end(HOST_CRASHED, "it touches memory far from any array, or overflows its stack");
}

void memory_catch_faults(void) {
    self.page_size = (size_t)sysconf(_SC_PAGESIZE);
    stack_t stack = {.ss_sp = memory_map(SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE),
                     .ss_size = SIGNAL_STACK_BYTES};
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&stack, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

// The array ends as near to the end of its last page as vector loads allow.
static Span place(Span input, char *pages) {
    size_t size = whole_pages(input.size);
    if (mprotect(pages, size, PROT_READ | PROT_WRITE) != 0) {
        report_end(HOST_CRASHED, "it runs out of memory");
    }
    char *start = pages + (size - input.size) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
    memset(pages, UNSET_BYTE, size);
    return (Span){memcpy(start, input.bytes, input.size), input.size};
}

void memory_place(const Run *run, Span shared) {
    self.watches_races = run->header->forbids_lost_updates;
    self.shared = (Watched){.span = shared, .array = -1};
    self.count = run->header->array_count;
    self.arrays = memory_map((self.count + 1) * sizeof(Watched), PROT_READ | PROT_WRITE);
    size_t size = GAP_BYTES;
    for (size_t i = 0; i < self.count; i++) {
        size += whole_pages(run->arrays[i].size) + GAP_BYTES;
    }
    self.region = (Span){memory_map(size, PROT_NONE), size};
    char *pages = self.region.bytes + GAP_BYTES;
    for (size_t i = 0; i < self.count; i++) {
        self.arrays[i] = (Watched){.span = place(run->arrays[i], pages), .array = (int64_t)i};
        pages += whole_pages(run->arrays[i].size) + GAP_BYTES;
    }
    for (size_t i = 0; i < run->header->pointer_count; i++) {
        HostPointer pointer = run->pointers[i];
        memcpy(run->parameters + pointer.offset, (void *)&self.arrays[pointer.array].span.bytes,
               sizeof(char *));
    }
}

static void check_pattern(const char *start, const char *end) {
    for (const char *byte = start; byte < end; byte++) {
        if ((unsigned char)*byte != UNSET_BYTE) {
            report_stray(HOST_STRAY_WRITE, byte);
        }
    }
}

void memory_collect(const Run *run) {
    for (size_t i = 0; i < self.count; i++) {
        Span array = self.arrays[i].span;
        char *pages = array.bytes - (uintptr_t)array.bytes % self.page_size;
        check_pattern(pages, array.bytes);
        check_pattern(array.bytes + array.size, pages + whole_pages(array.size));
        memcpy(run->arrays[i].bytes, array.bytes, array.size);
        races_forget(&self.arrays[i]);
    }
    races_forget(&self.shared);
    munmap(self.region.bytes, self.region.size);
}

void memory_start_block(void) {
    races_forget(&self.shared);
    if (self.shared.span.bytes) {
        memset(self.shared.span.bytes, UNSET_BYTE, self.shared.span.size);
    }
}

void memory_access(char *address, size_t size, bool is_write, void *code) {
    bool is_shared = holds(self.shared.span, address);
    if (!is_shared && !holds(self.region, address)) {
        return;
    }
    Watched *watched = is_shared ? &self.shared : nearest_array(address);
    char *last = address + size - 1;
    if (!holds(watched->span, address) || !holds(watched->span, last)) {
        char *outside = holds(watched->span, address) ? last : address;
        report_end_at(is_write ? HOST_STRAY_WRITE : HOST_STRAY_READ, watched->array,
                      outside - watched->span.bytes);
    }
    if (self.watches_races) {
        races_access(watched, (size_t)(address - watched->span.bytes), size, is_write, code);
    }
}
