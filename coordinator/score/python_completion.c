#include "coordinator/score/python_completion.h"

#include "common/text.h"

#include <ctype.h>

static bool is_fence(Str line) {
    line = text_trim(line);
    return str_starts_with(line, STR("```")) || str_starts_with(line, STR("~~~"));
}

// As in `RADIUS = 3` or `steps: int = 4`.
static bool is_assignment(Str line) {
    size_t name = 0;
    while (name < line.length &&
           (isalnum((unsigned char)line.data[name]) || line.data[name] == '_')) {
        name++;
    }
    Str rest = text_trim(str_between(line.data + name, line.data + line.length));
    return name > 0 && (str_starts_with(rest, STR("=")) ||
                        (str_starts_with(rest, STR(":")) && str_contains(rest, STR(" = "))));
}

static bool opens_statement(Str line) {
    static const char *const OPENERS[] = {"@", "def ", "class ", "import ", "from ", "# ", NULL};
    const char *const *opener = OPENERS;
    while (*opener && !str_starts_with(line, str_from(*opener))) {
        opener++;
    }
    return *opener || is_assignment(line);
}

// Outside fences, code goes on until a line at the margin is neither a statement nor the end of
// one.
static bool continues_code(Str line) {
    return line.length == 0 || str_has(STR(" \t\r)]}"), line.data[0]) || opens_statement(line);
}

// Takes the next fenced block, or run of bare code, off the text.
static bool next_block(Str *rest, Str *block) {
    Str line;
    do {
        if (!text_next_line(rest, &line)) {
            return false;
        }
    } while (!is_fence(line) && !opens_statement(line));
    bool is_fenced = is_fence(line);
    const char *start = is_fenced ? rest->data : line.data;
    Str before = *rest;
    while (text_next_line(rest, &line) && !is_fence(line) && (is_fenced || continues_code(line))) {
        before = *rest;
    }
    *block = str_between(start, before.data);
    *rest = is_fenced ? *rest : before;
    return true;
}

static bool has_decorator(Str block, const char *name) {
    for (Str line; text_next_line(&block, &line);) {
        if (str_starts_with(line, STR("@")) && str_contains(line, str_from(name))) {
            return true;
        }
    }
    return false;
}

// The last block with a kernel, after the functions and structs since the kernel before it.
void python_completion_code(Str text, Buffer *code) {
    size_t start = code->length;
    Buffer support = {0};
    for (Str block; next_block(&text, &block);) {
        if (has_decorator(block, "kernel")) {
            code->length = start;
            buffer_append(code, buffer_text(&support));
            buffer_append(code, block);
            buffer_clear(&support);
        } else if (has_decorator(block, "func") || has_decorator(block, "struct")) {
            buffer_append(&support, block);
            buffer_append_char(&support, '\n');
        }
    }
    buffer_free(&support);
}
