#include "coordinator/cli/values.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"
#include "coordinator/cli/nearest.h"

#include <stdlib.h>

#define SEPARATORS ", \t\r\n"

bool values_parse_flag(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    static const char *const NO_AND_YES[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(NO_AND_YES); i++) {
        if (nearest_is_exact(text_trim(str_from(text)), NO_AND_YES[i])) {
            *(bool *)field = i % 2 == 1;
            return true;
        }
    }
    return error_set(error, "'%s' is neither true nor false", text);
}

bool values_parse_text(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    *(const char **)field = text;
    return text[0] != '\0' || error_set(error, "the value is empty");
}

// A shell leaves the tilde of `--output=~/data` alone, and a config file meets no shell at all.
bool values_parse_path(const Option *option, const char *text, void *field, Error *error) {
    if (!values_parse_text(option, text, &text, error)) {
        return false;
    }
    Path *path = field;
    const char *home = getenv("HOME");
    bool is_in_home = home && text[0] == '~' && (text[1] == '/' || text[1] == '\0');
    *path = path_format("%s%s", is_in_home ? home : "", text + is_in_home);
    return strlen(path->text) < PATH_MAX ||
           error_set(error, "the path is longer than the limit of %d bytes", PATH_MAX - 1);
}

bool values_parse_choice(const Option *option, const char *text, void *field, Error *error) {
    size_t position = 0;
    if (!values_find_choice(option->choices, text_trim(str_from(text)), option->name, &position,
                            error)) {
        return false;
    }
    unsigned value = (unsigned)position;
    memcpy(field, &value, sizeof value);
    return true;
}

bool values_next_item(const char **list, Str *item) {
    const char *start = *list + strspn(*list, SEPARATORS);
    *item = (Str){start, strcspn(start, SEPARATORS)};
    *list = start + item->length;
    return item->length > 0;
}

bool values_find_choice(const char *const *choices, Str word, const char *noun, size_t *position,
                        Error *error) {
    Nearest nearest = {.word = word};
    for (size_t i = 0; choices[i]; i++) {
        if (nearest_is_exact(word, choices[i])) {
            *position = i;
            return true;
        }
        nearest_consider(&nearest, choices[i]);
    }
    Buffer advice = {0};
    if (nearest.name) {
        buffer_printf(&advice, "; did you mean '%s'?", nearest.name);
    }
    buffer_printf(&advice, "%s Choose from ", nearest.name ? "" : ".");
    for (size_t i = 0; choices[i]; i++) {
        buffer_printf(&advice, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    error_set(error, "unknown %s '%.*s'%s", noun, STR_ARGS(word), buffer_cstring(&advice));
    buffer_free(&advice);
    return false;
}
