#include "compiler/plain/apply.h"

#include "compiler/plain/expression.h"
#include "compiler/plain/spellings.h"
#include "compiler/plain/types.h"

_Noreturn void apply_refuse(const Printer *printer, const Node *where, Str name) {
    printer_refuse(printer, where, "wp.%.*s%s", STR_ARGS(name),
                   spellings_has(printer, name) ? " of these types" : "");
}

// The first element of an array is at the array's pointer. A vector's component is not.
static Str address_of(Printer *printer, Code place) {
    const char *bracket = memchr(place.text.data, '[', place.text.length);
    bool is_first =
        bracket && str_is(str_between(bracket, place.text.data + place.text.length), "[0]");
    return is_first ? str_between(place.text.data, bracket) : FORMAT(printer, "&$0", place.text);
}

Code apply_atomic(Printer *printer, const Node *where, Str name, Code place, Type type,
                  const Code *values, size_t count) {
    const Type types[] = {type, type, type};
    const Spelling *spelling = spellings_find(printer, name, types, count + 1);
    if (!spelling && str_is(name, "atomic_sub")) {
        printer->includes |= type.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
        Code negative = code_unary(printer, STR("-"), values[0]);
        return apply_atomic(printer, where, STR("atomic_add"), place, type, &negative, 1);
    }
    if (!spelling || (type_is_composite(type) && type.scalar == SCALAR_INT64)) {
        apply_refuse(printer, where, name);
    }
    Str words[] = {address_of(printer, place), values[0].text, values[count - 1].text};
    return (Code){code_expand(printer, spelling->template, type.scalar, words), LEVEL_POSTFIX};
}

// False if the built-in is no operator of C++.
static bool apply_operator(Printer *printer, Str name, const Operands *operands, Code *code) {
    static const struct {
        const char *names;
        Str op;
        Level level;
    } OPERATORS[] = {
        {" add ", STR_INIT("+"), LEVEL_SUM},
        {" sub ", STR_INIT("-"), LEVEL_SUM},
        {" mul transform_multiply ", STR_INIT("*"), LEVEL_PRODUCT},
        {" div ", STR_INIT("/"), LEVEL_PRODUCT},
        {" mod ", STR_INIT("%"), LEVEL_PRODUCT},
        {" neg ", STR_INIT("-"), LEVEL_UNARY},
    };
    const Type *types = operands->types;
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (str_is_listed(name, OPERATORS[i].names) && type_is_numeric(types[0]) &&
            !(str_is(name, "mod") && scalar_is_float(types[0].scalar))) {
            bool is_scalar =
                types[0].kind == TYPE_SCALAR && types[operands->count - 1].kind == TYPE_SCALAR;
            printer->includes |= is_scalar ? 0 : INCLUDE_MATH;
            *code = operands->count == 1 ? code_unary(printer, OPERATORS[i].op, operands->codes[0])
                                         : code_binary(printer, operands->codes[0], OPERATORS[i].op,
                                                       OPERATORS[i].level, operands->codes[1]);
            return true;
        }
    }
    return false;
}

// Warp clamps the argument of acos and asin, as many kernels have done already.
static const char *without_second_clamp(const Spelling *spelling, Code argument) {
    bool is_clamped = argument.level == LEVEL_POSTFIX &&
                      str_starts_with(argument.text, STR("clamp(")) &&
                      text_ends_with(argument.text, STR(", -1.0f, 1.0f)")) &&
                      strstr(spelling->template, "(@clamp");
    return !is_clamped                           ? spelling->template
           : strcmp(spelling->name, "asin") == 0 ? "^asin$f($0)"
                                                 : "^acos$f($0)";
}

static Str word_for(Printer *printer, const char *template, Code code, Type type) {
    if (type_equal(type, type_scalar(SCALAR_FLOAT16))) {
        return expression_cast(printer, code, SCALAR_FLOAT16, SCALAR_FLOAT32).text;
    }
    bool is_owner = type.kind == TYPE_TRANSFORM && strncmp(template, "$0.", strlen("$0.")) == 0;
    return is_owner ? code_operand(printer, code, LEVEL_POSTFIX) : code.text;
}

// A float16 is computed as a float, and a short integer as an int.
Code apply_builtin(Printer *printer, const Node *where, Str name, const Operands *operands,
                   Type result) {
    const Spelling *spelling = spellings_find(printer, name, operands->types, operands->count);
    Code code;
    if (!spelling && operands->count > 0 && apply_operator(printer, name, operands, &code)) {
        return expression_narrowed(printer, code, result);
    }
    if (!spelling || (type_is_composite(result) && result.scalar == SCALAR_FLOAT16)) {
        apply_refuse(printer, where, name);
    }
    const char *template = without_second_clamp(spelling, operands->codes[0]);
    Str words[BUILTIN_MAX_PARAMETERS];
    for (size_t i = 0; i < operands->count; i++) {
        words[i] = word_for(printer, template, operands->codes[i], operands->types[i]);
    }
    Scalar own = operands->types[operands->count - 1].scalar;
    bool is_short = scalar_size(own) < sizeof(int32_t) && !type_is_array(operands->types[0]);
    Scalar used = own == SCALAR_FLOAT16                ? SCALAR_FLOAT32
                  : is_short && scalar_is_integer(own) ? SCALAR_INT32
                                                       : own;
    types_spell_scalar(printer, own);
    code = (Code){code_expand(printer, template, used, words), LEVEL_POSTFIX};
    return type_equal(result, type_scalar(own)) ? expression_cast(printer, code, used, own) : code;
}
