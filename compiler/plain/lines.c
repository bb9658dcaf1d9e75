#include "compiler/plain/lines.h"

#include <limits.h>

enum { LINE_WIDTH = 100, INDENT = 4, LEAST_PIECE = 16 };

// A line is broken after one of these, at the earliest kind within the fewest brackets.
typedef enum {
    BREAK_NONE,
    BREAK_LIST,
    BREAK_CHOICE,
    BREAK_OR,
    BREAK_AND,
    BREAK_COMPARISON,
    BREAK_SUM,
    BREAK_PRODUCT,
    BREAK_BRACKET,
    BREAK_KINDS
} BreakKind;

typedef struct {
    size_t end; // of the piece before it
    int depth;  // in brackets
    int cost;
} Break;

// Of the space at `cursor`.
static BreakKind break_kind(const char *cursor) {
    static const uint8_t AFTER[UINT8_MAX + 1] = {
        [','] = BREAK_LIST,       [';'] = BREAK_LIST,       ['?'] = BREAK_CHOICE,
        [':'] = BREAK_CHOICE,     ['|'] = BREAK_OR,         ['&'] = BREAK_AND,
        ['<'] = BREAK_COMPARISON, ['>'] = BREAK_COMPARISON, ['='] = BREAK_COMPARISON,
        ['+'] = BREAK_SUM,        ['-'] = BREAK_SUM,        ['*'] = BREAK_PRODUCT,
        ['/'] = BREAK_PRODUCT,    ['%'] = BREAK_PRODUCT};
    BreakKind kind = AFTER[(uint8_t)cursor[-1]];
    if (kind <= BREAK_LIST) {
        return kind;
    }
    bool is_operator = cursor[-2] == ' ' || (cursor[-3] == ' ' && strchr("|&<>=!", cursor[-2]));
    return is_operator && (cursor[-1] != '=' || cursor[-2] != ' ') ? kind : BREAK_NONE;
}

// A scrap on a line of its own is worse than a break further in. A bracket is the last resort.
static int break_cost(BreakKind kind, int depth, size_t shortest) {
    int steps = kind == BREAK_BRACKET ? LINE_WIDTH : 0;
    steps += shortest < LEAST_PIECE && kind != BREAK_LIST ? 2 : 0;
    return 2 * ((depth + steps) * BREAK_KINDS + (int)kind) + (shortest < LEAST_PIECE);
}

// The last of the best that lie from `first` to `room`, or the first after them. Its `end` is 0 if
// there is none.
static Break find_break(Str text, size_t first, size_t room, int depth) {
    Break best = {0};
    for (size_t i = 0; i < text.length && (i <= room || best.end == 0); i++) {
        char byte = text.data[i];
        BreakKind kind = BREAK_NONE;
        if (byte == '"') {
            for (i++; i < text.length && text.data[i] != '"'; i++) {
                i += text.data[i] == '\\';
            }
        } else if (byte == '(' || byte == '[' || byte == '{') {
            depth++;
            kind = byte == '(' && i < room ? BREAK_BRACKET : BREAK_NONE;
        } else if (byte == ')' || byte == ']' || byte == '}') {
            depth--;
        } else if (byte == ' ' && i >= 3) {
            kind = break_kind(text.data + i);
        }
        if (kind != BREAK_NONE && i > first) {
            int cost = break_cost(kind, depth, MIN(i, text.length - i));
            if (best.end == 0 || cost <= best.cost) {
                best = (Break){i + (kind == BREAK_BRACKET), depth, cost};
            }
        }
    }
    return best;
}

// Where the text goes on after its `=`, or after the `>>>(` of a launch. Otherwise 0.
static size_t find_second_half(Str text) {
    for (size_t i = 3; i + 1 < text.length && text.data[i] != '"'; i++) {
        if (text.data[i] == '(' && !memchr(text.data, '<', i)) {
            return 0;
        }
        if ((text.data[i] == '=' && text.data[i + 1] == ' ' && !strchr("<>=!", text.data[i - 1])) ||
            (text.data[i] == '(' && memcmp(text.data + i - 3, ">>>", 3) == 0)) {
            return i + 1;
        }
    }
    return 0;
}

