#include "runner/mishap.h"

#include "runner/cell.h"

#include <signal.h>

// NULL for memory that is not one of the launch's arrays.
static const LaunchArray *array_of(const Mishap *mishap) {
    uint64_t index = (uint64_t)mishap->report.array;
    const LaunchInputs *inputs = mishap->inputs;
    return inputs && index < inputs->array_count ? &inputs->arrays[index] : NULL;
}

static void append_place(Buffer *out, const Mishap *mishap) {
    const LaunchArray *array = array_of(mishap);
    if (mishap->report.array == HOST_IN_GLOBAL) {
        BUFFER_LITERAL(out, "a global variable");
        return;
    }
    if (!array || array->element.size == 0) {
        buffer_printf(out, "byte %lld of %s", (long long)mishap->report.offset,
                      mishap->report.array == HOST_IN_SHARED ? "shared memory"
                                                             : "a buffer that it allocated");
        return;
    }
    int64_t size = (int64_t)array->element.size;
    int64_t offset = mishap->report.offset;
    array_append_element(out, array, offset / size - (offset % size < 0));
}

static void grade_access(const Mishap *mishap, Grade *grade) {
    Buffer place = {0};
    append_place(&place, mishap);
    const LaunchArray *array = array_of(mishap);
    if (mishap->report.end == HOST_LOST_UPDATE) {
        grade_set(grade, VERDICT_WRONG,
                  "it has a race: two threads update %s with no atomic and no barrier",
                  buffer_cstring(&place));
    } else if (mishap->report.end == HOST_ACCESS_FROM_HOST) {
        grade_set(grade, VERDICT_CRASHED, "host code touches %s, which is in device memory",
                  buffer_cstring(&place));
    } else {
        if (array) {
            BUFFER_LITERAL(&place, ", in an array of ");
            array_append_shape(&place, array->shape, array->rank);
        }
        grade_set(grade, VERDICT_CRASHED, "out of bounds: it %s %s",
                  mishap->report.end == HOST_STRAY_READ ? "reads" : "writes",
                  buffer_cstring(&place));
    }
    buffer_free(&place);
}

static void grade_report(const Mishap *mishap, Grade *grade) {
    const HostReport *report = &mishap->report;
    switch (report->end) {
    case HOST_STRAY_READ:
    case HOST_STRAY_WRITE:
    case HOST_ACCESS_FROM_HOST:
    case HOST_LOST_UPDATE:
        grade_access(mishap, grade);
        break;
    case HOST_NOT_LOADED:
        grade_set(grade, VERDICT_DOES_NOT_COMPILE, "%s", report->text);
        break;
    case HOST_WRONG:
        grade_set(grade, VERDICT_WRONG, "%s", report->text);
        break;
    case HOST_TOO_MANY_STEPS:
        grade_set(grade, VERDICT_TIMED_OUT, "it takes too many steps");
        break;
    case HOST_CRASHED:
    case HOST_BROKEN:
        grade_set(grade, VERDICT_CRASHED, "%s", report->text);
        break;
    default:
        grade_set(grade, VERDICT_CRASHED, "it ends the program before the launches are over");
    }
}

void mishap_grade(const Mishap *mishap, Grade *grade) {
    SandboxOutcome outcome = mishap->outcome;
    if (outcome.end == SANDBOX_TIMED_OUT) {
        grade_set(grade, VERDICT_TIMED_OUT, "it does not end within %g s", mishap->seconds);
    } else if (outcome.end == SANDBOX_FLOODED) {
        grade_set(grade, VERDICT_CRASHED, "it floods its output");
    } else if (outcome.end == SANDBOX_SIGNALLED && outcome.code == SIGSYS) {
        grade_set(grade, VERDICT_CRASHED, "it makes a system call, which a kernel cannot");
    } else if (outcome.end == SANDBOX_SIGNALLED) {
        grade_set(grade, VERDICT_CRASHED, "it is stopped by a signal: %s", strsignal(outcome.code));
    } else if (mishap->report.end != HOST_FINISHED || mishap->inputs) {
        grade_report(mishap, grade);
    } else {
        *grade = (Grade){.verdict = VERDICT_CORRECT};
    }
}
