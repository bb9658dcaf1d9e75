#include "compiler/syntax/unicode.h"

#include "common/memory.h"

#include <stdlib.h>
#include <utf8proc.h>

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

NameCharacter unicode_in_name(uint32_t character, bool is_first) {
    // Unicode lets these into names against their categories, some only in later versions.
    static const Range EXCEPTIONS[] = {
        {0xb7, 0xb7},     {0x387, 0x387},   {0x1369, 0x1371}, {0x19da, 0x19da}, {0x200c, 0x200d},
        {0x2118, 0x2118}, {0x212e, 0x212e}, {0x2e2f, 0x2e2f}, {0x30fb, 0x30fb}, {0xff65, 0xff65}};
    if (is_among(character, EXCEPTIONS, COUNT_OF(EXCEPTIONS))) {
        return NAME_CHARACTER_DOUBTFUL;
    }
    switch (utf8proc_category((utf8proc_int32_t)character)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL:
        return NAME_CHARACTER_ALLOWED;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC:
        return is_first ? NAME_CHARACTER_FORBIDDEN : NAME_CHARACTER_ALLOWED;
    case UTF8PROC_CATEGORY_CN:
        return NAME_CHARACTER_DOUBTFUL;
    default:
        return NAME_CHARACTER_FORBIDDEN;
    }
}

bool unicode_is_normalised(Str text) {
    utf8proc_uint8_t *normal = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.length, &normal,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
    bool is_same = length >= 0 && str_equal(text, (Str){(const char *)normal, (size_t)length});
    free(normal);
    return is_same;
}
