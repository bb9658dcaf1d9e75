#include "common/path.h"

#include "common/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

Path path_format(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

Path path_join(const char *directory, const char *name) {
    size_t length = strlen(directory);
    bool has_slash = length > 0 && directory[length - 1] == '/';
    return path_format("%s%s%s", directory, has_slash ? "" : "/", name);
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Path path_without_last_slashes(const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    return path_format("%.*s", (int)length, path);
}

Path path_shown(const char *path) {
    Buffer printable = {0};
    text_append_printable(&printable, str_from(path));
    Path shown = path_format("%s", buffer_cstring(&printable));
    buffer_free(&printable);
    return shown;
}
