#include "runner/spaces.h"

#include "common/number_map.h"
#include "common/text.h"
#include "runner/cpp.h"

#include <ctype.h>
#include <xxhash.h>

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

static uint64_t key_of(Str name) {
    return XXH3_64bits(name.data, name.length);
}

// What is wrong with `scope joiner name follower`, in a function that runs there; NULL if nothing.
static const char *fault_of(const NumberMap *functions, unsigned caller, const Str tokens[4]) {
    Str name = tokens[2];
    if (str_is(tokens[1], ".") || str_is(tokens[1], "->") || !cpp_is_name(name)) {
        return NULL;
    }
    uint64_t spaces = number_map_get(functions, key_of(name));
    if (str_is(tokens[3], "<<<")) {
        return spaces & ~SPACE_KERNEL && !(spaces & SPACE_KERNEL)
                   ? "is launched, but is not `__global__`"
                   : NULL;
    }
    if (!str_is(tokens[3], "(") || caller & SPACE_HOST) {
        return NULL;
    }
    bool is_standard = str_is(tokens[0], "std") && str_is(tokens[1], "::");
    bool is_host = is_standard ? str_is(name, "min") || str_is(name, "max") ||
                                     str_is(name, "clamp") || str_is(name, "swap")
                               : spaces == SPACE_HOST;
    return is_host ? "is a host function, which device code cannot call" : NULL;
}

static bool check_body(const NumberMap *functions, const CppItem *function, Str cuda,
                       Grade *grade) {
    unsigned caller = spaces_of(function);
    Str body = str_between(function->head.data + function->head.length,
                           function->text.data + function->text.length);
    Str tokens[4] = {0};
    for (Str token; cpp_next_token(&body, &token);) {
        memmove(tokens, tokens + 1, 3 * sizeof(Str));
        tokens[3] = token;
        const char *fault = fault_of(functions, caller, tokens);
        if (fault) {
            grade_set(grade, VERDICT_DOES_NOT_COMPILE, "line %zu: `%.*s` %s",
                      1 + text_count_newlines(str_between(cuda.data, token.data)),
                      STR_ARGS(tokens[2]), fault);
            return false;
        }
    }
    return true;
}

void spaces_check(Arena *arena, Str cuda, Grade *grade) {
    const CppItem *items = cpp_items(arena, cuda);
    NumberMap functions = {0}; // from a name to the spaces of all its overloads
    for (const CppItem *item = items; item; item = item->next) {
        if (item->kind == CPP_FUNCTION) {
            *number_map_at(&functions, key_of(item->name)) |= spaces_of(item);
        }
    }
    while (items && (items->kind != CPP_FUNCTION || check_body(&functions, items, cuda, grade))) {
        items = items->next;
    }
    number_map_free(&functions);
}
