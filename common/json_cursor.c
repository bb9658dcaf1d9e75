#include "common/json_cursor.h"

#include "common/memory.h"
#include "common/text.h"

#include <ctype.h>

enum { WORD_BYTES = sizeof(uint64_t) };

static bool fail(JsonCursor *cursor, const char *problem) {
    if (!cursor->problem) {
        cursor->problem = cursor->next < cursor->end ? problem : "the text ends too early";
    }
    return false;
}

// Names the habits of other languages, where one of them is what stands in the way.
static bool fail_expecting(JsonCursor *cursor, const char *problem) {
    static const struct {
        Str start;
        const char *problem;
    } HABITS[] = {
        {STR_INIT("NaN"), "JSON has no NaN"},
        {STR_INIT("Infinity"), "JSON has no Infinity"},
        {STR_INIT("'"), "JSON strings take double quotes"},
        {STR_INIT("/"), "JSON has no comments"},
        {STR_INIT("#"), "JSON has no comments"},
        {STR_INIT("```"), "a Markdown fence"},
    };
    for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
        if (str_starts_with(str_between(cursor->next, cursor->end), HABITS[i].start)) {
            problem = HABITS[i].problem;
        }
    }
    return fail(cursor, problem);
}

JsonCursor json_cursor_start(Str text, Buffer *strings) {
    // Decoding never lengthens a string, so one reservation keeps every result in place.
    buffer_clear(strings);
    buffer_reserve(strings, text.length + WORD_BYTES);
    return (JsonCursor){text.data, text.data, text.data + text.length, strings, NULL, false};
}

char json_cursor_peek(JsonCursor *cursor) {
    for (; !cursor->problem && cursor->next < cursor->end; cursor->next++) {
        char byte = *cursor->next;
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t') {
            return byte;
        }
    }
    return '\0';
}

static bool take_adjacent(JsonCursor *cursor, char byte) {
    bool found = cursor->next < cursor->end && *cursor->next == byte;
    cursor->next += found;
    return found;
}

static bool take(JsonCursor *cursor, char byte) {
    return json_cursor_peek(cursor) == byte && take_adjacent(cursor, byte);
}

// Strings

// How many of the eight bytes at `text` come before the first quote, backslash, control character
// or non-ASCII byte. A subtraction borrows only from such a byte, so earlier ones are never marked.
static size_t plain_prefix(const char *text) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, text, WORD_BYTES);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    uint64_t marks =
        ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ') | word;
    marks &= ones * 0x80;
    return marks ? (size_t)__builtin_ctzll(marks) / 8 : WORD_BYTES;
}

// Copies ordinary characters a word at a time. Generated code is such runs with `\n` between them.
static char *copy_plain_lines(JsonCursor *cursor, char *out) {
    const char *in = cursor->next;
    const char *end = cursor->end;
    while (end - in > WORD_BYTES) {
        size_t plain = plain_prefix(in);
        memcpy(out, in, WORD_BYTES);
        if (plain == WORD_BYTES) {
            in += WORD_BYTES;
            out += WORD_BYTES;
            continue;
        }
        in += plain;
        out += plain;
        if (in[0] != '\\' || in[1] != 'n') {
            break;
        }
        in += 2;
        *out++ = '\n';
    }
    cursor->next = in;
    return out;
}

static bool scan_code_unit(JsonCursor *cursor, uint32_t *unit) {
    *unit = 0;
    for (int i = 0; i < 4; i++, cursor->next++) {
        if (cursor->next == cursor->end || !isxdigit((unsigned char)*cursor->next)) {
            return fail(cursor, "\\u needs four hexadecimal digits");
        }
        char digit = *cursor->next;
        *unit = *unit * 16 + (uint32_t)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
    }
    return true;
}

static bool scan_code_point(JsonCursor *cursor, uint32_t *point) {
    if (!scan_code_unit(cursor, point)) {
        return false;
    }
    if (*point < 0xd800 || *point > 0xdfff) {
        return true;
    }
    uint32_t low = 0;
    if (*point >= 0xdc00 || !take_adjacent(cursor, '\\') || !take_adjacent(cursor, 'u') ||
        !scan_code_unit(cursor, &low) || low < 0xdc00 || low > 0xdfff) {
        return fail(cursor, "half of a surrogate pair");
    }
    *point = 0x10000 + ((*point - 0xd800) << 10) + (low - 0xdc00);
    return true;
}

static char *put_utf8(char *out, uint32_t point) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(leads[following] | point >> (6 * following));
    while (following-- > 0) {
        *out++ = (char)(0x80 | ((point >> (6 * following)) & 0x3f));
    }
    return out;
}

static char *decode_escape(JsonCursor *cursor, char *out) {
    static const char written[] = "\"\\/bfnrt";
    static const char meant[] = "\"\\/\b\f\n\r\t";
    if (take_adjacent(cursor, 'u')) {
        uint32_t point;
        return scan_code_point(cursor, &point) ? put_utf8(out, point) : out;
    }
    for (size_t i = 0; written[i]; i++) {
        if (take_adjacent(cursor, written[i])) {
            *out = meant[i];
            return out + 1;
        }
    }
    fail(cursor, "unknown escape in a string");
    return out;
}

