#include "language/signature.h"

#include "common/memory.h"
#include "language/native.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define FREE_SCALAR SCALAR_COUNT
enum { FREE_LENGTH = 250, ANY_DIMENSIONS = 255 };

static const char LENGTH_LETTERS[] = "NMK";

static bool skip(const char **cursor, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(*cursor, text, length) == 0;
    *cursor += found ? length : 0;
    return found;
}

static Str read_word(const char **cursor) {
    const char *start = *cursor;
    while (isalnum((unsigned char)**cursor) || **cursor == '_') {
        ++*cursor;
    }
    return str_between(start, *cursor);
}

static int read_length(char letter) {
    const char *free_length = strchr(LENGTH_LETTERS, letter);
    return free_length ? FREE_LENGTH + (int)(free_length - LENGTH_LETTERS) : letter - '0';
}

static Type generic_type(Str word) {
    switch (word.data[0]) {
    case 'v':
        return type_vector(FREE_SCALAR, read_length(word.data[3]));
    case 'm':
        return type_matrix(FREE_SCALAR, read_length(word.data[3]), read_length(word.data[4]));
    case 'q':
        return type_quaternion(FREE_SCALAR);
    default:
        return type_transform(FREE_SCALAR);
    }
}

static Pattern word_pattern(Str word) {
    static const struct {
        const char *word;
        Pattern pattern;
    } WORDS[] = {
        {"T", {PATTERN_SHAPED, {.kind = TYPE_SCALAR, .scalar = FREE_SCALAR}}},
        {"A", {.kind = PATTERN_SAME}},
        {"I", {.kind = PATTERN_INTEGER}},
        {"F", {.kind = PATTERN_FLOAT}},
        {"_", {.kind = PATTERN_ANYTHING}},
        {"range", {PATTERN_SHAPED, {.kind = TYPE_RANGE}}},
        {"str", {PATTERN_SHAPED, {.kind = TYPE_STRING}}},
        {"tile", {PATTERN_KIND, {.kind = TYPE_TILE}}},
        {"stack", {PATTERN_KIND, {.kind = TYPE_STACK}}},
        {"ints", {.kind = PATTERN_INTS}},
        {"type", {.kind = PATTERN_NAMED}},
        {"function", {.kind = PATTERN_NAMED}},
    };
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (str_is(word, WORDS[i].word)) {
            return WORDS[i].pattern;
        }
    }
    Pattern pattern = {.kind = PATTERN_SHAPED};
    if (!type_from_name(word, &pattern.type) && !native_from_name(word, &pattern.type)) {
        assert(!"a signature names an unknown type");
    }
    return pattern;
}

static Pattern read_pattern(const char **cursor) {
    Str word = read_word(cursor);
    Pattern pattern =
        skip(cursor, "<T>") ? (Pattern){.type = generic_type(word)} : word_pattern(word);
    if (skip(cursor, "[]")) {
        pattern.type.dimensions = ANY_DIMENSIONS;
    } else if (skip(cursor, "[")) {
        pattern.type.dimensions = **cursor - '0';
        *cursor += 2;
    }
    return pattern;
}

static double read_default(const char **cursor) {
    Str text = {*cursor, strcspn(*cursor, ",)")};
    char *end = NULL;
    double number = strtod(text.data, &end);
    *cursor += text.length;
    return end == *cursor ? number : str_is(text, "True") ? 1 : str_is(text, "False") ? 0 : NAN;
}

static void read_parameter(const char **cursor, Signature *signature) {
    assert(signature->parameter_count < BUILTIN_MAX_PARAMETERS);
    SignatureParameter *parameter = &signature->parameters[signature->parameter_count++];
    parameter->name = read_word(cursor);
    skip(cursor, ": ");
    parameter->pattern = read_pattern(cursor);
    if (skip(cursor, " = ")) {
        parameter->default_value = read_default(cursor);
    } else {
        signature->required_count++;
    }
}

