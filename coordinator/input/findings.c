#include "coordinator/input/findings.h"

#include "common/memory.h"
#include "common/text.h"
#include "coordinator/console.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *keep_text(Findings *findings, const char *text) {
    Buffer printable = {0};
    text_append_printable(&printable, str_from(text));
    const char *copy = arena_copy(&findings->texts, buffer_text(&printable)).data;
    buffer_free(&printable);
    return copy;
}

static void keep(Findings *findings, Finding finding) {
    if (!findings->kept) {
        findings->kept = memory_allocate(FINDINGS_MAX_KEPT, sizeof *findings->kept);
    }
    finding.file = keep_text(findings, finding.file);
    finding.kernel_name = finding.kernel_name ? keep_text(findings, finding.kernel_name) : NULL;
    finding.message = keep_text(findings, finding.message);
    findings->kept[findings->kept_count++] = finding;
}

static void print(Finding finding) {
    Buffer line = {0};
    text_append_printable(&line, str_from(finding.file));
    if (finding.line > 0) {
        buffer_printf(&line, ":%" PRIu64, finding.line);
    }
    buffer_printf(&line, ": %s: ", PROBLEM_NAMES[finding.problem]);
    text_append_printable(&line, str_from(finding.message));
    if (finding.kernel_name) {
        buffer_printf(&line, " (kernel %s)", finding.kernel_name);
    }
    console_say("%s", buffer_cstring(&line));
    buffer_free(&line);
}

void findings_add(Findings *findings, Finding finding) {
    findings->total++;
    findings->by_problem[finding.problem]++;
    if (findings->kept_count < FINDINGS_MAX_KEPT) {
        keep(findings, finding);
    }
    if (findings->total <= FINDINGS_MAX_ON_TERMINAL || !isatty(STDERR_FILENO)) {
        print(finding);
    } else if (findings->total == FINDINGS_MAX_ON_TERMINAL + 1) {
        console_say("More problems follow. To list them all, add: 2> problems.txt");
    }
}

void findings_add_file(Findings *findings, Problem problem, const char *file, const char *format,
                       ...) {
    Error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    findings_add(findings, (Finding){.problem = problem, .file = file, .message = text.message});
}

void findings_free(Findings *findings) {
    free(findings->kept);
    arena_free(&findings->texts);
}