static char *copy_character(JsonCursor *cursor, char *out) {
    size_t length = text_character_length(str_between(cursor->next, cursor->end));
    if (length == 0) {
        fail(cursor, "text that is not UTF-8");
    } else if ((unsigned char)*cursor->next < ' ') {
        fail(cursor, "a raw line break or control character in a string");
    } else {
        out = mempcpy(out, cursor->next, length);
        cursor->next += length;
    }
    return out;
}

bool json_cursor_string(JsonCursor *cursor, Str *value) {
    if (!take(cursor, '"')) {
        return fail_expecting(cursor, "expected a string");
    }
    char *start = cursor->strings->data + cursor->strings->length;
    char *out = start;
    while (!cursor->problem) {
        out = copy_plain_lines(cursor, out);
        if (take_adjacent(cursor, '"')) {
            *value = str_between(start, out);
            cursor->strings->length += value->length;
            return true;
        }
        out =
            take_adjacent(cursor, '\\') ? decode_escape(cursor, out) : copy_character(cursor, out);
    }
    return false;
}

// Other values

static bool scan_digits(JsonCursor *cursor) {
    const char *start = cursor->next;
    while (cursor->next < cursor->end && isdigit((unsigned char)*cursor->next)) {
        cursor->next++;
    }
    return cursor->next > start || fail_expecting(cursor, "expected a value");
}

static bool take_word(JsonCursor *cursor, Str word) {
    bool found = str_starts_with(str_between(cursor->next, cursor->end), word);
    cursor->next += found ? word.length : 0;
    return found;
}

static bool scan_number(JsonCursor *cursor) {
    take_adjacent(cursor, '-');
    if (cursor->takes_python_numbers &&
        (take_word(cursor, STR("NaN")) || take_word(cursor, STR("Infinity")))) {
        return true;
    }
    if (!take_adjacent(cursor, '0') && !scan_digits(cursor)) {
        return false;
    }
    if (take_adjacent(cursor, '.') && !scan_digits(cursor)) {
        return false;
    }
    if (!take_adjacent(cursor, 'e') && !take_adjacent(cursor, 'E')) {
        return true;
    }
    if (!take_adjacent(cursor, '+')) {
        take_adjacent(cursor, '-');
    }
    return scan_digits(cursor);
}

static bool scan_word(JsonCursor *cursor, Str word) {
    return take_word(cursor, word) || fail_expecting(cursor, "expected a value");
}

bool json_cursor_member(JsonCursor *cursor, size_t members_before, Str *key) {
    if (members_before == 0 && !take(cursor, '{')) {
        return fail_expecting(cursor, "expected '{'");
    }
    if (take(cursor, '}')) {
        return false;
    }
    if (members_before > 0 && !take(cursor, ',')) {
        return fail_expecting(cursor, "expected ',' or '}'");
    }
    if (json_cursor_peek(cursor) == '}') {
        return fail(cursor, "a comma before '}'");
    }
    return json_cursor_string(cursor, key) &&
           (take(cursor, ':') || fail_expecting(cursor, "expected ':'"));
}

static bool scan_nested(JsonCursor *cursor, int depth);

static bool scan_object(JsonCursor *cursor, int depth) {
    Str key;
    for (size_t n = 0; json_cursor_member(cursor, n, &key); n++) {
        scan_nested(cursor, depth + 1);
    }
    return !cursor->problem;
}

static bool scan_array(JsonCursor *cursor, int depth) {
    take(cursor, '[');
    if (take(cursor, ']')) {
        return true;
    }
    do {
        scan_nested(cursor, depth + 1);
    } while (take(cursor, ','));
    return take(cursor, ']') || fail_expecting(cursor, "expected ',' or ']'");
}

static bool scan_nested(JsonCursor *cursor, int depth) {
    char first = json_cursor_peek(cursor);
    if (cursor->problem || depth > JSON_CURSOR_MAX_DEPTH) {
        return fail(cursor, "values nested more than 64 deep");
    }
    Str unused;
    switch (first) {
    case '"':
        return json_cursor_string(cursor, &unused);
    case '{':
        return scan_object(cursor, depth);
    case '[':
        return scan_array(cursor, depth);
    case 't':
        return scan_word(cursor, STR("true"));
    case 'f':
        return scan_word(cursor, STR("false"));
    case 'n':
        return scan_word(cursor, STR("null"));
    default:
        return scan_number(cursor);
    }
}

bool json_cursor_value(JsonCursor *cursor, Str *text) {
    json_cursor_peek(cursor);
    const char *start = cursor->next;
    bool scanned = scan_nested(cursor, 1);
    *text = str_between(start, cursor->next);
    return scanned;
}

bool json_cursor_finish(JsonCursor *cursor) {
    json_cursor_peek(cursor);
    if (cursor->next < cursor->end) {
        return fail(cursor, "more text after the value");
    }
    return !cursor->problem;
}
