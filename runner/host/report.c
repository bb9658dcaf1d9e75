// Writes the results, and how the job ended.
#include "runner/host/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    HostReport report;
    size_t result_bytes;
    char assertion[HOST_NAME_BYTES]; // the first that failed
} self;

static bool write_at(const void *bytes, size_t size, size_t offset) {
    return pwrite(HOST_RESULT_DESCRIPTOR, bytes, size, (off_t)offset) == (ssize_t)size;
}

static _Noreturn void finish(HostEnd end) {
    self.report.end = end;
    _exit(write_at(&self.report, sizeof(self.report), 0) ? 0 : 1);
}

void report_shared_bytes(size_t size) {
    self.report.shared_bytes = size;
}

void report_results(const Run *run) {
    for (size_t i = 0; i < run->header->result_count; i++) {
        Span array = run->arrays[i];
        if (!write_at(array.bytes, array.size, sizeof(HostReport) + self.result_bytes)) {
            report_end(HOST_CRASHED, "its results cannot be written");
        }
        self.result_bytes += array.size;
    }
    self.report.finished_runs++;
}

// The thread goes on: the access that follows a failed bounds check names the array and the index.
void report_failed_assertion(const char *text) {
    if (!self.assertion[0]) {
        snprintf(self.assertion, sizeof(self.assertion), "%s", text);
    }
}

void report_check_assertions(void) {
    if (self.assertion[0]) {
        snprintf(self.report.text, sizeof(self.report.text), "%s", self.assertion);
        finish(HOST_CRASHED);
    }
}

void report_end(HostEnd end, const char *format, ...) {
    report_check_assertions();
    va_list values;
    va_start(values, format);
    vsnprintf(self.report.text, sizeof(self.report.text), format, values);
    va_end(values);
    finish(end);
}

void report_end_at(HostEnd end, int64_t array, int64_t offset) {
    if (end == HOST_LOST_UPDATE) {
        report_check_assertions();
    }
    self.report.array = array;
    self.report.offset = offset;
    finish(end);
}
