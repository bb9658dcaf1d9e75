#include "compiler/diagnostic.h"

#include "compiler/syntax/unicode.h"

// A longer line is shown only around the caret.
enum { SHOWN_BEFORE = 120, SHOWN_IN_ALL = 200 };

static const char *skip_characters(const char *cursor, const char *end, size_t count) {
    for (; cursor < end && count > 0; count--) {
        do {
            cursor++;
        } while (cursor < end && text_is_continuation(*cursor));
    }
    return cursor;
}

// The line is the user's: its control characters and broken bytes must not reach a terminal.
static void append_printable(Buffer *out, const char *cursor, const char *end) {
    while (cursor < end) {
        uint32_t character = 0;
        size_t size = text_decode(str_between(cursor, end), &character);
        bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
        buffer_append(out,
                      size && (!is_control || character == '\t') ? (Str){cursor, size} : STR("?"));
        cursor += size ? size : 1;
    }
}

void diagnostic_render(const Diagnostic *diagnostic, Buffer *out) {
    static const char *const KINDS[] = {[DIAGNOSTIC_ERROR] = "error",
                                        [DIAGNOSTIC_UNSUPPORTED] = "not supported",
                                        [DIAGNOSTIC_WARNING] = "warning"};
    buffer_printf(out, "%s:%u:%u: %s: %s\n    ", diagnostic->file_name, diagnostic->line,
                  diagnostic->column, KINDS[diagnostic->kind], diagnostic->message);
    const char *end = diagnostic->source_line.data + diagnostic->source_line.length;
    size_t before = diagnostic->column - 1;
    size_t hidden = before > SHOWN_BEFORE ? before - SHOWN_BEFORE : 0;
    const char *start = skip_characters(diagnostic->source_line.data, end, hidden);
    const char *caret = skip_characters(start, end, before - hidden);
    append_printable(out, start, skip_characters(start, end, SHOWN_IN_ALL));
    BUFFER_LITERAL(out, "\n    ");
    for (const char *cursor = start; cursor < caret; cursor = skip_characters(cursor, end, 1)) {
        buffer_append_char(out, *cursor == '\t' ? '\t' : ' ');
    }
    BUFFER_LITERAL(out, "^\n");
}
