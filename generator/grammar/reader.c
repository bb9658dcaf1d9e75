#include "generator/grammar/reader.h"

#include <stdio.h>

enum { MAX_WORDS = 16, MAX_GROUPS = 12 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    __extension__ static const bool IN_WORDS[256] = {
        ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true, ['_'] = true};
    return IN_WORDS[(unsigned char)c];
}

static char character_at(const Reader *reader, const char *at) {
    return at < reader->end ? *at : '\n';
}

void reader_fail(Reader *reader, const char *expected) {
    if (!reader->failed) {
        Str rest = reader_until(reader, '\n');
        error_set(reader->error, "%s:%d: expected %s before \"%.*s\"", reader->file, reader->line,
                  expected, STR_ARGS(rest));
    }
    reader->failed = true;
    reader->at = reader->end;
}

char reader_peek(Reader *reader) {
    const char *at = reader->at;
    while (character_at(reader, at) == ' ') {
        at++;
    }
    reader->at = at;
    return character_at(reader, at);
}

bool reader_accept(Reader *reader, char symbol) {
    if (reader_peek(reader) != symbol || reader->at == reader->end) {
        return false;
    }
    reader->at++;
    return true;
}

void reader_expect(Reader *reader, char symbol) {
    if (!reader_accept(reader, symbol)) {
        const char quoted[] = {'\'', symbol, '\'', '\0'};
        reader_fail(reader, quoted);
    }
}

// With `has_slots`, it may hold a {slot}.
static inline Str read_word(Reader *reader, bool has_slots) {
    reader_peek(reader);
    const char *start = reader->at;
    const char *at = start;
    while (at < reader->end &&
           (is_word_character(*at) || (has_slots && (*at == '{' || *at == '}')))) {
        at++;
    }
    reader->at = at;
    return str_between(start, at);
}

Str reader_word(Reader *reader) {
    return read_word(reader, false);
}

bool reader_accept_word(Reader *reader, const char *word) {
    if (reader_peek(reader) != word[0]) {
        return false;
    }
    const char *at = reader->at;
    for (; *word && character_at(reader, at) == *word; word++) {
        at++;
    }
    bool is_whole = !*word && !is_word_character(character_at(reader, at));
    reader->at = is_whole ? at : reader->at;
    return is_whole;
}

Str reader_until(Reader *reader, char stop) {
    const char *start = reader->at;
    const char *at = start;
    while (at < reader->end && *at != stop && *at != '\n') {
        at++;
    }
    reader->at = at;
    return str_between(start, at);
}

static double read_digits(Reader *reader, int base, double value, int *count) {
    for (;; reader->at++, ++*count) {
        char c = character_at(reader, reader->at);
        if (!is_digit(c) && !(base == 16 && c >= 'A' && c <= 'F')) {
            return value;
        }
        value = value * base + (is_digit(c) ? c - '0' : c - 'A' + 10);
    }
}

// Not strtod, which depends on the locale.
static double read_decimal(Reader *reader, int *digits) {
    double value = read_digits(reader, 10, 0, digits);
    int decimals = 0;
    if (character_at(reader, reader->at) == '.' && is_digit(character_at(reader, reader->at + 1))) {
        reader->at++;
        value = read_digits(reader, 10, value, &decimals);
    }
    int exponent = 0;
    if (character_at(reader, reader->at) == 'e') {
        reader->at++;
        int sign = reader_accept(reader, '-') ? -1 : 1;
        exponent = sign * (int)lesser(read_digits(reader, 10, 0, digits), 99);
    }
    double scale = 1;
    for (int i = 0; i < exponent - decimals || i < decimals - exponent; i++) {
        scale *= 10;
    }
    return exponent < decimals ? value / scale : value * scale;
}

double reader_number(Reader *reader, Str *text) {
    reader_peek(reader);
    const char *start = reader->at;
    double sign = reader_accept(reader, '-') ? -1 : 1;
    bool is_hexadecimal = str_starts_with(str_between(reader->at, reader->end), STR("0x"));
    reader->at += is_hexadecimal ? 2 : 0;
    int digits = 0;
    double value =
        is_hexadecimal ? read_digits(reader, 16, 0, &digits) : read_decimal(reader, &digits);
    if (text) {
        *text = str_between(start, reader->at);
    }
    if (digits == 0) {
        reader_fail(reader, "a number");
    }
    return sign * value;
}

int reader_whole(Reader *reader, int least, int most) {
    Str text;
    double value = reader_number(reader, &text);
    if (value >= least && value <= most && value == (int)value) {
        return (int)value;
    }
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %d to %d", least, most);
    reader->at = text.data;
    reader_fail(reader, expected);
    return least;
}

int reader_offset(Reader *reader) {
    char sign = character_at(reader, reader->at);
    if (sign != '+' && sign != '-') {
        return 0;
    }
    reader->at++;
    return sign == '+' ? reader_whole(reader, 1, EXTENT_MAX)
                       : -reader_whole(reader, 1, EXTENT_MIN - 1);
}

void *reader_keep(Reader *reader, const void *items, size_t size) {
    return memcpy(arena_take(&reader->grammar->arena, size), items, size);
}

const Range *reader_range(Reader *reader) {
    Range range = range_up_to_extent(0, -1);
    if (!reader_accept_word(reader, "index")) {
        double low = reader_number(reader, NULL);
        reader_expect(reader, '.');
        reader_expect(reader, '.');
        range = reader_accept(reader, 'N') ? range_up_to_extent(0, reader_offset(reader))
                                           : range_of(low, reader_number(reader, NULL));
        range.low = low;
        if (!(range.low <= range.high && range_magnitude(range) <= 1e30)) {
            reader_fail(reader, "a range that rises, within 1e30 of zero,");
        }
    }
    return reader_keep(reader, &range, sizeof range);
}

Names reader_names(Reader *reader, char separator) {
    NameGroup groups[MAX_GROUPS];
    size_t group_count = 0;
    do {
        Str words[MAX_WORDS];
        size_t count = 0;
        for (Str word; count < MAX_WORDS && (word = read_word(reader, true)).length > 0;) {
            words[count++] = word;
            if (is_digit(word.data[0])) {
                reader->at = word.data;
                reader_fail(reader, "a name");
            }
            if (separator == '|') {
                break;
            }
        }
        if (count == 0) {
            reader_fail(reader, "a name");
            words[count++] = STR("?");
        }
        groups[group_count++] =
            (NameGroup){reader_keep(reader, words, count * sizeof *words), count};
    } while (group_count < MAX_GROUPS && reader_accept(reader, separator));
    return (Names){reader_keep(reader, groups, group_count * sizeof *groups), group_count};
}

void reader_next_line(Reader *reader) {
    if (reader_peek(reader) != '\n') {
        reader_fail(reader, "the end of the line");
    }
    while (reader->at < reader->end && *reader->at == '\n') {
        reader->at++;
        reader->line++;
    }
}

int reader_indent(const Reader *reader) {
    int indent = 0;
    while (character_at(reader, reader->at + indent) == ' ') {
        indent++;
    }
    return reader->at < reader->end ? indent : -1;
}

int reader_find_local(const Reader *reader, Str key) {
    for (size_t i = 0; i < reader->local_count; i++) {
        if (str_equal(reader->locals[i].key, key)) {
            return (int)i;
        }
    }
    return -1;
}
