// A borrowed run of bytes. It need not end in a NUL.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} Str;

// Text is called padded if this many bytes past its end may be read, so that it can be handled in
// large moves. Text in a Buffer is, and text from arena_copy or arena_take_text.
enum { STR_PADDING = 128 };

// A word is text of which this many bytes may be read, however short it is. Padded text is one.
enum { STR_WORD = 32 };
#define STR_WORD_FILLER "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

// STR makes a word of a string literal; STR_INIT does so in a static initialiser.
#define STR_INIT(literal)                                                                          \
    { literal STR_WORD_FILLER, sizeof(literal) - 1 }
#define STR(literal) ((Str)STR_INIT(literal))

// The two arguments of printf's "%.*s".
#define STR_ARGS(text) (int)(text).length, (text).data

static inline Str str_from(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str str_between(const char *start, const char *end) {
    return (Str){start, (size_t)(end - start)};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length &&
           (a.length == 0 || (a.data[0] == b.data[0] && memcmp(a.data, b.data, a.length) == 0));
}

static inline bool str_is(Str text, const char *other) {
    return str_equal(text, str_from(other));
}

static inline bool str_starts_with(Str text, Str prefix) {
    return text.length >= prefix.length && str_equal((Str){text.data, prefix.length}, prefix);
}

static inline bool str_has(Str text, char byte) {
    return text.length > 0 && memchr(text.data, byte, text.length) != NULL;
}

static inline bool str_contains(Str text, Str part) {
    return text.length > 0 && memmem(text.data, text.length, part.data, part.length) != NULL;
}

// Whether the word is among those of a list, in which spaces separate and surround them.
static inline bool str_is_listed(Str word, const char *list) {
    for (const char *cursor = list;
         word.length > 0 && (cursor = strchr(cursor + 1, word.data[0])) != NULL;) {
        if (cursor[-1] == ' ' && strncmp(cursor, word.data, word.length) == 0 &&
            cursor[word.length] == ' ') {
            return true;
        }
    }
    return false;
}

// For tables of short names: quick, and not at all proof against collisions.
static inline uint32_t str_hash(Str text) {
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash = hash * 33 + (unsigned char)text.data[i];
    }
    return hash;
}
