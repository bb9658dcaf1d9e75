#include "compiler/shape/shape.h"

#include "common/memory.h"
#include "compiler/shape/versions.h"

uint64_t shape_of(const Node *tree, ShapeVersion version, Arena *arena) {
    return shape_fold(0, version == SHAPE_VERSION_1 ? shape_by_spelling(tree, arena)
                                                    : shape_by_scope(tree, arena));
}

// The letter keeps pandas and its kin from taking digits such as 12e45 for a number.
ShapeLabel shape_label(uint64_t shape, ShapeVersion version) {
    ShapeLabel label = {"s"};
    char *next = label.text + 1;
    if (version != SHAPE_VERSION_1) {
        *next++ = (char)('0' + version);
    }
    for (int shift = 60; shift >= 0; shift -= 4) {
        *next++ = "0123456789abcdef"[shape >> shift & 15];
    }
    return label;
}

// clang-format off
const uint8_t SHAPE_NODE_CODES[UINT8_MAX + 1] = {
    [NODE_ABSENT] = 0, [NODE_BLOCK] = 1, [NODE_FUNCTION] = 2, [NODE_CLASS] = 3,
    [NODE_PARAMETERS] = 4, [NODE_PARAMETER] = 5, [NODE_EXPRESSION] = 6, [NODE_ASSIGN] = 7,
    [NODE_AUGMENTED] = 8, [NODE_ANNOTATED] = 9, [NODE_RETURN] = 10, [NODE_IF] = 11,
    [NODE_WHILE] = 12, [NODE_FOR] = 13, [NODE_BREAK] = 14, [NODE_CONTINUE] = 15, [NODE_PASS] = 16,
    [NODE_ASSERT] = 17, [NODE_IMPORT] = 18, [NODE_IMPORT_FROM] = 19, [NODE_ALIAS] = 20,
    [NODE_GLOBAL] = 21, [NODE_OTHER_STATEMENT] = 22, [NODE_NAME] = 23, [NODE_NUMBER] = 24,
    [NODE_STRING] = 25, [NODE_NONE] = 26, [NODE_ELLIPSIS] = 27, [NODE_ATTRIBUTE] = 28,
    [NODE_SUBSCRIPT] = 29, [NODE_SLICE] = 30, [NODE_CALL] = 31, [NODE_KEYWORD] = 32,
    [NODE_STARRED] = 33, [NODE_TUPLE] = 34, [NODE_LIST] = 35, [NODE_DICTIONARY] = 36,
    [NODE_UNARY] = 37, [NODE_BINARY] = 38, [NODE_BOOLEAN] = 39, [NODE_COMPARE] = 40,
    [NODE_CONDITIONAL] = 41, [NODE_COMPREHENSION] = 42, [NODE_OTHER_EXPRESSION] = 43,
};

// Of the tokens that can be a node's `op` or `relation`.
const uint8_t SHAPE_TOKEN_CODES[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR] = 8, [TOKEN_CARET] = 9, [TOKEN_AMPERSAND] = 10, [TOKEN_LEFT_SHIFT] = 11,
    [TOKEN_RIGHT_SHIFT] = 12, [TOKEN_PLUS] = 13, [TOKEN_MINUS] = 14, [TOKEN_STAR] = 15,
    [TOKEN_AT] = 16, [TOKEN_SLASH] = 17, [TOKEN_DOUBLE_SLASH] = 18, [TOKEN_PERCENT] = 19,
    [TOKEN_DOUBLE_STAR] = 20, [TOKEN_LESS] = 21, [TOKEN_GREATER] = 22, [TOKEN_LESS_EQUAL] = 23,
    [TOKEN_GREATER_EQUAL] = 24, [TOKEN_EQUAL] = 25, [TOKEN_NOT_EQUAL] = 26, [TOKEN_TILDE] = 41,
    [TOKEN_AND] = 42, [TOKEN_AS] = 43, [TOKEN_ASYNC] = 45, [TOKEN_IN] = 62, [TOKEN_IS] = 63,
    [TOKEN_NOT] = 67, [TOKEN_OR] = 68,
};
// clang-format on

const uint8_t SHAPE_NUMBER_CODES[] = {[NUMBER_BOOL] = 0, [NUMBER_INT] = 1, [NUMBER_FLOAT] = 2};

bool shape_is_builtin(Str name) {
    static const Str BUILTINS[] = {STR_INIT("float"), STR_INIT("int"), STR_INIT("bool"),
                                   STR_INIT("range"), STR_INIT("min"), STR_INIT("max"),
                                   STR_INIT("abs"),   STR_INIT("len")};
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        if (str_equal(name, BUILTINS[i])) {
            return true;
        }
    }
    return false;
}

ShapeEntry *shape_entry(ShapeEntry **table, const Name *name, Arena *arena) {
    for (uint64_t path = (uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15); *table; path <<= 2) {
        if ((*table)->name == name) {
            return *table;
        }
        table = &(*table)->branches[path >> 62];
    }
    *table = ARENA_NEW(arena, ShapeEntry);
    (*table)->name = name;
    return *table;
}
