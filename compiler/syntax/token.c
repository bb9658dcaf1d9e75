#include "compiler/syntax/token.h"

#define SPELLING(name, text) [TOKEN_##name] = (text),
#define OPERATOR_SPELLING(name, text, precedence, function) [TOKEN_##name] = (text),

const char *token_spelling(TokenKind kind) {
    // clang-format off
    static const char *const SPELLINGS[TOKEN_KIND_COUNT] = {
        TOKEN_BINARY_OPERATORS(OPERATOR_SPELLING)
        TOKEN_COMPARISONS(SPELLING)
        TOKEN_PUNCTUATION(SPELLING)
        TOKEN_KEYWORDS(SPELLING)
    };
    // clang-format on
    return SPELLINGS[kind];
}
