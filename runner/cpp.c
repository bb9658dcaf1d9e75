#include "runner/cpp.h"

#include <ctype.h>

// Tokens

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

bool cpp_is_name(Str token) {
    return token.length > 0 && is_name_byte(token.data[0]) &&
           !isdigit((unsigned char)token.data[0]);
}

// Past `closer` or the end of the line. A backslash hides the byte after it.
static const char *past(const char *next, const char *end, char closer) {
    while (next < end && *next != closer && *next != '\n') {
        next += *next == '\\' && next + 1 < end ? 2 : 1;
    }
    return next < end && *next != '\n' ? next + 1 : next;
}

static const char *past_blanks(const char *next, const char *end) {
    while (next < end) {
        Str rest = str_between(next, end);
        if (isspace((unsigned char)*next)) {
            next++;
        } else if (str_starts_with(rest, STR("//"))) {
            next = past(next, end, '\n');
        } else if (str_starts_with(rest, STR("/*"))) {
            const char *closer = memmem(next + 2, rest.length - 2, "*/", 2);
            next = closer ? closer + 2 : end;
        } else {
            break;
        }
    }
    return next;
}

static const char *past_token(const char *next, const char *end) {
    if (*next == '#' || *next == '"' || *next == '\'') {
        return past(next + 1, end, *next == '#' ? '\n' : *next);
    }
    const char *const PAIRS[] = {"::", "->", "<<<"};
    for (size_t i = 0; i < sizeof(PAIRS) / sizeof(PAIRS[0]); i++) {
        if (str_starts_with(str_between(next, end), str_from(PAIRS[i]))) {
            return next + strlen(PAIRS[i]);
        }
    }
    const char *start = next++;
    bool is_number = isdigit((unsigned char)*start);
    while (is_name_byte(*start) && next < end &&
           (is_name_byte(*next) || (is_number && *next == '\''))) {
        next++;
    }
    return next;
}

bool cpp_next_token(Str *rest, Str *token) {
    if (rest->length == 0) {
        return false;
    }
    const char *end = rest->data + rest->length;
    const char *start = past_blanks(rest->data, end);
    *token = str_between(start, start < end ? past_token(start, end) : end);
    *rest = str_between(start + token->length, end);
    return token->length > 0;
}

bool cpp_mentions(Str text, const char *token) {
    for (Str next; cpp_next_token(&text, &next);) {
        if (str_is(next, token)) {
            return true;
        }
    }
    return false;
}

// Items

static void skip_brackets(Str *rest, char opener, char closer) {
    Str token;
    for (size_t depth = 1; depth > 0 && cpp_next_token(rest, &token);) {
        depth += token.data[0] == opener;
        depth -= token.data[0] == closer;
    }
}

static bool is_type_keyword(Str token) {
    return str_is(token, "struct") || str_is(token, "class") || str_is(token, "union") ||
           str_is(token, "enum");
}

// What the tokens before an item's body say.
typedef struct {
    Str last_name;
    Str called; // the name before the last bracket: earlier ones are attributes
    bool is_type;
    bool is_named; // by a base class or an initialiser, after which no name is its own
    bool is_block;
} Head;

static void read_head_token(Head *head, Str token, Str previous, Str *rest) {
    if (str_is(token, "(")) {
        bool is_attribute = str_starts_with(previous, STR("__")) || str_is(previous, "alignas");
        head->called = is_attribute || head->is_named ? head->called : previous;
        skip_brackets(rest, '(', ')');
    } else if (str_is(token, "<") && !head->is_named && !str_is(head->last_name, "operator")) {
        skip_brackets(rest, '<', '>');
    } else if (str_is(token, "=") || str_is(token, "[") || str_is(token, ":")) {
        head->is_named |= !str_is(head->last_name, "operator");
    } else if (cpp_is_name(token) && !head->is_named) {
        head->is_type |= is_type_keyword(token);
        head->is_block |= str_is(token, "namespace");
        head->last_name = token;
    }
}

typedef enum { READ_ITEM, READ_BLOCK_START, READ_BLOCK_END } Read;

static Read read_item(Str *rest, Str first, CppItem *item) {
    Head head = {0};
    Str previous = {0};
    for (Str token = first; token.data[0] != '#' && !str_is(token, ";");) {
        if (str_is(token, "}")) {
            return READ_BLOCK_END;
        }
        if (str_is(token, "{") && item->kind == CPP_OTHER) {
            item->head = str_between(first.data, token.data);
            if (head.is_block || str_is(previous, "\"C\"")) {
                item->name = head.is_block ? head.last_name : (Str){0};
                return READ_BLOCK_START;
            }
            skip_brackets(rest, '{', '}');
            if (head.called.length > 0 && !head.is_named) {
                *item = (CppItem){.kind = CPP_FUNCTION, .name = head.called, .head = item->head};
                return READ_ITEM;
            }
            item->kind = head.is_type && !str_is(previous, "=") ? CPP_TYPE : CPP_OTHER;
            head.is_named = true;
        } else {
            read_head_token(&head, token, previous, rest);
        }
        previous = token;
        if (!cpp_next_token(rest, &token)) {
            break;
        }
    }
    bool only_declares = !head.is_named && (head.is_type || head.called.length > 0);
    item->name = only_declares ? (Str){0} : head.last_name;
    return READ_ITEM;
}

CppItem *cpp_items(Arena *arena, Str text) {
    CppItem *items = NULL;
    CppItem **end = &items;
    CppItem block = {0};
    size_t depth = 0;
    for (Str first; cpp_next_token(&text, &first);) {
        CppItem item = {0};
        Read read = read_item(&text, first, &item);
        if (depth == 0) {
            block = (CppItem){.outermost = first.data};
        }
        if (read == READ_BLOCK_START) {
            block.scope = depth++ == 0 && !str_is(item.name, "namespace") ? item.name : block.scope;
        } else if (read == READ_BLOCK_END) {
            depth -= depth > 0;
        } else {
            item.text = str_between(first.data, text.data);
            item.scope = block.scope;
            item.outermost = block.outermost;
            *end = ARENA_NEW(arena, CppItem);
            **end = item;
            end = &(*end)->next;
        }
    }
    return items;
}
