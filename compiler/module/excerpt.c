#include "compiler/module/excerpt.h"

#include "compiler/syntax/unicode.h"

static size_t indent_of(Str line) {
    return strspn(line.data, " \t");
}

// Comments that are indented as far as the body belong to it, whatever stands between them.
static uint32_t last_line_by_tokens(const Source *source, const Definition *definition) {
    uint32_t last = definition->last_line;
    for (uint32_t number = last + 1; definition->body_column > 0 && number <= source->line_count;
         number++) {
        Str line = source_line(source, number);
        size_t indent = indent_of(line);
        if (indent < line.length && line.data[indent] != '#') {
            break;
        }
        last = indent < line.length && indent >= definition->body_column ? number : last;
    }
    return last;
}

// Any indented line belongs to the body, up to the first line at the margin.
static uint32_t last_line_by_margin(const Source *source, const Definition *definition) {
    uint32_t last = definition->last_line;
    for (uint32_t number = last + 1; number <= source->line_count; number++) {
        Str line = source_line(source, number);
        if (line.length > 0 && indent_of(line) == 0) {
            break;
        }
        last = indent_of(line) < line.length ? number : last;
    }
    return last;
}

// Warp counts lines in a way that these characters upset, and then quotes the wrong ones.
static void check_line_breaks(const Source *source, Str text) {
    for (size_t i = 0, size = 0; i < text.length; i += size) {
        uint32_t character = 0;
        size = text_decode((Str){text.data + i, text.length - i}, &character);
        if (unicode_is_odd_line_break(character)) {
            source_unsupported(source, text.data + i - source->text.data,
                               "the character U+%04X inside a kernel or function", character);
        }
    }
}

Str excerpt_of(const Module *module, const Node *function) {
    const Source *source = module->source;
    const Definition *definition = function->definition;
    uint32_t last = module->target->source_ends_at_margin ? last_line_by_margin(source, definition)
                                                          : last_line_by_tokens(source, definition);
    Str text = str_between(source->text.data + source->line_starts[definition->first_line],
                           source->text.data + source->line_starts[last + 1]);
    if (!source->is_plain) {
        check_line_breaks(source, text);
    }
    return text;
}

void excerpt_append(const Source *source, Buffer *out, Str text) {
    if (!source->has_trailing_blanks) {
        buffer_append(out, text);
        return;
    }
    const char *end = text.data + text.length;
    const char *pending = text.data;
    for (const char *line = pending, *newline; (newline = memchr(line, '\n', (size_t)(end - line)));
         line = newline + 1) {
        bool may_be_blank = newline > line && (newline[-1] == ' ' || newline[-1] == '\t');
        if (may_be_blank && line + strspn(line, " \t") == newline) {
            buffer_append(out, str_between(pending, line));
            pending = newline;
        }
    }
    buffer_append(out, str_between(pending, end));
}
