#include "worker/records/clean.h"

#include "common/memory.h"
#include "common/text.h"

#include <ctype.h>

// A suffix is `_` and eight hexadecimal digits.
enum { SUFFIX_BYTES = 9 };

static Str without_trailing_digits(Str text) {
    while (text.length > 0 && isdigit((unsigned char)text.data[text.length - 1])) {
        text.length--;
    }
    return text;
}

bool clean_find_place_comment(Str line, Str *before_place) {
    Str comment = text_trim(line);
    if (!str_starts_with(comment, STR("// "))) {
        return false;
    }
    bool bracketed = text_ends_with(comment, STR(">"));
    comment.length -= bracketed;
    Str rest = without_trailing_digits(comment);
    if (rest.length == comment.length || !text_ends_with(rest, bracketed ? STR("<L ") : STR(":"))) {
        return false;
    }
    // A path is part of the place.
    *before_place = str_between(line.data, rest.data + (bracketed ? rest.length : strlen("// ")));
    return true;
}

static bool is_name_character(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

// The name that ends where `end` is, if it ends in a suffix; otherwise nothing.
static Str hashed_name_before(Str text, const char *end) {
    const char *start = end;
    while (start > text.data && is_name_character(start[-1])) {
        start--;
    }
    bool hashed = end - start > SUFFIX_BYTES && end[-SUFFIX_BYTES] == '_';
    for (int back = 1; hashed && back < SUFFIX_BYTES; back++) {
        hashed = isxdigit((unsigned char)end[-back]);
    }
    return hashed ? str_between(start, end) : (Str){0};
}

// Takes the text up to the next kernel's parameters off `forward`.
static Str next_kernel_name(Str *forward) {
    static const Str endings[] = {STR_INIT("_cuda_kernel_forward("),
                                  STR_INIT("_cpu_kernel_forward(")};
    for (size_t i = 0; i < COUNT_OF(endings) && forward->length > 0; i++) {
        const char *end =
            memmem(forward->data, forward->length, endings[i].data, endings[i].length);
        if (end) {
            Str name = hashed_name_before(*forward, end);
            *forward = str_between(end + endings[i].length, forward->data + forward->length);
            return name;
        }
    }
    forward->length = 0;
    return (Str){0};
}

// Looks for the whole name rather than its suffix, so that other names keep theirs. It may follow
// an underscore, as in `adj_Particle_0123abcd`.
static void drop_suffix(Buffer *out, size_t from, Str name) {
    if (name.length == 0 || out->length == from) {
        return;
    }
    const char *start = out->data + from;
    const char *end = out->data + out->length;
    const char *next = start;
    char *kept = out->data + from;
    for (const char *found; (found = memmem(next, (size_t)(end - next), name.data, name.length));) {
        bool is_whole = found == start || !isalnum((unsigned char)found[-1]);
        size_t length = (size_t)(found - next) + name.length - (is_whole ? SUFFIX_BYTES : 0);
        memmove(kept, next, length);
        kept += length;
        next = found + name.length;
    }
    memmove(kept, next, (size_t)(end - next));
    out->length -= (size_t)(next - kept);
}

static void append_without_place_comments(Buffer *out, Str code) {
    Str line;
    Str unused;
    for (Str rest = code; text_next_line(&rest, &line);) {
        if (!clean_find_place_comment(line, &unused)) {
            buffer_append(out, str_between(line.data, rest.data));
        }
    }
}

void clean_append(Buffer *out, Str code, CleanContext context) {
    size_t from = out->length;
    append_without_place_comments(out, code);
    for (Str rest = context.forward; rest.length > 0;) {
        drop_suffix(out, from, next_kernel_name(&rest));
    }
    Str line;
    for (Str rest = context.support; text_next_line(&rest, &line);) {
        if (str_starts_with(line, STR("struct "))) {
            drop_suffix(out, from, hashed_name_before(line, line.data + text_trim(line).length));
        }
    }
}
