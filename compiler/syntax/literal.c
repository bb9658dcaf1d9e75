#include "compiler/syntax/literal.h"

#include "common/memory.h"
#include "common/simd.h"
#include "compiler/syntax/unicode.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_FORMAT_NESTING = 32, NOT_A_DIGIT = 99 };

static char lower(char letter) {
    return (char)(letter | 0x20);
}

static int digit_value(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    return digit > '9' && lower(digit) >= 'a' && lower(digit) <= 'f' ? lower(digit) - 'a' + 10
                                                                     : NOT_A_DIGIT;
}

static int base_of(const char *literal) {
    int letter = literal[0] == '0' ? lower(literal[1]) : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

static const char *skip_digits(const char *cursor, int base) {
    while (digit_value(*cursor) < base) {
        cursor += cursor[1] == '_' && digit_value(cursor[2]) < base ? 2 : 1;
    }
    return cursor;
}

static const char *skip_fraction_and_exponent(const char *cursor) {
    cursor = *cursor == '.' ? skip_digits(cursor + 1, 10) : cursor;
    if (lower(*cursor) == 'e') {
        const char *digits = cursor + 1 + (cursor[1] == '+' || cursor[1] == '-');
        cursor = digit_value(*digits) < 10 ? skip_digits(digits, 10) : cursor;
    }
    return cursor + (lower(*cursor) == 'j');
}

const char *literal_skip_number(const Source *source, const char *start) {
    int base = base_of(start);
    const char *digits = base == 10 ? start : start + 2 + (start[2] == '_');
    const char *whole_end = skip_digits(digits, base);
    const char *end = base == 10 ? skip_fraction_and_exponent(whole_end) : whole_end;
    bool has_leading_zero =
        base == 10 && end == whole_end && *start == '0' && start + strspn(start, "0_") < end;
    if (end == digits || has_leading_zero || *end == '_' || digit_value(*end) < 10) {
        source_reject(source, start - source->text.data, "this is not a valid number");
    }
    return end;
}

static bool read_integer(Str literal, Number *number) {
    int base = base_of(literal.data);
    Integer value = 0;
    for (size_t i = base == 10 ? 0 : 2; i < literal.length && value <= INTEGER_LIMIT; i++) {
        value = literal.data[i] == '_' ? value : value * base + digit_value(literal.data[i]);
    }
    *number = number_int(value);
    return value <= INTEGER_LIMIT;
}

// Up to 15 digits around a point divide exactly as strtod would round them.
static bool read_short_float(Str literal, double *value) {
    uint64_t digits = 0;
    int places = 0;
    for (size_t i = 0; i < literal.length; i++) {
        if (literal.data[i] == '.') {
            places = (int)(literal.length - i - 1);
        } else if (digit_value(literal.data[i]) < 10 && i <= 15) {
            digits = digits * 10 + digit_value(literal.data[i]);
        } else {
            return false;
        }
    }
    *value = (double)digits / number_power_of_ten(places);
    return literal.length <= 16;
}

static double read_float(Str literal, Arena *arena) {
    double value = 0;
    if (read_short_float(literal, &value)) {
        return value;
    }
    char *text = arena_zeroed(arena, literal.length + 1);
    for (size_t i = 0, length = 0; i < literal.length; i++) {
        if (literal.data[i] != '_') {
            text[length++] = literal.data[i];
        }
    }
    return strtod(text, NULL);
}

bool literal_number(Str literal, Arena *arena, Number *number) {
    const char *end = literal.data + literal.length;
    if (base_of(literal.data) != 10 || skip_digits(literal.data, 10) == end) {
        return read_integer(literal, number);
    }
    *number = number_float(read_float(literal, arena));
    return lower(end[-1]) != 'j';
}

bool literal_is_string_prefix(Str letters) {
    static const char *const PREFIXES[] = {"r", "u", "b", "f", "br", "rb", "fr", "rf"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        if (strlen(PREFIXES[i]) == letters.length &&
            !strncasecmp(PREFIXES[i], letters.data, letters.length)) {
            return true;
        }
    }
    return false;
}

static bool is_quote(char byte) {
    return byte == '"' || byte == '\'';
}

static bool has_prefix(const char *literal, char letter) {
    for (; !is_quote(*literal); literal++) {
        if (lower(*literal) == letter) {
            return true;
        }
    }
    return false;
}

bool literal_is_text(Str literal) {
    return !has_prefix(literal.data, 'b') && !has_prefix(literal.data, 'f');
}

// The opening quotes of the literal: one or three.
static Str opening_quotes(const char *literal) {
    const char *quote = literal + strcspn(literal, "\"'");
    return (Str){quote, quote[1] == *quote && quote[2] == *quote ? 3 : 1};
}

static const char *skip_string(const char *start, int nesting);

// A replacement field of an f-string may hold strings in any quotes. NULL if it never ends.
static const char *skip_field(const char *cursor, int nesting) {
    bool in_format = false;
    for (int depth = 0; cursor && *cursor != '\0' && nesting < MAX_FORMAT_NESTING;) {
        if (*cursor == '}' && depth == 0) {
            return cursor + 1;
        }
        if (in_format) {
            cursor = *cursor == '{' ? skip_field(cursor + 1, nesting + 1) : cursor + 1;
        } else if (is_quote(*cursor)) {
            cursor = skip_string(cursor - (lower(cursor[-1]) == 'f'), nesting + 1);
        } else {
            in_format = *cursor == ':' && depth == 0;
            depth += (strchr("([{", *cursor) != NULL) - (strchr(")]}", *cursor) != NULL);
            cursor++;
        }
    }
    return NULL;
}

// Cannot end a string, or begin an escape or a field.
static inline SimdMatches is_ordinary(SimdBytes bytes) {
    return (SimdMatches)((bytes > '\n') & (bytes != '"') & (bytes != '\'') & (bytes != '\\') &
                         (bytes != '{'));
}

static const char *skip_string(const char *start, int nesting) {
    bool is_formatted = has_prefix(start, 'f');
    Str quotes = opening_quotes(start);
    const char *cursor = quotes.data + quotes.length;
    while (cursor && *cursor != '\0' && (*cursor != '\n' || quotes.length == 3)) {
        if (*cursor == *quotes.data && strncmp(cursor, quotes.data, quotes.length) == 0) {
            return cursor + quotes.length;
        }
        if (is_formatted && *cursor == '{') {
            cursor = cursor[1] == '{' ? cursor + 2 : skip_field(cursor + 1, nesting);
        } else {
            cursor += *cursor == '\\' && !(is_formatted && cursor[1] == '{') ? 2 : 1;
            cursor += simd_while(cursor, is_ordinary);
        }
    }
    return NULL;
}

const char *literal_skip_string(const Source *source, const char *start) {
    const char *end = skip_string(start, 0);
    if (!end) {
        source_reject(source, start - source->text.data, "this string is never closed");
    }
    return end;
}

static void append_escaped_character(Buffer *out, uint32_t character) {
    static const char SPECIAL[] = "\t\n\r\\";
    const char *special =
        character > 0 && character < 0x80 ? strchr(SPECIAL, (int)character) : NULL;
    if (special) {
        buffer_append_char(out, '\\');
        buffer_append_char(out, "tnr\\"[special - SPECIAL]);
    } else if (character >= ' ' && character < 0x7f) {
        buffer_append_char(out, (char)character);
    } else {
        size_t width = (character > 0xff) + (character > 0xffff);
        buffer_append_char(out, '\\');
        buffer_append_char(out, "xuU"[width]);
        buffer_append_hex(out, character, 2U << width);
    }
}

static const char *read_digits(const char *cursor, int base, int most, uint32_t *value) {
    for (*value = 0; most > 0 && digit_value(*cursor) < base; most--) {
        *value = *value * base + digit_value(*cursor++);
    }
    return cursor;
}

// `cursor` is just past the backslash. Returns the end of the escape, or NULL if it cannot be read.
static const char *try_escape(const char *cursor, uint32_t *character) {
    static const char LETTERS[] = "\\'\"abfnrtv";
    const char *letter = strchr(LETTERS, *cursor);
    int width = *cursor == 'x' ? 2 : *cursor == 'u' ? 4 : *cursor == 'U' ? 8 : 0;
    if (letter) {
        *character = (unsigned char)"\\'\"\a\b\f\n\r\t\v"[letter - LETTERS];
        return cursor + 1;
    }
    if (digit_value(*cursor) < 8) {
        return read_digits(cursor, 8, 3, character);
    }
    if (*cursor == 'N') {
        return NULL;
    }
    if (width > 0 && (read_digits(cursor + 1, 16, width, character) != cursor + 1 + width ||
                      *character > 0x10ffff)) {
        return NULL;
    }
    *character = width > 0 ? *character : '\\';
    return width > 0 ? cursor + 1 + width : cursor;
}

static const char *read_escape(const Source *source, const char *cursor, uint32_t *character) {
    const char *end = try_escape(cursor, character);
    if (*cursor == 'N') {
        source_unsupported(source, cursor - 1 - source->text.data,
                           "a character given by its Unicode name");
    }
    if (!end) {
        source_reject(source, cursor - 1 - source->text.data, "this is not a valid escape");
    }
    return end;
}

bool literal_append_value(Str literal, Buffer *out) {
    bool is_raw = has_prefix(literal.data, 'r');
    Str quotes = opening_quotes(literal.data);
    const char *end = literal.data + literal.length - quotes.length;
    for (const char *cursor = quotes.data + quotes.length; cursor < end;) {
        const char *escape = is_raw ? NULL : memchr(cursor, '\\', (size_t)(end - cursor));
        buffer_append(out, str_between(cursor, escape ? escape : end));
        uint32_t character = 0;
        if (!escape || escape[1] == '\n') {
            cursor = escape ? escape + 2 : end;
            continue;
        }
        cursor = try_escape(escape + 1, &character);
        if (!cursor || character == 0 || character >= 0x80) {
            return false;
        }
        buffer_append_char(out, (char)character);
    }
    return !has_prefix(literal.data, 'b') && !has_prefix(literal.data, 't');
}

void literal_append_escaped(const Source *source, Str literal, size_t margin, Buffer *out) {
    bool is_raw = has_prefix(literal.data, 'r');
    Str quotes = opening_quotes(literal.data);
    const char *end = literal.data + literal.length - quotes.length;
    for (const char *cursor = quotes.data + quotes.length; cursor < end;) {
        uint32_t character = 0;
        // Warp reads the function without its margin and with its blank lines emptied, even inside
        // a string.
        if (cursor[-1] == '\n' && cursor[strspn(cursor, " \t")] == '\n') {
            cursor += strspn(cursor, " \t");
        } else if (cursor[-1] == '\n') {
            cursor += margin;
        }
        if (cursor >= end) {
            break;
        }
        if (*cursor != '\\' || is_raw) {
            cursor += text_decode(str_between(cursor, end), &character);
        } else if (cursor[1] == '\n') {
            cursor += 2;
            continue;
        } else {
            cursor = read_escape(source, cursor + 1, &character);
        }
        append_escaped_character(out, character);
    }
}
