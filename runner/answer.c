#include "runner/answer.h"

#include "common/text.h"

#include <ctype.h>

// Names

// Warp's hashes have eight digits. A model may miscount.
Str answer_without_hash(Str name) {
    enum { FEWEST_DIGITS = 6 };
    size_t start = name.length;
    while (start > 0 && isxdigit((unsigned char)name.data[start - 1])) {
        start--;
    }
    bool has_hash =
        name.length - start >= FEWEST_DIGITS && start > 1 && name.data[start - 1] == '_';
    return has_hash ? (Str){name.data, start - 1} : name;
}

static bool defines(const CppItem *items, Str name) {
    while (items && !str_equal(items->name, name)) {
        items = items->next;
    }
    return items != NULL;
}

static bool means(Str name, Str own) {
    return str_equal(answer_without_hash(name), answer_without_hash(own)) ||
           str_equal(name, answer_without_hash(own));
}

// A struct of arguments under any other name is taken for the first.
static Str spelling_in(const CppItem *support, Str name) {
    Str arguments = STR("wp_args_");
    Str fallback = {0};
    for (const CppItem *item = support; item; item = item->next) {
        if (item->name.length > 0 && means(name, item->name) && !defines(support, name)) {
            return item->name;
        }
        if (!fallback.data && str_starts_with(name, arguments) &&
            str_starts_with(item->name, arguments) && !defines(support, name)) {
            fallback = item->name;
        }
    }
    return fallback.data ? fallback : name;
}

static bool is_member_access(Str token) {
    return str_is(token, ".") || str_is(token, "->") || str_is(token, "::");
}

// Gives the support code's names the hashes that they have there.
static Str respell(Arena *arena, Str answer, const CppItem *support) {
    Buffer out = {0};
    const char *copied = answer.data;
    Str previous = {0};
    for (Str rest = answer, token; cpp_next_token(&rest, &token); previous = token) {
        if (cpp_is_name(token) && !is_member_access(previous)) {
            buffer_append(&out, str_between(copied, token.data));
            buffer_append(&out, spelling_in(support, token));
            copied = rest.data;
        }
    }
    buffer_append(&out, str_between(copied, answer.data + answer.length));
    Str respelt = arena_copy(arena, buffer_text(&out));
    buffer_free(&out);
    return respelt;
}

// Support code

typedef struct {
    Buffer *out;
    CppItem *missing; // one that has been supplied has no text
} Supply;

// Warp's templates call these for a struct, so no text names them.
static bool goes_with_struct(const CppItem *item) {
    return str_is(item->name, "add") || str_is(item->name, "adj_atomic_add");
}

static void supply_for(Supply *supply, Str text);

static void supply_item(Supply *supply, CppItem *item) {
    Str text = item->text;
    item->text = (Str){0};
    supply_for(supply, text);
    buffer_printf(supply->out, "\n#line 1 \"support\"\n%.*s\n", STR_ARGS(text));
    for (CppItem *next = item->next; item->kind == CPP_TYPE && next && next->kind != CPP_TYPE;
         next = next->next) {
        if (goes_with_struct(next) && next->text.length > 0) {
            supply_item(supply, next);
        }
    }
}

static void supply_for(Supply *supply, Str text) {
    Str previous = {0};
    for (Str token; cpp_next_token(&text, &token); previous = token) {
        for (CppItem *item = supply->missing; item && cpp_is_name(token); item = item->next) {
            if (str_equal(item->name, token) && item->text.length > 0 &&
                !is_member_access(previous) && !goes_with_struct(item)) {
                supply_item(supply, item);
            }
        }
    }
}

static void leave_out_defined(CppItem *support, const CppItem *own) {
    for (CppItem *item = support; item; item = item->next) {
        if (item->name.length > 0 && !goes_with_struct(item) && defines(own, item->name)) {
            item->text = (Str){0};
        }
    }
}

static void append_includes(Buffer *out, const CppItem *support) {
    for (const CppItem *item = support; item; item = item->next) {
        if (str_starts_with(item->text, STR("#include"))) {
            buffer_printf(out, "%.*s\n", STR_ARGS(item->text));
        }
    }
}

// The answer

static bool is_host_code(const CppItem *item) {
    return item->kind == CPP_FUNCTION && !cpp_mentions(item->head, "__global__") &&
           (str_is(item->name, "main") || cpp_mentions(item->text, "<<<"));
}

typedef struct {
    Buffer *out;
    const char *copied;
    size_t line;
} Copy;

static void skip_to(Copy *copy, const char *place) {
    copy->line += text_count_newlines(str_between(copy->copied, place));
    copy->copied = place;
}

static void copy_to(Copy *copy, const char *place) {
    if (place > copy->copied) {
        buffer_printf(copy->out, "\n#line %zu \"" ANSWER_FILE "\"\n", copy->line);
        buffer_append(copy->out, str_between(copy->copied, place));
        skip_to(copy, place);
    }
}

void answer_append_whole(Arena *arena, Buffer *out, Str answer, Str support, bool is_plain) {
    Buffer supplied = {0};
    Supply supply = {&supplied, cpp_items(arena, support)};
    answer = respell(arena, answer, supply.missing);
    const CppItem *own = cpp_items(arena, answer);
    leave_out_defined(supply.missing, own);

    if (!str_contains(answer, STR("#include"))) {
        append_includes(out, supply.missing);
    }
    Copy copy = {out, answer.data, 1};
    for (const CppItem *item = own; item; item = item->next) {
        if (is_host_code(item) && (!is_plain || str_is(item->name, "main"))) {
            copy_to(&copy, item->text.data);
            skip_to(&copy, item->text.data + item->text.length);
            continue;
        }
        buffer_clear(&supplied);
        supply_for(&supply, item->text);
        if (supplied.length > 0) {
            copy_to(&copy, item->outermost);
            buffer_append(out, buffer_text(&supplied));
        }
    }
    copy_to(&copy, answer.data + answer.length);
    buffer_append_char(out, '\n');
    buffer_free(&supplied);
}
