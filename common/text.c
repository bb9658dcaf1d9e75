#include "common/text.h"

#include <iconv.h>

#include <ctype.h>

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

Str text_trim(Str text) {
    while (text.length > 0 && is_space(text.data[text.length - 1])) {
        text.length--;
    }
    while (text.length > 0 && is_space(text.data[0])) {
        text = (Str){text.data + 1, text.length - 1};
    }
    return text;
}

bool text_ends_with(Str text, Str suffix) {
    return text.length >= suffix.length &&
           str_equal((Str){text.data + text.length - suffix.length, suffix.length}, suffix);
}

static int folded(char letter) {
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

bool text_same_name(Str a, Str b) {
    size_t same = 0;
    while (same < a.length && same < b.length && folded(a.data[same]) == folded(b.data[same])) {
        same++;
    }
    return same == a.length && same == b.length;
}

size_t text_decode(Str text, uint32_t *character) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = text.length > 0 ? text.data[0] : 0;
    *character = lead;
    if (lead < 0x80) {
        return text.length > 0;
    }
    size_t size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || size > text.length) {
        return 0;
    }
    *character = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!text_is_continuation(text.data[i])) {
            return 0;
        }
        *character = *character << 6 | (text.data[i] & 0x3f);
    }
    bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character >= SMALLEST[size] && *character <= 0x10ffff && !is_surrogate ? size : 0;
}

size_t text_character_length(Str text) {
    return text_decode(text, &(uint32_t){0});
}

size_t text_count_characters(Str text) {
    size_t count = text.length;
    for (size_t i = 0; i < text.length;) {
        uint64_t word = UINT64_MAX;
        if (text.length - i >= sizeof word) {
            memcpy(&word, text.data + i, sizeof word);
        }
        bool all_ascii = (word & UINT64_C(0x8080808080808080)) == 0;
        count -= !all_ascii && text_is_continuation(text.data[i]);
        i += all_ascii ? sizeof word : 1;
    }
    return count;
}

size_t text_count_newlines(Str text) {
    size_t count = text_ends_with(text, STR("\n")) || text.length == 0;
    for (Str line; text_next_line(&text, &line);) {
        count++;
    }
    return count - 1;
}

size_t text_count_nonblank_lines(Str text) {
    size_t count = 0;
    for (Str line; text_next_line(&text, &line);) {
        // From the end, since code is indented.
        while (line.length > 0 && is_space(line.data[line.length - 1])) {
            line.length--;
        }
        count += line.length > 0;
    }
    return count;
}

Str text_prefix(Str text, size_t bytes) {
    if (text.length <= bytes) {
        return text;
    }
    while (bytes > 0 && text_is_continuation(text.data[bytes])) {
        bytes--;
    }
    return (Str){text.data, bytes};
}

void text_append_printable(Buffer *out, Str text) {
    while (text.length > 0) {
        size_t length = text_character_length(text);
        unsigned char lead = (unsigned char)text.data[0];
        bool is_control = lead < ' ' || lead == 0x7f ||
                          (length == 2 && lead == 0xc2 && (unsigned char)text.data[1] < 0xa0);
        buffer_append(out, length == 0 || is_control ? STR("?") : (Str){text.data, length});
        length += length == 0;
        text = (Str){text.data + length, text.length - length};
    }
}

void text_append_printable_lines(Buffer *out, Str text) {
    for (Str line; text_next_line(&text, &line);) {
        text_append_printable(out, line);
        buffer_append(out, str_between(line.data + line.length, text.data));
    }
}

bool text_append_as_utf8(Str bytes, Buffer *out) {
    if (!str_has(bytes, '\0')) {
        buffer_append(out, bytes);
        return true;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *source = (char *)bytes.data;
    size_t room = 2 * bytes.length;
    char *end = buffer_reserve(out, room);
    bool ok = iconv(converter, &source, &bytes.length, &end, &room) != (size_t)-1;
    out->length = (size_t)(end - out->data);
    iconv_close(converter);
    return ok;
}
