#include "runner/chevrons.h"

#include "common/buffer.h"
#include "runner/cpp.h"

#include <ctype.h>

// Launches. They may stand in macros, so these work on bytes rather than tokens.

static const char *before_blanks(const char *place, const char *start) {
    while (place > start && (isspace((unsigned char)place[-1]) || place[-1] == '\\')) {
        place--;
    }
    return place;
}

// Steps back over a name such as `ops::reduce<float, 256>`.
static const char *start_of_kernel(const char *end, const char *start) {
    const char *place = before_blanks(end, start);
    for (int depth = 0; place > start && (depth > 0 || place[-1] == '>');) {
        place--;
        depth += (*place == '>') - (*place == '<');
        if (depth == 0) {
            place = before_blanks(place, start);
            break;
        }
    }
    while (place > start && (isalnum((unsigned char)place[-1]) || strchr("_:#", place[-1]))) {
        place--;
    }
    return place;
}

// The last three of a run of `>`, since a template's may come before them.
static const char *find_closer(const char *start, const char *end) {
    const char *closer = memmem(start, (size_t)(end - start), ">>>", 3);
    while (closer && closer + 3 < end && closer[3] == '>') {
        closer++;
    }
    return closer;
}

static void rewrite_launches(Buffer *out, Str text) {
    const char *next = text.data;
    const char *end = text.data + text.length;
    for (;;) {
        const char *opener = memmem(next, (size_t)(end - next), "<<<", 3);
        const char *closer = opener ? find_closer(opener, end) : NULL;
        if (!closer) {
            break;
        }
        const char *kernel = start_of_kernel(opener, next);
        buffer_printf(out,
                      "%.*sfarm::configure([=](auto... farm_arguments) { "
                      "%.*s(farm_arguments...); }, %.*s)",
                      STR_ARGS(str_between(next, kernel)), STR_ARGS(str_between(kernel, opener)),
                      STR_ARGS(str_between(opener + 3, closer)));
        next = closer + 3;
    }
    buffer_append(out, str_between(next, end));
}

// Dynamic shared memory

typedef struct {
    Str shared; // the keyword
    Str name;
    const char *end; // of the brackets
} Declaration;

static bool read_declaration(Str rest, Declaration *declaration) {
    *declaration = (Declaration){0};
    Str token = {0};
    enum { MOST_TOKENS = 32 };
    for (int i = 0;
         i < MOST_TOKENS && cpp_next_token(&rest, &token) && !strchr("[;{", token.data[0]); i++) {
        declaration->shared = str_is(token, "__shared__") ? token : declaration->shared;
        declaration->name = token;
    }
    bool is_array = str_is(token, "[") && cpp_next_token(&rest, &token) && str_is(token, "]");
    declaration->end = rest.data;
    return is_array && declaration->shared.length > 0 &&
           declaration->shared.data != declaration->name.data;
}

static void rewrite_dynamic_shared(Buffer *out, Str text) {
    const char *next = text.data;
    Declaration found;
    for (Str rest = text, token; cpp_next_token(&rest, &token);) {
        if (token.data >= next && str_is(token, "extern") && read_declaration(rest, &found)) {
            buffer_printf(
                out, "%.*s%.*s%.*s*const %.*s = farm::DynamicShared()",
                STR_ARGS(str_between(next, token.data)),
                STR_ARGS(str_between(rest.data, found.shared.data)),
                STR_ARGS(str_between(found.shared.data + found.shared.length, found.name.data)),
                STR_ARGS(found.name));
            next = found.end;
        }
    }
    buffer_append(out, str_between(next, text.data + text.length));
}

Str chevrons_rewrite(Arena *arena, Str cuda) {
    Buffer first = {0};
    Buffer second = {0};
    rewrite_launches(&first, cuda);
    rewrite_dynamic_shared(&second, buffer_text(&first));
    Str text = arena_copy(arena, buffer_text(&second));
    buffer_free(&first);
    buffer_free(&second);
    return text;
}
