#include "compiler/syntax/unicode.h"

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

// The size of the white space character at the start of `text`, or 0.
static size_t space_size(Str text) {
    static const Range SPACES[] = {
        {0x09, 0x0d},     {0x1c, 0x20},     {0x85, 0x85},     {0xa0, 0xa0},     {0x1680, 0x1680},
        {0x2000, 0x200a}, {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}};
    uint32_t character = 0;
    size_t size = text_decode(text, &character);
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
        while (last > start && text_is_continuation(*last)) {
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
