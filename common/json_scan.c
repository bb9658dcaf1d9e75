#include "common/json_scan.h"

#include "common/memory.h"
#include "common/text.h"

#include <ctype.h>

enum { WORD_BYTES = sizeof(uint64_t) };

static bool fail(JsonScanner *scanner, const char *problem) {
    if (!scanner->problem) {
        scanner->problem = scanner->next < scanner->end ? problem : "the text ends too early";
    }
    return false;
}

// Names the habits of other languages, where one of them is what stands in the way.
static bool fail_expecting(JsonScanner *scanner, const char *problem) {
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
        if (str_starts_with(str_between(scanner->next, scanner->end), HABITS[i].start)) {
            problem = HABITS[i].problem;
        }
    }
    return fail(scanner, problem);
}

JsonScanner json_scan_start(Str text, Buffer *strings) {
    // Decoding never lengthens a string, so one reservation keeps every result in place.
    buffer_clear(strings);
    buffer_reserve(strings, text.length + WORD_BYTES);
    return (JsonScanner){text.data, text.data, text.data + text.length, strings, NULL};
}

char json_scan_peek(JsonScanner *scanner) {
    for (; !scanner->problem && scanner->next < scanner->end; scanner->next++) {
        char byte = *scanner->next;
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t') {
            return byte;
        }
    }
    return '\0';
}

static bool take_adjacent(JsonScanner *scanner, char byte) {
    bool found = scanner->next < scanner->end && *scanner->next == byte;
    scanner->next += found;
    return found;
}