Signature signature_parse(const char *text, uint16_t scalars, SignatureParameter *parameters) {
    Signature signature = {.name = read_word(&text), .scalars = scalars, .parameters = parameters};
    skip(&text, "(");
    while (!skip(&text, ")")) {
        read_parameter(&text, &signature);
        skip(&text, ", ");
    }
    while (skip(&text, " -> ") || skip(&text, ", ")) {
        assert(signature.result_count < BUILTIN_MAX_RESULTS);
        signature.results[signature.result_count++] = read_pattern(&text);
    }
    assert(*text == '\0');
    return signature;
}

static bool admits(const Signature *signature, Scalar scalar) {
    return (signature->scalars >> scalar) & 1U;
}

static bool match_length(uint8_t wanted, uint8_t length, Bindings *bindings) {
    if (wanted < FREE_LENGTH) {
        return wanted == length;
    }
    uint8_t *bound = &bindings->lengths[wanted - FREE_LENGTH];
    *bound = *bound ? *bound : length;
    return *bound == length;
}

static bool match_scalar(const Signature *signature, uint8_t wanted, Scalar scalar,
                         Bindings *bindings) {
    if (wanted != FREE_SCALAR) {
        return wanted == scalar;
    }
    if (!bindings->has_scalar) {
        bindings->has_scalar = true;
        bindings->scalar = scalar;
    }
    return bindings->scalar == scalar && admits(signature, scalar);
}

static bool match_same(const Signature *signature, Type type, Bindings *bindings) {
    if (bindings->same.kind == TYPE_VOID) {
        bindings->same = type_warps(type);
    }
    return type_fits(bindings->same, type) &&
           (!signature->scalars || (type_is_numeric(type) && admits(signature, type.scalar)));
}

bool signature_match(const Signature *signature, size_t parameter, Type type, Bindings *bindings) {
    const Pattern *pattern = &signature->parameters[parameter].pattern;
    Type wanted = pattern->type;
    type = type_loaded(type);
    if (type.kind == TYPE_VOID) {
        return pattern->kind == PATTERN_NAMED || pattern->kind == PATTERN_INTS ||
               wanted.kind == TYPE_FUNCTION;
    }
    if (type_is_array(wanted) && pattern->kind != PATTERN_DECLARED) {
        if (wanted.dimensions == ANY_DIMENSIONS ? !type_is_strided(type)
                                                : wanted.dimensions != type.dimensions) {
            return false;
        }
        type = type_element(type);
    }
    switch (pattern->kind) {
    case PATTERN_SHAPED:
        return type_is(type, wanted.kind) &&
               match_scalar(signature, wanted.scalar, type.scalar, bindings) &&
               match_length(wanted.rows, type.rows, bindings) &&
               match_length(wanted.columns, type.columns, bindings);
    case PATTERN_SAME:
        return match_same(signature, type, bindings);
    case PATTERN_INTEGER:
        return type_is_integer(type);
    case PATTERN_FLOAT:
        return type_is(type, TYPE_SCALAR) && scalar_is_float(type.scalar);
    case PATTERN_DECLARED:
        return type_fits(wanted, type) &&
               (wanted.kind != TYPE_NATIVE || wanted.rows == 0 || wanted.rows == type.rows);
    case PATTERN_KIND:
        return type_is(type, wanted.kind);
    case PATTERN_INTS:
        return type_is(type, TYPE_TUPLE) || type_equal(type, type_scalar(SCALAR_INT32));
    case PATTERN_NAMED:
        return false;
    case PATTERN_ANYTHING:
        break;
    }
    return true;
}

static uint8_t resolve_length(uint8_t length, const Bindings *bindings) {
    return length < FREE_LENGTH ? length : bindings->lengths[length - FREE_LENGTH];
}

Type pattern_resolve(Pattern pattern, const Bindings *bindings) {
    Type type = pattern.type;
    int dimensions = type.dimensions == ANY_DIMENSIONS ? 1 : type.dimensions;
    if (pattern.kind == PATTERN_SAME) {
        return dimensions ? type_array(bindings->same, dimensions) : bindings->same;
    }
    if (pattern.kind != PATTERN_SHAPED) {
        return type_array(type_scalar(SCALAR_INT32), dimensions);
    }
    type.scalar = type.scalar == FREE_SCALAR ? bindings->scalar : type.scalar;
    type.rows = resolve_length(type.rows, bindings);
    type.columns = resolve_length(type.columns, bindings);
    return type_array(type, dimensions);
}
