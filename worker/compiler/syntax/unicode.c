#include "worker/compiler/syntax/unicode.h"

#include "common/memory.h"

typedef struct {
    uint32_t first;
    uint32_t last;
} Range;

static bool is_among(uint32_t character, const Range *ranges, size_t count) {
    for (size_t i = 0; i < count && character >= ranges[i].first; i++) {
        if (character <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

size_t unicode_decode(Str text, uint32_t *character) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = text.data[0];
    *character = lead;
    if (lead < 0x80) {
        return 1;
    }
    size_t size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || size > text.length) {
        return 0;
    }
    *character = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!unicode_is_continuation(text.data[i])) {
            return 0;
        }
        *character = *character << 6 | (text.data[i] & 0x3f);
    }
    bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character >= SMALLEST[size] && *character <= 0x10ffff && !is_surrogate ? size : 0;
}

size_t unicode_length(Str text) {
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        length += !unicode_is_continuation(text.data[i]);
    }
    return length;
}

// The size of the white space character at the start of `text`, or 0.
static size_t space_size(Str text) {
    static const Range SPACES[] = {
        {0x09, 0x0d},     {0x1c, 0x20},     {0x85, 0x85},     {0xa0, 0xa0},     {0x1680, 0x1680},
        {0x2000, 0x200a}, {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}};
    uint32_t character = 0;
    size_t size = unicode_decode(text, &character);
    return is_among(character, SPACES, COUNT_OF(SPACES)) ? size : 0;
}

Str unicode_strip(Str text) {
    const char *start = text.data;
    const char *end = start + text.length;
    if (text.length > 0 && (signed char)*start > ' ' && (signed char)end[-1] > ' ') {
        return text;
    }
    for (size_t size = 1; start < end && size > 0; start += size) {
        size = *start == ' ' ? 1 : space_size(str_between(start, end));
    }
    while (start < end) {
        const char *last = end - 1;
        while (last > start && unicode_is_continuation(*last)) {
            last--;
        }
        if (!space_size(str_between(last, end))) {
            break;
        }
        end = last;
    }
    return str_between(start, end);
}

bool unicode_is_odd_line_break(uint32_t character) {
    static const Range BREAKS[] = {{0x0b, 0x0c}, {0x1c, 0x1e}, {0x85, 0x85}, {0x2028, 0x2029}};
    return is_among(character, BREAKS, COUNT_OF(BREAKS));
}

bool unicode_is_punctuation(uint32_t character) {
    static const Range MARKS[] = {{0x80, 0xa9},     {0xb0, 0xb4},      {0xd7, 0xd7},
                                  {0x2000, 0x203e}, {0x2190, 0x2bff},  {0x3000, 0x3004},
                                  {0xfeff, 0xfeff}, {0x1f300, 0x1faff}};
    return is_among(character, MARKS, COUNT_OF(MARKS));
}

bool unicode_is_plain_letter(uint32_t character) {
    // Latin, Greek, Cyrillic, kana, Chinese and Hangul.
    static const Range LETTERS[] = {{0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x131},
                                    {0x141, 0x148},   {0x14a, 0x17e},   {0x391, 0x3a1},
                                    {0x3a3, 0x3ce},   {0x400, 0x45f},   {0x3041, 0x3096},
                                    {0x30a1, 0x30fa}, {0x4e00, 0x9fa5}, {0xac00, 0xd7a3}};
    return is_among(character, LETTERS, COUNT_OF(LETTERS));
}