static bool take(JsonScanner *scanner, char byte) {
    return json_scan_peek(scanner) == byte && take_adjacent(scanner, byte);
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
static char *copy_plain_lines(JsonScanner *scanner, char *out) {
    const char *in = scanner->next;
    const char *end = scanner->end;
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
    scanner->next = in;
    return out;
}

static bool scan_code_unit(JsonScanner *scanner, uint32_t *unit) {
    *unit = 0;
    for (int i = 0; i < 4; i++, scanner->next++) {
        if (scanner->next == scanner->end || !isxdigit((unsigned char)*scanner->next)) {
            return fail(scanner, "\\u needs four hexadecimal digits");
        }
        char digit = *scanner->next;
        *unit = *unit * 16 + (uint32_t)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
    }
    return true;
}

static bool scan_code_point(JsonScanner *scanner, uint32_t *point) {
    if (!scan_code_unit(scanner, point)) {
        return false;
    }
    if (*point < 0xd800 || *point > 0xdfff) {
        return true;
    }
    uint32_t low = 0;
    if (*point >= 0xdc00 || !take_adjacent(scanner, '\\') || !take_adjacent(scanner, 'u') ||
        !scan_code_unit(scanner, &low) || low < 0xdc00 || low > 0xdfff) {
        return fail(scanner, "half of a surrogate pair");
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

static char *decode_escape(JsonScanner *scanner, char *out) {
    static const char written[] = "\"\\/bfnrt";
    static const char meant[] = "\"\\/\b\f\n\r\t";
    if (take_adjacent(scanner, 'u')) {
        uint32_t point;
        return scan_code_point(scanner, &point) ? put_utf8(out, point) : out;
    }
    for (size_t i = 0; written[i]; i++) {
        if (take_adjacent(scanner, written[i])) {
            *out = meant[i];
            return out + 1;
        }
    }
    fail(scanner, "unknown escape in a string");
    return out;
}

static char *copy_character(JsonScanner *scanner, char *out) {
    size_t length = text_character_length(str_between(scanner->next, scanner->end));
    if (length == 0) {
        fail(scanner, "text that is not UTF-8");
    } else if ((unsigned char)*scanner->next < ' ') {
        fail(scanner, "a raw line break or control character in a string");
    } else {
        out = mempcpy(out, scanner->next, length);
        scanner->next += length;
    }
    return out;
}

bool json_scan_string(JsonScanner *scanner, Str *value) {
    if (!take(scanner, '"')) {
        return fail_expecting(scanner, "expected a string");
    }
    char *start = scanner->strings->data + scanner->strings->length;
    char *out = start;
    while (!scanner->problem) {
        out = copy_plain_lines(scanner, out);
        if (take_adjacent(scanner, '"')) {
            *value = str_between(start, out);
            scanner->strings->length += value->length;
            return true;
        }
        out = take_adjacent(scanner, '\\') ? decode_escape(scanner, out)
                                           : copy_character(scanner, out);
    }
    return false;
}

// Other values

static bool scan_digits(JsonScanner *scanner) {
    const char *start = scanner->next;
    while (scanner->next < scanner->end && isdigit((unsigned char)*scanner->next)) {
        scanner->next++;
    }
    return scanner->next > start || fail_expecting(scanner, "expected a value");
}

static bool scan_number(JsonScanner *scanner) {
    take_adjacent(scanner, '-');
    if (!take_adjacent(scanner, '0') && !scan_digits(scanner)) {
        return false;
    }
    if (take_adjacent(scanner, '.') && !scan_digits(scanner)) {
        return false;
    }
    if (!take_adjacent(scanner, 'e') && !take_adjacent(scanner, 'E')) {
        return true;
    }
    if (!take_adjacent(scanner, '+')) {
        take_adjacent(scanner, '-');
    }
    return scan_digits(scanner);
}

static bool scan_word(JsonScanner *scanner, Str word) {
    if (!str_starts_with(str_between(scanner->next, scanner->end), word)) {
        return fail_expecting(scanner, "expected a value");
    }
    scanner->next += word.length;
    return true;
}

bool json_scan_member(JsonScanner *scanner, size_t members_before, Str *key) {
    if (members_before == 0 && !take(scanner, '{')) {
        return fail_expecting(scanner, "expected '{'");
    }
    if (take(scanner, '}')) {
        return false;
    }
    if (members_before > 0 && !take(scanner, ',')) {
        return fail_expecting(scanner, "expected ',' or '}'");
    }
    if (json_scan_peek(scanner) == '}') {
        return fail(scanner, "a comma before '}'");
    }
    return json_scan_string(scanner, key) &&
           (take(scanner, ':') || fail_expecting(scanner, "expected ':'"));
}

static bool scan_nested(JsonScanner *scanner, int depth);

static bool scan_object(JsonScanner *scanner, int depth) {
    Str key;
    for (size_t n = 0; json_scan_member(scanner, n, &key); n++) {
        scan_nested(scanner, depth + 1);
    }
    return !scanner->problem;
}

static bool scan_array(JsonScanner *scanner, int depth) {
    take(scanner, '[');
    if (take(scanner, ']')) {
        return true;
    }
    do {
        scan_nested(scanner, depth + 1);
    } while (take(scanner, ','));
    return take(scanner, ']') || fail_expecting(scanner, "expected ',' or ']'");
}

static bool scan_nested(JsonScanner *scanner, int depth) {
    char first = json_scan_peek(scanner);
    if (scanner->problem || depth > JSON_SCAN_MAX_DEPTH) {
        return fail(scanner, "values nested more than 64 deep");
    }
    Str unused;
    switch (first) {
    case '"':
        return json_scan_string(scanner, &unused);
    case '{':
        return scan_object(scanner, depth);
    case '[':
        return scan_array(scanner, depth);
    case 't':
        return scan_word(scanner, STR("true"));
    case 'f':
        return scan_word(scanner, STR("false"));
    case 'n':
        return scan_word(scanner, STR("null"));
    default:
        return scan_number(scanner);
    }
}

bool json_scan_value(JsonScanner *scanner, Str *text) {
    json_scan_peek(scanner);
    const char *start = scanner->next;
    bool scanned = scan_nested(scanner, 1);
    *text = str_between(start, scanner->next);
    return scanned;
}

bool json_scan_finish(JsonScanner *scanner) {
    json_scan_peek(scanner);
    if (scanner->next < scanner->end) {
        return fail(scanner, "more text after the value");
    }
    return !scanner->problem;
}
