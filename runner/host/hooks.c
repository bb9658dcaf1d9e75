// The functions that a kernel's library calls: those of the compiler's instrumentation
// (-fsanitize=thread,bounds,integer-divide-by-zero), and those that Warp's headers expect.
#include "common/half.h"
#include "runner/host/host.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The names are given, and only generated code calls them.
// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static struct {
    uint64_t steps_left;
    bool checks_each_axis;
    char printed[HOST_NAME_BYTES / 2]; // the last line, which may explain a failed assertion
} self;

void hooks_start(const HostRun *run) {
    self.steps_left = run->step_limit;
    self.checks_each_axis = run->checks_each_axis;
}

// Most accesses are to the variables of the last few calls, just above this one's on the stack.
static inline void note_access(char *address, size_t size, bool is_write, void *code) {
    enum { NEAR_BYTES = 16 << 10 };
    char here;
    if ((uintptr_t)address - (uintptr_t)&here < NEAR_BYTES) {
        return;
    }
    if (--self.steps_left == 0) {
        report_end(HOST_TOO_MANY_STEPS, "too many steps");
    }
    memory_access(address, size, is_write, code);
}

#define ACCESS_HOOK(name, size, is_write)                                                          \
    HOST_EXPORT void name(char *address) {                                                         \
        note_access(address, size, is_write, __builtin_return_address(0));                         \
    }

#define ACCESS_HOOKS(size)                                                                         \
    ACCESS_HOOK(__tsan_read##size, size, false)                                                    \
    ACCESS_HOOK(__tsan_write##size, size, true)                                                    \
    ACCESS_HOOK(__tsan_unaligned_read##size, size, false)                                          \
    ACCESS_HOOK(__tsan_unaligned_write##size, size, true)

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

HOST_EXPORT void __tsan_read_range(char *address, size_t size) {
    note_access(address, size, false, __builtin_return_address(0));
}

HOST_EXPORT void __tsan_write_range(char *address, size_t size) {
    note_access(address, size, true, __builtin_return_address(0));
}

// Clang copies structs with these.
HOST_EXPORT void *__tsan_memmove(char *to, char *from, size_t size) {
    note_access(from, size, false, __builtin_return_address(0));
    note_access(to, size, true, __builtin_return_address(0));
    return memmove(to, from, size);
}

HOST_EXPORT void *__tsan_memcpy(char *to, char *from, size_t size)
    __attribute__((alias("__tsan_memmove")));

HOST_EXPORT void *__tsan_memset(char *to, int byte, size_t size) {
    note_access(to, size, true, __builtin_return_address(0));
    return memset(to, byte, size);
}

HOST_EXPORT void __tsan_func_entry(void) {
}

HOST_EXPORT void __tsan_func_exit(void) {
}
HOST_EXPORT void __tsan_init(void) {
}
HOST_EXPORT void __tsan_vptr_read(void) {
}
HOST_EXPORT void __tsan_vptr_update(void) {
}

typedef struct {
    const char *file;
    uint32_t line;
} Place;

// The kernel's own text is cited by a bare name, and Warp's headers by a path.
static bool is_in_header(const char *file) {
    return strchr(file, '/') != NULL;
}

// Warp's headers walk a matrix as one long row, and check their indices themselves.
HOST_EXPORT void __ubsan_handle_out_of_bounds(const Place *place) {
    if (!is_in_header(place->file)) {
        report_end(HOST_CRASHED, "%s:%u: an index is outside a local or shared array", place->file,
                   place->line);
    }
}

HOST_EXPORT void __ubsan_handle_divrem_overflow(void) {
    report_end(HOST_CRASHED, "it divides an integer by zero");
}

HOST_EXPORT void _wp_assert(const char *test, const char *file, unsigned line) {
    if (!self.checks_each_axis && is_in_header(file) && strstr(test, ".shape[")) {
        return;
    }
    char text[HOST_NAME_BYTES];
    if (!is_in_header(file)) {
        snprintf(text, sizeof(text), "%s:%u: the assertion `%s` fails", file, line, test);
    } else if (strcmp(test, "0") == 0 && self.printed[0]) {
        const char *place = strstr(self.printed, " at /");
        int length = (int)(place ? (size_t)(place - self.printed) : strcspn(self.printed, "\n"));
        snprintf(text, sizeof(text), "a check of Warp's fails: %.*s", length, self.printed);
    } else {
        snprintf(text, sizeof(text), "a check of Warp's fails: %s", test);
    }
    report_failed_assertion(text);
}

HOST_EXPORT void hook_assert_fail(const char *test, const char *file,
                                  unsigned line) __asm__("__assert_fail");

void hook_assert_fail(const char *test, const char *file, unsigned line) {
    report_end(HOST_CRASHED, "%s:%u: the assertion `%s` fails", file, line, test);
}

// What a kernel prints is no part of its result.
HOST_EXPORT int hook_printf(const char *format, ...) __asm__("printf")
    __attribute__((format(printf, 1, 2)));

int hook_printf(const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(self.printed, sizeof(self.printed), format, values);
    va_end(values);
    return length;
}

HOST_EXPORT uint16_t wp_float_to_half_bits(float value) {
    return half_from(value);
}

HOST_EXPORT float wp_half_bits_to_float(uint16_t bits) {
    return (float)half_value(bits);
}

HOST_EXPORT int _wp_isfinite(double value) {
    return isfinite(value);
}

HOST_EXPORT int _wp_isnan(double value) {
    return isnan(value);
}

HOST_EXPORT int _wp_isinf(double value) {
    return isinf(value);
}

// NOLINTEND(bugprone-reserved-identifier)
