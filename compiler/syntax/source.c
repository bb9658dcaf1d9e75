#include "compiler/syntax/source.h"

#include "common/simd.h"
#include "common/text.h"
#include "compiler/compiler.h"
#include "compiler/syntax/encoding.h"

#include <stdarg.h>
#include <stdio.h>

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
    diagnostic->file_name = source->path ? source->path : source->name;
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

static Str with_plain_line_ends(Str bytes, Arena *arena) {
    char *text = arena_take(arena, bytes.length);
    char *out = text;
    for (size_t i = 0; i < bytes.length; i++) {
        bool is_return = bytes.data[i] == '\r';
        *out++ = (char)(is_return ? '\n' : bytes.data[i]);
        i += is_return && i + 1 < bytes.length && bytes.data[i + 1] == '\n';
    }
    return str_between(text, out);
}

// There is room after the text for a newline and a NUL.
static void set_text(Source *source, char *text, char *end) {
    if (end == text || end[-1] != '\n') {
        *end++ = '\n';
    }
    *end = '\0';
    source->text = str_between(text, end);
}

static void check_characters(const Source *source) {
    Str text = source->text;
    for (size_t offset = 0, size = 0; offset < text.length; offset += size) {
        uint32_t character = 0;
        size = text_decode((Str){text.data + offset, text.length - offset}, &character);
        if (size == 0) {
            source_reject(source, offset, "this byte is not UTF-8; save the file as UTF-8");
        }
        if (character == 0) {
            source_reject(source, offset, "the file contains a NUL byte, so it is not Python text");
        }
    }
}

static bool is_ascii(Str text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] & 0x80) {
            return false;
        }
    }
    return true;
}

// Of text that is not plain, and lies in `source` as it was read.
static void decode(Source *source, bool has_mark, Arena *arena) {
    if (str_starts_with(source->text, STR("\xff\xfe")) ||
        str_starts_with(source->text, STR("\xfe\xff"))) {
        source_reject(source, 0, "the file is UTF-16, which Python cannot read; save it as UTF-8");
    }
    Str bytes = with_plain_line_ends(source->text, arena);
    Encoding encoding = encoding_declared(bytes);
    char *text = arena_take_text(arena, ENCODING_MAX_GROWTH * bytes.length + 3);
    char *end = text;
    if (strcmp(encoding.name, "UTF-8") == 0 || is_ascii(bytes)) {
        end = mempcpy(text, bytes.data, bytes.length);
    } else if (has_mark) {
        source_reject(source, 0, "the file declares %s, but has the byte order mark of UTF-8",
                      encoding.name);
    } else if (!encoding_is_supported(&encoding)) {
        source_unsupported(source, 0, "the encoding %s; save the file as UTF-8", encoding.name);
    } else if (!encoding_convert(&encoding, bytes, &end)) {
        *end = '?';
        set_text(source, text, end + 1);
        source_reject(source, end - text, "this byte cannot be read as %s; save the file as UTF-8",
                      encoding.name);
    }
    set_text(source, text, end);
    check_characters(source);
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
    bool has_mark = str_starts_with(bytes, STR("\xef\xbb\xbf"));
    if (has_mark) {
        bytes = (Str){bytes.data + 3, bytes.length - 3};
    }
    char *text = arena_take_text(arena, bytes.length + 2);
    set_text(source, text, bytes.length > 0 ? mempcpy(text, bytes.data, bytes.length) : text);
    source->is_plain = is_plain(source->text);
    if (!source->is_plain) {
        decode(source, has_mark, arena);
    }
    index_lines(source, arena);
}
