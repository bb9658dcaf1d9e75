// A local that is set on one line, and read once on the next and nowhere else, need not be named.
#include "generator/recipe/reader.h"
#include "generator/recipe/writer.h"

#include "common/text.h"

// A `=` just after it makes it the name of a keyword argument. The text must lie inside a line.
static const char *find_name(Str text, Str name) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), name.data, name.length));
         at++) {
        const char *after = at + name.length;
        if (at[-1] != '.' && !is_word_character(at[-1]) &&
            (after == end || (!is_word_character(*after) && *after != '='))) {
            return at;
        }
    }
    return NULL;
}

// Calls and elements bind more tightly than anything around them, and so does a whole argument.
static bool fits_without_brackets(Str value, const char *place, Str after) {
    Str operands = value;
    take_until(&operands, " ");
    bool is_opened = place[-1] == '(' || (place[-1] == ' ' && strchr(",=", place[-2]));
    bool is_closed = after.length == 0 || after.data[0] == ')' || after.data[0] == ',';
    return (!operands.data &&
            (text_ends_with(value, STR(")")) || text_ends_with(value, STR("]")))) ||
           (is_opened && is_closed);
}

// The order of effects must stay, and Warp 1.10.1 loads too late in a conditional expression.
static bool may_move(Str value, Str user) {
    return !str_contains(value, STR("tid(")) && !str_contains(value, STR("atomic")) &&
           !str_contains(value, STR("rand")) && !str_contains(user, STR(" if ")) &&
           !text_ends_with(user, STR(":")) && !str_has(user, '#');
}

// Appends the two lines as one if they can be joined. `code` holds both.
static bool join(const RecipeWriter *writer, Str code, Str setter, Str user, Buffer *out) {
    Str value = text_trim(setter);
    size_t indent = setter.length - value.length;
    Str name = take_word(&value);
    const char *end = user.data + user.length;
    if (name.length == 0 || !take_prefix(&value, " = ") ||
        user.length - text_trim(user).length != indent ||
        user.length + value.length > writer->style.columns || !may_move(value, user)) {
        return false;
    }
    const char *place = find_name(user, name);
    if (!place || place == user.data + indent) {
        return false;
    }
    const char *after = place + name.length;
    if (!fits_without_brackets(value, place, str_between(after, end)) ||
        find_name(str_between(code.data, code.data + code.length), name) != name.data ||
        find_name(str_between(after, code.data + code.length), name)) {
        return false;
    }
    buffer_append(out, str_between(user.data, place));
    buffer_append(out, value);
    buffer_append(out, str_between(after, end));
    return true;
}

void fold_locals(RecipeWriter *writer, Buffer *code) {
    Buffer *folded = &writer->scratch;
    buffer_clear(folded);
    Str lines = {code->data + 1, code->length - 1};
    Str rest = lines;
    for (Str line; text_next_line(&rest, &line);) {
        buffer_append_char(folded, '\n');
        Str after = rest;
        Str next;
        if (writer_chance(writer, ~(uint64_t)rest.length << 20, writer->style.inlines_locals) &&
            text_next_line(&after, &next) && join(writer, lines, line, next, folded)) {
            rest = after;
        } else {
            buffer_append(folded, line);
        }
    }
    Buffer unfolded = *code;
    *code = *folded;
    *folded = unfolded;
}
