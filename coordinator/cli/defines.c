#include "coordinator/cli/defines.h"

#include "common/file.h"
#include "common/text.h"
#include "compiler/compiler.h"
#include "coordinator/cli/values.h"

#include <unistd.h>

static bool append_file(const Option *option, const char *name, Buffer *lines, Error *error) {
    Path path;
    Buffer text = {0};
    bool is_read = values_parse_path(option, name, &path, error) &&
                   file_read(path.text, COMPILER_MAX_SOURCE_BYTES, &text, error);
    Str mark = STR("\xef\xbb\xbf");
    Str rest = buffer_text(&text);
    if (str_starts_with(rest, mark)) {
        rest = (Str){rest.data + mark.length, rest.length - mark.length};
    }
    for (Str line; is_read && text_next_line(&rest, &line);) {
        buffer_append(lines, text_trim(line));
        buffer_append_char(lines, '\n');
    }
    buffer_free(&text);
    return is_read;
}

static bool parse_define(const Option *option, const char *text, void *field, Error *error) {
    Buffer *lines = field;
    if (!strchr(text, '=') || access(text, F_OK) == 0) {
        if (!append_file(option, text, lines, error)) {
            return false;
        }
    } else {
        buffer_append(lines, text_trim(str_from(text)));
        buffer_append_char(lines, '\n');
    }
    return lines->length <= COMPILER_MAX_SOURCE_BYTES ||
           error_set(error, "the definitions are longer than %d MiB",
                     COMPILER_MAX_SOURCE_BYTES >> 20);
}

const Option DEFINE_OPTIONS[] = {
    {.name = "define",
     .letter = 'D',
     .value = "NAME=VALUE|FILE",
     .help = "a constant that only running Python would give, or a file of them; may be repeated",
     .parse = parse_define},
    {0},
};
