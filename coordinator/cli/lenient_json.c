#include "coordinator/cli/lenient_json.h"

#include "common/text.h"

#include <ctype.h>

enum { QUOTED_BYTES = 24 };

static char *end_of_string(char *quote) {
    char *cursor = quote + 1;
    while (*cursor && *cursor != '"') {
        cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
    }
    return cursor + (*cursor == '"');
}

// NULL unless a whole comment starts here.
static char *end_of_comment(char *cursor) {
    if (cursor[0] == '/' && cursor[1] == '/') {
        return cursor + strcspn(cursor, "\r\n");
    }
    char *close = cursor[0] == '/' && cursor[1] == '*' ? strstr(cursor + 2, "*/") : NULL;
    return close ? close + 2 : NULL;
}

// Comments and trailing commas turn into spaces, which keeps the place of every error. cJSON_Minify
// would not do: it also drops a lone slash, and so reads 98/1/1 as 9811.
static void blank_extensions(char *cursor) {
    char *last_comma = NULL;
    while (*cursor) {
        char *comment_end = end_of_comment(cursor);
        if (comment_end) {
            for (; cursor < comment_end; cursor++) {
                *cursor = isspace((unsigned char)*cursor) ? *cursor : ' ';
            }
        } else if (*cursor == '/') {
            return;
        } else if (isspace((unsigned char)*cursor)) {
            cursor++;
        } else {
            if (last_comma && (*cursor == '}' || *cursor == ']')) {
                *last_comma = ' ';
            }
            last_comma = *cursor == ',' ? cursor : NULL;
            cursor = *cursor == '"' ? end_of_string(cursor) : cursor + 1;
        }
    }
}

// cJSON would silently cut a string there.
static const char *find_escaped_nul(const char *text) {
    for (; *text; text++) {
        if (strncmp(text, "\\u0000", 6) == 0) {
            return text;
        }
        text += text[0] == '\\' && text[1];
    }
    return NULL;
}

static void refuse_at(const char *name, const char *text, const char *place, Error *error) {
    unsigned line = 1;
    const char *line_start = text;
    for (const char *cursor = text; cursor < place; cursor++) {
        if (*cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n')) {
            line++;
            line_start = cursor + 1;
        }
    }
    if (*place == '\0') {
        error_set(error, "%s:%u: the JSON ends too early", name, line);
        return;
    }
    // cJSON may point one byte into the word that it refuses.
    while (place > line_start && !isspace((unsigned char)place[-1]) && !strchr("{[,:", place[-1])) {
        place--;
    }
    Str quoted = {place, strcspn(place, "\r\n")};
    quoted.length = quoted.length < QUOTED_BYTES ? quoted.length : QUOTED_BYTES;
    error_set(error, "%s:%u: not valid JSON at or just before: %.*s", name, line, STR_ARGS(quoted));
}

static cJSON *parse_utf8(const char *name, char *text, Error *error) {
    text += str_starts_with(str_from(text), TEXT_BYTE_ORDER_MARK) ? TEXT_BYTE_ORDER_MARK.length : 0;
    blank_extensions(text);
    if (text[strspn(text, " \t\r\n")] == '\0') {
        error_set(error, "%s is empty", name);
        return NULL;
    }
    const char *fault = find_escaped_nul(text);
    cJSON *root = fault ? NULL : cJSON_ParseWithOpts(text, &fault, true);
    if (!root) {
        refuse_at(name, text, fault, error);
    }
    return root;
}

cJSON *lenient_json_parse(const char *name, Str bytes, Error *error) {
    Buffer text = {0};
    cJSON *root = NULL;
    if (text_append_as_utf8(bytes, &text) && strlen(buffer_cstring(&text)) == text.length) {
        root = parse_utf8(name, text.data, error);
    } else {
        error_set(error, "%s is not text in UTF-8 or UTF-16; save it as UTF-8", name);
    }
    buffer_free(&text);
    return root;
}
