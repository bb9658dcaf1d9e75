#include "compiler/plain/comments.h"

#include "compiler/plain/lines.h"

static const Source *source_of(const Printer *printer) {
    return program_source(printer->program, printer->routine->instance->function->node);
}

// From its `#` on, or empty. Remarks to Python's tools are left out.
static Str comment_in(Str line) {
    char quote = 0;
    for (size_t i = str_has(line, '#') ? 0 : line.length; i < line.length; i++) {
        char byte = line.data[i];
        if (byte == '#' && !quote) {
            Str comment = lines_trimmed(str_between(line.data + i, line.data + line.length));
            bool is_directive = str_starts_with(comment, STR("# noqa")) ||
                                str_starts_with(comment, STR("# type:")) ||
                                str_starts_with(comment, STR("# fmt:"));
            return is_directive ? STR("") : comment;
        }
        i += byte == '\\';
        if (byte == quote || (!quote && (byte == '"' || byte == '\''))) {
            quote = (char)(quote ? 0 : byte);
        }
    }
    return STR("");
}

static void write_comment(Buffer *out, size_t margin, Str comment) {
    buffer_append_repeated(out, ' ', margin);
    BUFFER_LITERAL(out, "//");
    buffer_append(out, (Str){comment.data + 1, comment.length - 1});
    buffer_append_char(out, '\n');
}

void comments_add(Printer *printer, Str comment) {
    if (comment.length > 0) {
        write_comment(printer->body, (size_t)printer->indentation * LINES_INDENT, comment);
    }
}

Str comments_reach(Printer *printer, const Node *statement) {
    const Source *source = source_of(printer);
    uint32_t last = note_of(printer, statement)->last_line;
    while (printer->line < last) {
        Str line = source_line(source, ++printer->line);
        Str comment = comment_in(line);
        if (printer->line == statement->line && last == statement->line) {
            return comment;
        }
        comments_add(printer, comment);
        if (printer->line < statement->line && lines_trimmed(line).length == 0) {
            lines_blank(printer);
        }
    }
    return STR("");
}

void comments_remark(Printer *printer, Str comment) {
    if (comment.length > 0) {
        printer->body->length--;
        write_comment(printer->body, 2, comment);
    }
}

bool comments_precede(const Printer *printer, const Node *statement) {
    for (uint32_t line = printer->line + 1; line <= note_of(printer, statement)->last_line;
         line++) {
        if (comment_in(source_line(source_of(printer), line)).length > 0) {
            return true;
        }
    }
    return false;
}

// With the line that closes a bracket of a parameter's type, which has no node.
static uint32_t last_line_of(const Source *source, const Node *node) {
    uint32_t last = node->kind == NODE_BLOCK || node->kind == NODE_ABSENT ? 0 : node->line;
    for (size_t i = 0; node->kind == NODE_STRING && i < node->text->length; i++) {
        last += node->text->data[i] == '\n';
    }
    FOR_EACH_CHILD(child, node) {
        uint32_t inner = last_line_of(source, child);
        last = MAX(last, inner);
    }
    bool may_go_on = node->kind == NODE_PARAMETER && last < source->line_count;
    Str next = may_go_on ? lines_trimmed(source_line(source, last + 1)) : STR("");
    return last + (str_starts_with(next, STR("]")) || str_starts_with(next, STR("),")));
}

Str comments_of_parameter(Printer *printer, size_t position) {
    const Node *definition = printer->routine->instance->function->node;
    const Source *source = source_of(printer);
    uint32_t before = position > 0
                          ? last_line_of(source, node_child(definition->child, position - 1))
                          : definition->line;
    uint32_t last = last_line_of(source, node_child(definition->child, position));
    Str text = STR("");
    for (uint32_t line = before + 1; line <= last; line++) {
        Str comment = comment_in(source_line(source, line));
        if (comment.length > 0) {
            text = FORMAT(printer, "$0\n//$1", text, (Str){comment.data + 1, comment.length - 1});
        }
    }
    return text.length > 0 ? FORMAT(printer, "$0\n", text) : text;
}

void comments_skip(Printer *printer, const Node *node) {
    uint32_t last = last_line_of(source_of(printer), node);
    printer->line = MAX(printer->line, last);
}

// Only a first paragraph that is too wide is filled anew: later ones may be lists. Returns the
// rest.
static Str write_summary(Str text, Buffer *out) {
    const size_t room = LINES_WIDTH - strlen("// ");
    const char *end = text.data;
    bool is_wide = false;
    for (Str rest = text, line; text_next_line(&rest, &line) && lines_trimmed(line).length > 0;) {
        is_wide |= lines_trimmed(line).length > room;
        end = line.data + line.length;
    }
    if (!is_wide) {
        return text;
    }
    size_t used = 0;
    for (Str rest = str_between(text.data, end); rest.length > 0;) {
        Str word = {rest.data, MIN(strcspn(rest.data, " \n"), rest.length)};
        bool fits = used > 0 && used + 1 + word.length <= room;
        buffer_append(out, fits ? STR(" ") : used > 0 ? STR("\n// ") : STR("// "));
        buffer_append(out, lines_trimmed(word));
        used = (fits ? used + 1 : 0) + word.length;
        rest = lines_trimmed(str_between(word.data + word.length, end));
    }
    buffer_append_char(out, '\n');
    return str_between(MIN(end + 1, text.data + text.length), text.data + text.length);
}

static void write_docstring(Str literal, Buffer *out) {
    const char *end = literal.data + literal.length;
    const char *cursor = literal.data + strcspn(literal.data, "\"'");
    size_t quotes = end - cursor >= 6 && cursor[1] == cursor[0] ? 3 : 1;
    Str text = write_summary(lines_trimmed(str_between(cursor + quotes, end - quotes)), out);
    for (cursor = text.data, end = text.data + text.length; cursor < end;) {
        const char *stop = memchr(cursor, '\n', (size_t)(end - cursor));
        Str line = lines_trimmed(str_between(cursor, stop ? stop : end));
        buffer_append(out, line.length > 0 ? STR("// ") : STR("//"));
        buffer_append(out, line);
        buffer_append_char(out, '\n');
        cursor = stop ? stop + 1 : end;
    }
}

void comments_describe(Printer *printer, const Node *definition, Buffer *out) {
    const Source *source = program_source(printer->program, definition);
    uint32_t first = definition->definition->first_line;
    while (first > 1 && str_starts_with(lines_trimmed(source_line(source, first - 1)), STR("#"))) {
        first--;
    }
    for (; first < definition->definition->first_line; first++) {
        Str comment = comment_in(source_line(source, first));
        if (comment.length > 0) {
            write_comment(out, 0, comment);
        }
    }
    const Node *statement = node_child(definition, 1)->child;
    if (node_is_docstring(statement) && statement->child->kind == NODE_STRING) {
        write_docstring(*statement->child->text, out);
    }
}
