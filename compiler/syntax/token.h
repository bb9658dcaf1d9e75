// Python's tokens.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define TOKEN_KEYWORDS(X) \
    X(AND, "and") X(AS, "as") X(ASSERT, "assert") X(ASYNC, "async") X(AWAIT, "await") \
    X(BREAK, "break") X(CLASS, "class") X(CONTINUE, "continue") X(DEF, "def") X(DEL, "del") \
    X(ELIF, "elif") X(ELSE, "else") X(EXCEPT, "except") X(FALSE, "False") X(FINALLY, "finally") \
    X(FOR, "for") X(FROM, "from") X(GLOBAL, "global") X(IF, "if") X(IMPORT, "import") X(IN, "in") \
    X(IS, "is") X(LAMBDA, "lambda") X(NONE, "None") X(NONLOCAL, "nonlocal") X(NOT, "not") \
    X(OR, "or") X(PASS, "pass") X(RAISE, "raise") X(RETURN, "return") X(TRUE, "True") \
    X(TRY, "try") X(WHILE, "while") X(WITH, "with") X(YIELD, "yield")

// The token, its text, its precedence, and the built-in function that it calls.
#define TOKEN_BINARY_OPERATORS(X) \
    X(BAR, "|", 1, "bit_or") X(CARET, "^", 2, "bit_xor") X(AMPERSAND, "&", 3, "bit_and") \
    X(LEFT_SHIFT, "<<", 4, "lshift") X(RIGHT_SHIFT, ">>", 4, "rshift") \
    X(PLUS, "+", 5, "add") X(MINUS, "-", 5, "sub") \
    X(STAR, "*", 6, "mul") X(AT, "@", 6, "mul") X(SLASH, "/", 6, "div") \
    X(DOUBLE_SLASH, "//", 6, "floordiv") X(PERCENT, "%", 6, "mod") X(DOUBLE_STAR, "**", 7, "pow")

#define TOKEN_COMPARISONS(X) \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=")

#define TOKEN_PUNCTUATION(X) \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(COLON, ":") X(SEMICOLON, ";") \
    X(DOT, ".") X(ELLIPSIS, "...") X(ASSIGN, "=") X(WALRUS, ":=") X(ARROW, "->") X(TILDE, "~")

#define TOKEN_ENUMERATOR(name, text) TOKEN_##name,
#define TOKEN_OPERATOR_ENUMERATOR(name, text, precedence, function) TOKEN_##name,

typedef enum {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_INDENT,
    TOKEN_DEDENT,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_AUGMENTED, // such as `+=`; the token's `op` says which
    TOKEN_BINARY_OPERATORS(TOKEN_OPERATOR_ENUMERATOR)
    TOKEN_COMPARISONS(TOKEN_ENUMERATOR)
    TOKEN_PUNCTUATION(TOKEN_ENUMERATOR)
    TOKEN_KEYWORDS(TOKEN_ENUMERATOR)
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct Name Name;

typedef struct {
    union {
        struct {
            unsigned kind : 8; // TokenKind
            unsigned line : 24;
            uint32_t offset;
        };
        uint64_t bits;
    };
    union {
        Name *name; // of a name or a keyword
        struct {
            uint32_t length;
            uint32_t op;
        };
    };
} Token;

// A token's `bits`. Those of its kind, line and offset can be worked out apart, and added.
static inline uint64_t token_bits(TokenKind kind, uint32_t line, uint32_t offset) {
    return (Token){.kind = kind, .line = line, .offset = offset}.bits;
}

static inline bool token_has_name(const Token *token) {
    return token->kind == TOKEN_NAME || token->kind >= TOKEN_AND;
}

// The text of an operator, a keyword or punctuation.
const char *token_spelling(TokenKind kind);
