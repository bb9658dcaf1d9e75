#include "worker/compiler/syntax/lexer.h"

#include "worker/compiler/syntax/literal.h"
#include "worker/compiler/syntax/unicode.h"

// Both are Python's own limits.
enum { MAX_INDENTS = 100, MAX_BRACKETS = 200, MAX_NAME_BYTES = 1000 };

// Python measures indentation with tabs worth eight columns and worth one; both must agree.
typedef struct {
    uint32_t wide;
    uint32_t narrow;
} Indent;

typedef struct {
    const Source *source;
    Names *names;
    Buffer *tokens;
    const char *cursor;
    uint32_t line;
    size_t indent_count;
    size_t bracket_count;
    Indent indents[MAX_INDENTS];
    const char *brackets[MAX_BRACKETS];
} Lexer;

static uint32_t offset_of(const Lexer *lexer, const char *place) {
    return place - lexer->source->text.data;
}

// The token begins at the cursor, which moves past it.
static inline Token *add_token(Lexer *lexer, TokenKind kind, size_t length) {
    Token *token = (Token *)buffer_reserve(lexer->tokens, sizeof(Token));
    lexer->tokens->length += sizeof(Token);
    *token = (Token){kind, 0, lexer->line, offset_of(lexer, lexer->cursor), length, NULL};
    lexer->cursor += length;
    return token;
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_name_byte(char byte) {
    return (unsigned)((byte | 0x20) - 'a') < 26 || byte == '_' || is_digit(byte) || (byte & 0x80);
}

static void check_letters(const Lexer *lexer, Str name) {
    for (size_t i = 0, size = 0; i < name.length; i += size) {
        uint32_t character = 0;
        size = unicode_decode((Str){name.data + i, name.length - i}, &character);
        if (size > 1 && !unicode_is_plain_letter(character)) {
            source_unsupported(lexer->source, offset_of(lexer, name.data + i),
                               "the character U+%04X outside a comment or string", character);
        }
    }
}

static void lex_string(Lexer *lexer) {
    const char *start = lexer->cursor;
    const char *end = literal_skip_string(lexer->source, start);
    add_token(lexer, TOKEN_STRING, end - start);
    for (; start < end; start++) {
        lexer->line += *start == '\n';
    }
}

static void lex_name(Lexer *lexer) {
    const char *end = lexer->cursor;
    uint32_t hash = 0;
    for (; is_name_byte(*end); end++) {
        hash = str_hash_step(hash, *end);
    }
    Str text = str_between(lexer->cursor, end);
    if ((*end == '"' || *end == '\'') && literal_is_string_prefix(text)) {
        lex_string(lexer);
        return;
    }
    if (text.length > MAX_NAME_BYTES) {
        source_unsupported(lexer->source, text.data - lexer->source->text.data,
                           "a name of more than %d bytes", MAX_NAME_BYTES);
    }
    if (!lexer->source->is_plain) {
        check_letters(lexer, text);
    }
    Name *name = names_intern(lexer->names, text, hash);
    add_token(lexer, name->token, text.length)->name = name;
}

static void lex_number(Lexer *lexer) {
    add_token(lexer, TOKEN_NUMBER,
              literal_skip_number(lexer->source, lexer->cursor) - lexer->cursor);
}

static void open_bracket(Lexer *lexer, TokenKind kind) {
    if (lexer->bracket_count == MAX_BRACKETS) {
        source_reject(lexer->source, offset_of(lexer, lexer->cursor),
                      "brackets are nested more than %d deep", MAX_BRACKETS);
    }
    lexer->brackets[lexer->bracket_count++] = lexer->cursor;
    add_token(lexer, kind, 1);
}

static void close_bracket(Lexer *lexer, TokenKind kind, char opener) {
    if (lexer->bracket_count == 0 || *lexer->brackets[--lexer->bracket_count] != opener) {
        source_reject(lexer->source, offset_of(lexer, lexer->cursor), "this '%c' closes no '%c'",
                      *lexer->cursor, opener);
    }
    add_token(lexer, kind, 1);
}

// A binary operator, or the augmented assignment that is made of it.
static void lex_operator(Lexer *lexer, TokenKind kind, size_t length) {
    if (lexer->cursor[length] == '=') {
        add_token(lexer, TOKEN_AUGMENTED, length + 1)->op = kind;
    } else {
        add_token(lexer, kind, length);
    }
}

static void lex_doubling_operator(Lexer *lexer, TokenKind single, TokenKind doubled) {
    bool is_doubled = lexer->cursor[1] == lexer->cursor[0];
    lex_operator(lexer, is_doubled ? doubled : single, 1 + is_doubled);
}

static void lex_maybe_with_equals(Lexer *lexer, TokenKind alone, TokenKind with_equals) {
    bool has_equals = lexer->cursor[1] == '=';
    add_token(lexer, has_equals ? with_equals : alone, 1 + has_equals);
}

static void lex_angle(Lexer *lexer, TokenKind alone, TokenKind with_equals, TokenKind shift) {
    if (lexer->cursor[1] == lexer->cursor[0]) {
        lex_operator(lexer, shift, 2);
    } else {
        lex_maybe_with_equals(lexer, alone, with_equals);
    }
}

static void lex_dot(Lexer *lexer) {
    if (is_digit(lexer->cursor[1])) {
        lex_number(lexer);
    } else if (lexer->cursor[1] == '.' && lexer->cursor[2] == '.') {
        add_token(lexer, TOKEN_ELLIPSIS, 3);
    } else {
        add_token(lexer, TOKEN_DOT, 1);
    }
}

static void lex_other(Lexer *lexer) {
    const char *cursor = lexer->cursor;
    if (is_digit(*cursor)) {
        lex_number(lexer);
    } else if (is_name_byte(*cursor)) {
        lex_name(lexer);
    } else if (cursor[0] == '-' && cursor[1] == '>') {
        add_token(lexer, TOKEN_ARROW, 2);
    } else if (cursor[0] == '-') {
        lex_operator(lexer, TOKEN_MINUS, 1);
    } else if (cursor[0] == '!' && cursor[1] == '=') {
        add_token(lexer, TOKEN_NOT_EQUAL, 2);
    } else if (cursor[0] == '\\' && cursor[1] == '\n' && cursor[2] != '\0') {
        lexer->cursor += 2;
        lexer->line++;
    } else {
        source_reject(lexer->source, offset_of(lexer, cursor),
                      "Python has no use for this character here");
    }
}

static void lex_token(Lexer *lexer) {
    // clang-format off
    switch (*lexer->cursor) {
    case ' ': case '\t': case '\f': lexer->cursor++; break;
    case '#': lexer->cursor = rawmemchr(lexer->cursor, '\n'); break;
    case '"': case '\'': lex_string(lexer); break;
    case '(': open_bracket(lexer, TOKEN_OPEN_PAREN); break;
    case '[': open_bracket(lexer, TOKEN_OPEN_BRACKET); break;
    case '{': open_bracket(lexer, TOKEN_OPEN_BRACE); break;
    case ')': close_bracket(lexer, TOKEN_CLOSE_PAREN, '('); break;
    case ']': close_bracket(lexer, TOKEN_CLOSE_BRACKET, '['); break;
    case '}': close_bracket(lexer, TOKEN_CLOSE_BRACE, '{'); break;
    case ',': add_token(lexer, TOKEN_COMMA, 1); break;
    case ';': add_token(lexer, TOKEN_SEMICOLON, 1); break;
    case '~': add_token(lexer, TOKEN_TILDE, 1); break;
    case '.': lex_dot(lexer); break;
    case ':': lex_maybe_with_equals(lexer, TOKEN_COLON, TOKEN_WALRUS); break;
    case '=': lex_maybe_with_equals(lexer, TOKEN_ASSIGN, TOKEN_EQUAL); break;
    case '<': lex_angle(lexer, TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_LEFT_SHIFT); break;
    case '>': lex_angle(lexer, TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_RIGHT_SHIFT); break;
    case '*': lex_doubling_operator(lexer, TOKEN_STAR, TOKEN_DOUBLE_STAR); break;
    case '/': lex_doubling_operator(lexer, TOKEN_SLASH, TOKEN_DOUBLE_SLASH); break;
    case '+': lex_operator(lexer, TOKEN_PLUS, 1); break;
    case '%': lex_operator(lexer, TOKEN_PERCENT, 1); break;
    case '@': lex_operator(lexer, TOKEN_AT, 1); break;
    case '&': lex_operator(lexer, TOKEN_AMPERSAND, 1); break;
    case '|': lex_operator(lexer, TOKEN_BAR, 1); break;
    case '^': lex_operator(lexer, TOKEN_CARET, 1); break;
    default: lex_other(lexer); break;
    }
    // clang-format on
}

static Indent measure_indent(Lexer *lexer) {
    Indent indent = {0};
    for (const char *cursor = lexer->cursor;; cursor++) {
        if (*cursor == ' ') {
            indent = (Indent){indent.wide + 1, indent.narrow + 1};
        } else if (*cursor == '\t') {
            indent = (Indent){(indent.wide / 8 + 1) * 8, indent.narrow + 1};
        } else if (*cursor == '\f') {
            indent = (Indent){0};
        } else {
            lexer->cursor = cursor;
            return indent;
        }
    }
}

static void change_indent(Lexer *lexer, Indent indent) {
    uint32_t offset = offset_of(lexer, lexer->cursor);
    Indent *top = &lexer->indents[lexer->indent_count];
    if (indent.wide > top->wide && indent.narrow > top->narrow) {
        if (++lexer->indent_count == MAX_INDENTS) {
            source_reject(lexer->source, offset, "blocks are nested %d deep", MAX_INDENTS);
        }
        *++top = indent;
        add_token(lexer, TOKEN_INDENT, 0);
    }
    for (; indent.wide < top->wide; top--, lexer->indent_count--) {
        add_token(lexer, TOKEN_DEDENT, 0);
    }
    if (indent.wide != top->wide || indent.narrow != top->narrow) {
        source_reject(lexer->source, offset,
                      "this indentation matches no enclosing block; check tabs against spaces");
    }
}

static void lex_logical_line(Lexer *lexer) {
    while (*lexer->cursor != '\n' || lexer->bracket_count > 0) {
        if (*lexer->cursor == '\n') {
            lexer->cursor++;
            lexer->line++;
        } else if (*lexer->cursor == '\0') {
            const char *opener = lexer->brackets[lexer->bracket_count - 1];
            source_reject(lexer->source, offset_of(lexer, opener), "this '%c' is never closed",
                          *opener);
        } else {
            lex_token(lexer);
        }
    }
    add_token(lexer, TOKEN_NEWLINE, 1);
}

const Token *lexer_run(const Source *source, Names *names, Buffer *storage) {
    // Set field by field: the stacks are large and need no zeroing.
    Lexer lexer;
    lexer.source = source;
    lexer.names = names;
    lexer.tokens = storage;
    lexer.cursor = source->text.data;
    lexer.indent_count = 0;
    lexer.bracket_count = 0;
    lexer.indents[0] = (Indent){0};
    buffer_clear(storage);
    for (lexer.line = 1; *lexer.cursor != '\0'; lexer.line++) {
        Indent indent = measure_indent(&lexer);
        if (*lexer.cursor == '#' || *lexer.cursor == '\n') {
            lexer.cursor = (const char *)rawmemchr(lexer.cursor, '\n') + 1;
        } else {
            change_indent(&lexer, indent);
            lex_logical_line(&lexer);
        }
    }
    change_indent(&lexer, (Indent){0});
    add_token(&lexer, TOKEN_END, 0);
    return (const Token *)storage->data;
}
