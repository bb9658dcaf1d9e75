#include "compiler/syntax/source.h"

#include "common/simd.h"
#include "compiler/compiler.h"
#include "compiler/syntax/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

static void locate(const Source *source, uint32_t offset, DiagnosticKind kind) {
    const char *text = source->text.data;
    const char *end = text + source->text.length;
    const char *place = text + offset < end ? text + offset : end - 1;
    const char *line = text;
    uint32_t line_number = 1;
    for (const char *cursor = text; cursor < place; cursor++) {
        if (*cursor == '\n') {
            line = cursor + 1;
            line_number++;
        }
    }
    Diagnostic *diagnostic = source->diagnostic;
    diagnostic->kind = kind;
    diagnostic->file_name = source->name;
    diagnostic->line = line_number;
    diagnostic->column = text_count_characters(str_between(line, place)) + 1;
    diagnostic->source_line = str_between(line, memchr(place, '\n', (size_t)(end - place)));
}

void source_reject(const Source *source, uint32_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->diagnostic->message, sizeof source->diagnostic->message, format, arguments);
    va_end(arguments);
    locate(source, offset, DIAGNOSTIC_ERROR);
    longjmp(*source->refused, 1);
}

void source_unsupported(const Source *source, uint32_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->diagnostic->message, sizeof source->diagnostic->message, format, arguments);
    va_end(arguments);
    locate(source, offset, DIAGNOSTIC_UNSUPPORTED);
    longjmp(*source->refused, 1);
}

static inline SimdMatches is_odd(SimdBytes bytes) {
    return ~(simd_within(bytes, ' ', 0x7f) | simd_within(bytes, '\t', '\n'));
}

static bool is_plain(Str text) {
    uint64_t marks = 0;
    for (size_t start = 0; start < text.length; start += SIMD_BLOCK_BYTES) {
        marks |= simd_block_of(text, start, is_odd);
    }
    return marks == 0;
}

// The encoding that a comment in the first two lines declares (PEP 263), or "".
static Str declared_encoding(Str bytes) {
    const char *end = bytes.data + bytes.length;
    const char *line = bytes.data;
    for (int number = 1; number <= 2 && line < end; number++) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        Str text = unicode_strip(str_between(line, line_end ? line_end : end));
        const char *text_end = text.data + text.length;
        const char *name =
            str_starts_with(text, STR("#")) ? memmem(text.data, text.length, "coding", 6) : NULL;
        if (name && text_end - name > 7 && (name[6] == ':' || name[6] == '=')) {
            Str rest = unicode_strip(str_between(name + 7, text_end));
            const char *space = memchr(rest.data, ' ', rest.length);
            return space ? str_between(rest.data, space) : rest;
        }
        line = line_end ? line_end + 1 : end;
    }
    return STR("");
}

static bool is_named(Str encoding, const char *name) {
    return encoding.length == strlen(name) && !strncasecmp(encoding.data, name, encoding.length);
}

static bool is_latin_1(Str encoding) {
    return is_named(encoding, "latin-1") || is_named(encoding, "latin1") ||
           is_named(encoding, "iso-8859-1");
}

static char *convert(char *out, Str bytes, bool from_latin_1) {
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = bytes.data[i];
        if (byte == '\r') {
            *out++ = '\n';
            i += i + 1 < bytes.length && bytes.data[i + 1] == '\n';
        } else if (byte >= 0x80 && from_latin_1) {
            *out++ = (char)(0xc0 | byte >> 6);
            *out++ = (char)(0x80 | (byte & 0x3f));
        } else {
            *out++ = (char)byte;
        }
    }
    return out;
}

static void check_characters(const Source *source, Str encoding) {
    bool is_understood = encoding.length == 0 || is_latin_1(encoding) ||
                         is_named(encoding, "utf-8") || is_named(encoding, "utf8");
    Str text = source->text;
    if (str_starts_with(text, STR("\xff\xfe")) || str_starts_with(text, STR("\xfe\xff"))) {
        source_reject(source, 0, "the file is UTF-16, which Python cannot read; save it as UTF-8");
    }
    for (size_t offset = 0, size = 0; offset < text.length; offset += size) {
        uint32_t character = 0;
        size = text_decode((Str){text.data + offset, text.length - offset}, &character);
        if ((size == 0 || character >= 0x80) && !is_understood) {
            source_unsupported(source, offset, "the declared encoding; save the file as UTF-8");
        }
        if (size == 0) {
            source_reject(source, offset, "this byte is not UTF-8; save the file as UTF-8");
        }
        if (character == 0) {
            source_reject(source, offset, "the file contains a NUL byte, so it is not Python text");
        }
    }
}

static inline SimdMatches is_newline(SimdBytes bytes) {
    return (SimdMatches)(bytes == '\n');
}

static void index_lines(Source *source, Arena *arena) {
    // Sized for the worst case: the arena touches no more memory than is written.
    uint32_t *starts = arena_take(arena, (source->text.length + 3) * sizeof *starts);
    uint32_t *end = simd_list(source->text, is_newline, starts + 2);
    bool has_blanks = false;
    starts[1] = 0;
    starts[2]++;
    for (uint32_t *start = starts + 3; start < end; start++) {
        char last = source->text.data[(*start)++ - 1];
        has_blanks |= (last == ' ') | (last == '\t');
    }
    source->has_trailing_blanks = has_blanks;
    source->line_starts = starts;
    source->line_count = end - starts - 2;
}

void source_load(Source *source, Str bytes, Arena *arena) {
    if (bytes.length > COMPILER_MAX_SOURCE_BYTES) {
        source->text = STR("\n");
        source_unsupported(source, 0, "a file of more than %d MiB",
                           COMPILER_MAX_SOURCE_BYTES >> 20);
    }
    if (str_starts_with(bytes, STR("\xef\xbb\xbf"))) {
        bytes = (Str){bytes.data + 3, bytes.length - 3};
    }
    char *text = arena_take(arena, 2 * bytes.length + 2);
    char *end = bytes.length > 0 ? mempcpy(text, bytes.data, bytes.length) : text;
    source->is_plain = is_plain(str_between(text, end));
    Str encoding = source->is_plain ? STR("") : declared_encoding(bytes);
    end = source->is_plain ? end : convert(text, bytes, is_latin_1(encoding));
    if (end == text || end[-1] != '\n') {
        *end++ = '\n';
    }
    *end = '\0';
    source->text = str_between(text, end);
    if (!source->is_plain) {
        check_characters(source, encoding);
    }
    index_lines(source, arena);
}
