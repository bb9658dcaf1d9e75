#include "compiler/plain/lines.h"

#include <limits.h>

enum { LEAST_PIECE = 16 };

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
    int steps = kind == BREAK_BRACKET ? LINES_WIDTH : 0;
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
    return margin < LINES_WIDTH ? LINES_WIDTH - margin : 0;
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
        margin = hanging + (last.depth > least_depth ? LINES_INDENT : 0);
    }
    buffer_append_repeated(out, ' ', margin);
    buffer_append(out, text);
    buffer_append_char(out, '\n');
    char *end = out->data + out->length;
    for (char *glue = out->data + start; (glue = memchr(glue, GLUE[0], (size_t)(end - glue)));) {
        *glue = ' ';
    }
}

Str lines_trimmed(Str text) {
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
    size_t margin = (size_t)indentation * LINES_INDENT;
    size_t hanging = margin + (text_ends_with(text, STR("{")) ? 2 * LINES_INDENT : LINES_INDENT);
    const char *stop = memchr(text.data, '\n', text.length);
    bool moves_down = stop && stop[-1] != '{' && end[-1] == ';';
    size_t half = moves_down ? find_second_half(str_between(text.data, stop)) : 0;
    for (stop = half > 0 ? text.data + half : stop; stop;
         stop = memchr(text.data, '\n', text.length)) {
        write_broken(out, margin, hanging, lines_trimmed(str_between(text.data, stop)));
        text = lines_trimmed(str_between(stop, end));
        margin = hanging;
    }
    write_broken(out, margin, hanging, text);
}

void lines_add(Printer *printer, Str text) {
    if (!printer->defers_breaks || str_has(text, '\n')) {
        lines_write(printer->body, printer->indentation, text);
        return;
    }
    buffer_append_repeated(printer->body, ' ', (size_t)printer->indentation * LINES_INDENT);
    buffer_append(printer->body, text);
    buffer_append_char(printer->body, '\n');
}

void lines_break_all(Printer *printer, Str lines) {
    for (Str line; text_next_line(&lines, &line);) {
        size_t margin = strspn(line.data, " ");
        lines_write(printer->body, (unsigned)(margin / LINES_INDENT),
                    (Str){line.data + margin, line.length - margin});
    }
}

Str lines_take_from(Printer *printer, size_t place) {
    Buffer *body = printer->body;
    Str text =
        arena_copy(printer->arena, (Str){buffer_text(body).data + place, body->length - place});
    body->length = place;
    return text;
}

void lines_insert(Printer *printer, size_t place, Str line) {
    Str rest = lines_take_from(printer, place);
    lines_add(printer, line);
    buffer_append(printer->body, rest);
}

bool lines_fits(const Printer *printer, size_t length) {
    return (size_t)printer->indentation * LINES_INDENT + length <= LINES_WIDTH;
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
    printer->body->length -= (size_t)printer->indentation * LINES_INDENT + strlen("}\n");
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
