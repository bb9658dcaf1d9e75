#include "common/error.h"

#include "common/path.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(Error *error, const char *format, ...) {
    // Formatted aside, because a caller may pass the old message as an argument.
    Error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

bool error_from_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    Error subject;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.message, sizeof subject.message, format, arguments);
    va_end(arguments);
    // A long path must not crowd out the cause.
    int room = (int)(sizeof subject.message - strlen(cause) - sizeof ": ");
    return error_set(error, "%.*s: %s", room, path_shown(subject.message).text, cause);
}