// A launch's arguments, and a value that fits a line, move down whole.
static Break find_first_break(Str text, size_t room, size_t next_room) {
    size_t half = text.data[text.length - 1] == ';' ? find_second_half(text) : 0;
    bool moves = half > 0 && (text.data[half - 1] == '(' || text.length - half - 1 <= next_room);
    return moves ? (Break){half, .depth = text.data[half - 1] == '('}
                 : find_break(text, half, room, 0);
}

static size_t room_after(size_t margin) {
    return margin < LINE_WIDTH ? LINE_WIDTH - margin : 0;
}

Str lines_glued(Printer *printer, Str text) {
    size_t start = code_begin(printer);
    for (size_t i = 0; i < text.length; i++) {
        buffer_append_char(printer->stack, (char)(text.data[i] == ' ' ? GLUE[0] : text.data[i]));
    }
    return code_end(printer, start);
}

// Its first line has the first margin, and the others at least the second.
static void write_broken(Buffer *out, size_t margin, size_t hanging, Str text) {
    size_t start = out->length;
    Break last = {0};
    int least_depth = INT_MAX;
    while (text.length > room_after(margin) && !str_contains(text, STR("//"))) {
        last = last.end == 0 ? find_first_break(text, room_after(margin), room_after(hanging))
                             : find_break(text, 0, room_after(margin), last.depth);
        if (last.end == 0) {
            break;
        }
        buffer_append_repeated(out, ' ', margin);
        buffer_append(out, (Str){text.data, last.end});
        buffer_append_char(out, '\n');
        text = str_between(text.data + last.end + (text.data[last.end] == ' '),
                           text.data + text.length);
        least_depth = MIN(least_depth, last.depth);
        margin = hanging + (last.depth > least_depth ? INDENT : 0);
    }
    buffer_append_repeated(out, ' ', margin);
    buffer_append(out, text);
    buffer_append_char(out, '\n');
    char *end = out->data + out->length;
    for (char *glue = out->data + start; (glue = memchr(glue, GLUE[0], (size_t)(end - glue)));) {
        *glue = ' ';
    }
}

// A backslash at the end would continue a comment into the next line.
static Str trimmed(Str text) {
    while (text.length > 0 && (unsigned char)text.data[0] <= ' ') {
        text = (Str){text.data + 1, text.length - 1};
    }
    while (text.length > 0 && ((unsigned char)text.data[text.length - 1] <= ' ' ||
                               text.data[text.length - 1] == '\\')) {
        text.length--;
    }
    return text;
}

void lines_write(Buffer *out, unsigned indentation, Str text) {
    const char *end = text.data + text.length;
    size_t margin = (size_t)indentation * INDENT;
    size_t hanging = margin + (text_ends_with(text, STR("{")) ? 2 * INDENT : INDENT);
    const char *stop = memchr(text.data, '\n', text.length);
    bool moves_down = stop && stop[-1] != '{' && end[-1] == ';';
    size_t half = moves_down ? find_second_half(str_between(text.data, stop)) : 0;
    for (stop = half > 0 ? text.data + half : stop; stop;
         stop = memchr(text.data, '\n', text.length)) {
        write_broken(out, margin, hanging, trimmed(str_between(text.data, stop)));
        text = trimmed(str_between(stop, end));
        margin = hanging;
    }
    write_broken(out, margin, hanging, text);
}

void lines_add(Printer *printer, Str text) {
    if (!printer->defers_breaks || str_has(text, '\n')) {
        lines_write(printer->body, printer->indentation, text);
        return;
    }
    buffer_append_repeated(printer->body, ' ', (size_t)printer->indentation * INDENT);
    buffer_append(printer->body, text);
    buffer_append_char(printer->body, '\n');
}

void lines_break_all(Printer *printer, Str lines) {
    for (Str line; text_next_line(&lines, &line);) {
        size_t margin = strspn(line.data, " ");
        lines_write(printer->body, (unsigned)(margin / INDENT),
                    (Str){line.data + margin, line.length - margin});
    }
}

void lines_insert(Printer *printer, size_t place, Str line) {
    Buffer *body = printer->body;
    Str rest = arena_copy(printer->arena, (Str){body->data + place, body->length - place});
    body->length = place;
    lines_add(printer, line);
    buffer_append(body, rest);
}

