#include "compiler/plain/code.h"

#include "compiler/plain/helpers.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

Str code_end(Printer *printer, size_t start) {
    Buffer *stack = printer->stack;
    Str text =
        arena_copy(printer->arena, (Str){buffer_text(stack).data + start, stack->length - start});
    stack->length = start;
    return text;
}

static Str scalar_word(Printer *printer, char letter, Scalar scalar) {
    if (letter == 'T' || letter == '~') {
        return letter == 'T' ? types_spell_scalar(printer, scalar) : STR("~");
    }
    return (letter == 'f' ? scalar == SCALAR_FLOAT32 : scalar_is_float(scalar)) ? STR("f")
                                                                                : STR("");
}

static bool is_in_name(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '$' || (byte >= 'A' && byte <= 'Z');
}

// Returns the end of the name that follows the mark.
static const char *append_function(Printer *printer, const char *mark, Scalar scalar) {
    const char *cursor = mark + 1;
    size_t start = code_begin(printer);
    for (; is_in_name(*cursor); cursor++) {
        if (*cursor == '$') {
            buffer_append(printer->stack, scalar_word(printer, *++cursor, scalar));
        } else {
            buffer_append_char(printer->stack, *cursor);
        }
    }
    printer->includes |= *mark == '~' ? INCLUDE_MATH : 0;
    bool may_be_hidden = printer->routine && printer->routine->hides_words;
    if (*mark == '@' || may_be_hidden) {
        Str name = code_end(printer, start);
        if (*mark == '@') {
            helpers_require(printer, name, scalar);
        }
        buffer_append(printer->stack, may_be_hidden ? names_reach(printer, name) : name);
    }
    return cursor;
}

Str code_expand(Printer *printer, const char *template, Scalar scalar, const Str *words) {
    static const bool ENDS_RUN[UINT8_MAX + 1] = {
        ['\0'] = true, ['$'] = true, ['^'] = true, ['~'] = true, ['@'] = true};
    size_t start = code_begin(printer);
    Buffer *out = printer->stack;
    for (const char *cursor = template; *cursor;) {
        char mark = *cursor;
        if (mark == '$') {
            char which = cursor[1];
            buffer_append(out,
                          which <= '9' ? words[which - '0'] : scalar_word(printer, which, scalar));
            cursor += 2;
        } else if ((mark == '^' || mark == '~' || mark == '@') && is_in_name(cursor[1])) {
            cursor = append_function(printer, cursor, scalar);
        } else {
            const char *first = cursor++;
            while (!ENDS_RUN[(uint8_t)*cursor]) {
                cursor++;
            }
            buffer_append(out, str_between(first, cursor));
        }
    }
    return code_end(printer, start);
}

Str code_operand(Printer *printer, Code code, Level level) {
    return code.level >= level ? code.text : FORMAT(printer, "($0)", code.text);
}

Code code_unary(Printer *printer, Str op, Code operand) {
    return (Code){FORMAT(printer, "$0$1", op, code_operand(printer, operand, LEVEL_POSTFIX)),
                  LEVEL_UNARY};
}

// Where compilers warn of a mixture that people misread, it is bracketed too.
static Level least_inside(Level level, Level inner, bool is_right) {
    bool is_bitwise = (level >= LEVEL_BIT_OR && level <= LEVEL_BIT_AND) || level == LEVEL_SHIFT;
    if (inner == level && level != LEVEL_COMPARISON) {
        return is_right && level > LEVEL_AND ? LEVEL_UNARY : level;
    }
    return is_bitwise ? LEVEL_UNARY : level == LEVEL_OR ? LEVEL_BIT_OR : level + 1;
}

Code code_binary(Printer *printer, Code left, Str op, Level level, Code right) {
    if (left.text.data[0] == '!' && left.level == LEVEL_UNARY && level > LEVEL_AND) {
        left.level = LEVEL_CONDITIONAL;
    }
    return (Code){FORMAT(printer, "$0 $1 $2",
                         code_operand(printer, left, least_inside(level, left.level, false)), op,
                         code_operand(printer, right, least_inside(level, right.level, true))),
                  str_is(op, "%") ? LEVEL_REMAINDER : level};
}

Code code_conditional(Printer *printer, Code test, Code if_true, Code if_false) {
    return (Code){FORMAT(printer, "$0 ? $1 : $2",
                         code_operand(printer, test,
                                      test.level <= LEVEL_AND || test.level == LEVEL_COMPARISON
                                          ? LEVEL_OR
                                          : LEVEL_UNARY),
                         code_operand(printer, if_true, LEVEL_OR), if_false.text),
                  LEVEL_CONDITIONAL};
}

Str code_list_add(Printer *printer, Str list, Str item) {
    return list.length == 0 ? item : FORMAT(printer, "$0, $1", list, item);
}

Str code_list(Printer *printer, const Str *items, size_t count) {
    size_t start = code_begin(printer);
    for (size_t i = 0; i < count; i++) {
        buffer_append(printer->stack, i > 0 ? STR(", ") : STR(""));
        buffer_append(printer->stack, items[i]);
    }
    return code_end(printer, start);
}

Str code_number(Printer *printer, uint64_t value) {
    size_t start = code_begin(printer);
    buffer_append_unsigned(printer->stack, value);
    return code_end(printer, start);
}
