#include "coordinator/console.h"

#include "common/file.h"
#include "common/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool console_is_terminal(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

// A failure has nowhere to be told.
void console_write(Str text) {
    file_write_all(STDERR_FILENO, text);
}

void console_say(const char *format, ...) {
    int callers_errno = errno;
    char *message;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return;
    }
    Buffer line = {0};
    buffer_append_cstring(&line, console_is_terminal() ? CONSOLE_ERASE_LINE : "");
    // Messages quote users' files, whose control characters must not reach a terminal.
    text_append_printable_lines(&line, (Str){message, (size_t)length});
    buffer_append_char(&line, '\n');
    console_write(buffer_text(&line));
    buffer_free(&line);
    free(message);
    errno = callers_errno;
}
