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

static size_t margin_of(const Source *source, const Definition *definition) {
    return indent_of(source_line(source, definition->first_line));
}

// Any line that is indented further than the definition belongs to it, up to one that is not.
static uint32_t last_line_by_margin(const Source *source, const Definition *definition) {
    uint32_t last = definition->last_line;
    for (uint32_t number = last + 1; number <= source->line_count; number++) {
        Str line = source_line(source, number);
        if (indent_of(line) < line.length && indent_of(line) <= margin_of(source, definition)) {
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

Str excerpt_of(const Program *program, const Node *function) {
    const Source *source = program_source(program, function);
    const Definition *definition = function->definition;
    uint32_t last = program->target->source_ends_at_margin
                        ? last_line_by_margin(source, definition)
                        : last_line_by_tokens(source, definition);
    return str_between(source->text.data + source->line_starts[definition->first_line],
                       source->text.data + source->line_starts[last + 1]);
}

void excerpt_check(const Program *program, const Node *function) {
    const Source *source = program_source(program, function);
    Str text = excerpt_of(program, function);
    if (!source->is_plain) {
        check_line_breaks(source, text);
    }
    Str margin = {text.data, margin_of(source, function->definition)};
    for (Str line; margin.length > 0 && text_next_line(&text, &line);) {
        if (indent_of(line) < line.length && !str_starts_with(line, margin)) {
            source_unsupported(source, line.data - source->text.data,
                               "a line that is indented less than its function");
        }
    }
}

void excerpt_append(const Program *program, const Node *function, Buffer *out, Str text) {
    const Source *source = program_source(program, function);
    size_t margin = margin_of(source, function->definition);
    if (margin == 0 && !source->has_trailing_blanks) {
        buffer_append(out, text);
        return;
    }
    const char *end = text.data + text.length;
    for (const char *line = text.data; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const char *next = newline ? newline + 1 : end;
        if (line == source->text.data || line[-1] == '\n') {
            size_t indent = strspn(line, " \t");
            line += line + indent == newline || indent < margin ? indent : margin;
        }
        buffer_append(out, str_between(line, next));
        line = next;
    }
}