bool lines_fits(const Printer *printer, size_t length) {
    return (size_t)printer->indentation * INDENT + length <= LINE_WIDTH;
}

bool lines_no_code_since(const Printer *printer, size_t place) {
    const Buffer *body = printer->body;
    for (size_t i = place; i < body->length; i++) {
        if (body->data[i] == '/') {
            i = (size_t)((char *)memchr(body->data + i, '\n', body->length - i) - body->data);
        } else if (body->data[i] != ' ' && body->data[i] != '\n') {
            return false;
        }
    }
    return true;
}

void lines_open(Printer *printer, Str head) {
    LINE(printer, "$0 {", head);
    printer->indentation++;
}

void lines_close(Printer *printer) {
    Buffer *body = printer->body;
    body->length -= body->length > 1 && body->data[body->length - 2] == '\n';
    printer->indentation--;
    lines_add(printer, STR("}"));
}

void lines_take_back(Printer *printer) {
    printer->body->length -= (size_t)printer->indentation * INDENT + strlen("}\n");
}

void lines_reopen(Printer *printer, Str head) {
    lines_take_back(printer);
    lines_open(printer, FORMAT(printer, "} $0", head));
}

void lines_blank(Printer *printer) {
    Buffer *body = printer->body;
    if (body->length > 1 && !strchr("{\n", body->data[body->length - 2])) {
        buffer_append_char(body, '\n');
    }
}

static const Source *source_of(const Printer *printer) {
    return program_source(printer->program, printer->routine->instance->function->node);
}

// From its `#` on, or empty. Remarks to Python's tools are left out.
static Str comment_in(Str line) {
    char quote = 0;
    for (size_t i = str_has(line, '#') ? 0 : line.length; i < line.length; i++) {
        char byte = line.data[i];
        if (byte == '#' && !quote) {
            Str comment = trimmed(str_between(line.data + i, line.data + line.length));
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

void lines_comment(Printer *printer, Str comment) {
    if (comment.length > 0) {
        write_comment(printer->body, (size_t)printer->indentation * INDENT, comment);
    }
}

Str lines_reach(Printer *printer, const Node *statement) {
    const Source *source = source_of(printer);
    uint32_t last = note_of(printer, statement)->last_line;
    while (printer->line < last) {
        Str line = source_line(source, ++printer->line);
        Str comment = comment_in(line);
        if (printer->line == statement->line && last == statement->line) {
            return comment;
        }
        lines_comment(printer, comment);
        if (printer->line < statement->line && trimmed(line).length == 0) {
            lines_blank(printer);
        }
    }
    return STR("");
}

void lines_remark(Printer *printer, Str comment) {
    if (comment.length > 0) {
        printer->body->length--;
        write_comment(printer->body, 2, comment);
    }
}

bool lines_has_comments(const Printer *printer, const Node *statement) {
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
    Str next = may_go_on ? trimmed(source_line(source, last + 1)) : STR("");
    return last + (str_starts_with(next, STR("]")) || str_starts_with(next, STR("),")));
}

Str lines_of_parameter(Printer *printer, size_t position) {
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

void lines_skip(Printer *printer, const Node *node) {
    uint32_t last = last_line_of(source_of(printer), node);
    printer->line = MAX(printer->line, last);
}

static void write_docstring(Str literal, Buffer *out) {
    const char *end = literal.data + literal.length;
    const char *cursor = literal.data + strcspn(literal.data, "\"'");
    size_t quotes = end - cursor >= 6 && cursor[1] == cursor[0] ? 3 : 1;
    Str text = trimmed(str_between(cursor + quotes, end - quotes));
    for (cursor = text.data, end = text.data + text.length; cursor < end;) {
        const char *stop = memchr(cursor, '\n', (size_t)(end - cursor));
        Str line = trimmed(str_between(cursor, stop ? stop : end));
        buffer_append(out, line.length > 0 ? STR("// ") : STR("//"));
        buffer_append(out, line);
        buffer_append_char(out, '\n');
        cursor = stop ? stop + 1 : end;
    }
}

void lines_describe(Printer *printer, const Node *definition, Buffer *out) {
    const Source *source = program_source(printer->program, definition);
    uint32_t first = definition->definition->first_line;
    while (first > 1 && str_starts_with(trimmed(source_line(source, first - 1)), STR("#"))) {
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
