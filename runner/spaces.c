#include "runner/spaces.h"

#include "common/text.h"
#include "runner/cpp.h"

#include <ctype.h>

typedef enum { SPACE_NONE = 0, SPACE_HOST = 1, SPACE_DEVICE = 2, SPACE_KERNEL = 4 } Space;

static bool may_be_macro(Str token) {
    bool is_capital = cpp_is_name(token) && token.length > 1;
    for (size_t i = 0; i < token.length; i++) {
        is_capital &= !islower((unsigned char)token.data[i]);
    }
    return is_capital;
}

// A macro before the name may stand for any of them.
static unsigned spaces_of(const CppItem *function) {
    unsigned spaces = SPACE_NONE;
    Str head = str_between(function->head.data, function->name.data);
    for (Str token; cpp_next_token(&head, &token);) {
        spaces |= str_is(token, "__global__")   ? SPACE_KERNEL
                  : str_is(token, "__device__") ? SPACE_DEVICE
                  : str_is(token, "__host__")   ? SPACE_HOST
                  : may_be_macro(token)         ? SPACE_HOST | SPACE_DEVICE | SPACE_KERNEL
                                                : SPACE_NONE;
    }
    return spaces ? spaces : SPACE_HOST;
}

// Of all the functions of that name.
static unsigned spaces_named(const CppItem *items, Str name) {
    unsigned spaces = SPACE_NONE;
    for (const CppItem *item = items; item; item = item->next) {
        spaces |= item->kind == CPP_FUNCTION && str_equal(item->name, name) ? spaces_of(item) : 0;
    }
    return spaces;
}

// What is wrong with `scope joiner name follower`, in a function that runs there; NULL if nothing.
static const char *fault_of(const CppItem *items, unsigned caller, const Str tokens[4]) {
    Str name = tokens[2];
    if (str_is(tokens[1], ".") || str_is(tokens[1], "->") || !cpp_is_name(name)) {
        return NULL;
    }
    if (str_is(tokens[3], "<<<")) {
        return spaces_named(items, name) & ~SPACE_KERNEL &&
                       !(spaces_named(items, name) & SPACE_KERNEL)
                   ? "is launched, but is not `__global__`"
                   : NULL;
    }
    if (!str_is(tokens[3], "(") || caller & SPACE_HOST) {
        return NULL;
    }
    bool is_standard = str_is(tokens[0], "std") && str_is(tokens[1], "::");
    bool is_host = is_standard ? str_is(name, "min") || str_is(name, "max") ||
                                     str_is(name, "clamp") || str_is(name, "swap")
                               : spaces_named(items, name) == SPACE_HOST;
    return is_host ? "is a host function, which device code cannot call" : NULL;
}

void spaces_check(Arena *arena, Str cuda, Grade *grade) {
    const CppItem *items = cpp_items(arena, cuda);
    for (const CppItem *item = items; item; item = item->next) {
        if (item->kind != CPP_FUNCTION) {
            continue;
        }
        unsigned caller = spaces_of(item);
        Str body =
            str_between(item->head.data + item->head.length, item->text.data + item->text.length);
        Str tokens[4] = {0};
        for (Str token; cpp_next_token(&body, &token);) {
            memmove(tokens, tokens + 1, 3 * sizeof(Str));
            tokens[3] = token;
            const char *fault = fault_of(items, caller, tokens);
            if (fault) {
                grade_set(grade, VERDICT_DOES_NOT_COMPILE, "line %zu: `%.*s` %s",
                          1 + text_count_newlines(str_between(cuda.data, token.data)),
                          STR_ARGS(tokens[2]), fault);
                return;
            }
        }
    }
}
