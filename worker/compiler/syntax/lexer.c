#include "worker/compiler/syntax/lexer.h"

#include "common/memory.h"
#include "worker/compiler/syntax/literal.h"
#include "worker/compiler/syntax/unicode.h"

// Both are Python's own limits.
enum { MAX_INDENTS = 100, MAX_BRACKETS = 200 };

// Python measures indentation with tabs worth eight columns and worth one; both must agree.
typedef struct {
    uint32_t wide;
    uint32_t narrow;
} Indent;

typedef struct {
    const Source *source;
    Names *names;
    const char *text;
    const char *cursor;
    Token *token; // the next to be written
    uint32_t line;
    unsigned open_brackets;
} Lexer;

typedef struct {
    Indent levels[MAX_INDENTS];
    size_t top;
} Indents;

// Some characters make one token with the next: a dot with a digit or a dot, and an operator with
// `=`, `>` or itself. A character `joins` those kinds of character, and `is` of some.
enum { OF_NUMBERS = 1, OF_OPERATORS = 2 };

typedef struct {
    uint8_t token; // that it makes by itself
    int8_t nesting;
    uint8_t joins;
    uint8_t is;
} Character;

// clang-format off
static const Character CHARACTERS[256] = {
    ['('] = {TOKEN_OPEN_PAREN, .nesting = 1},    [')'] = {TOKEN_CLOSE_PAREN, .nesting = -1},
    ['['] = {TOKEN_OPEN_BRACKET, .nesting = 1},  [']'] = {TOKEN_CLOSE_BRACKET, .nesting = -1},
    ['{'] = {TOKEN_OPEN_BRACE, .nesting = 1},    ['}'] = {TOKEN_CLOSE_BRACE, .nesting = -1},
    [','] = {.token = TOKEN_COMMA}, [';'] = {.token = TOKEN_SEMICOLON}, ['~'] = {.token = TOKEN_TILDE},
    [':'] = {TOKEN_COLON, .joins = OF_OPERATORS},      ['+'] = {TOKEN_PLUS, .joins = OF_OPERATORS},
    ['-'] = {TOKEN_MINUS, .joins = OF_OPERATORS},      ['%'] = {TOKEN_PERCENT, .joins = OF_OPERATORS},
    ['@'] = {TOKEN_AT, .joins = OF_OPERATORS},         ['|'] = {TOKEN_BAR, .joins = OF_OPERATORS},
    ['&'] = {TOKEN_AMPERSAND, .joins = OF_OPERATORS},  ['^'] = {TOKEN_CARET, .joins = OF_OPERATORS},
    ['='] = {TOKEN_ASSIGN, .joins = OF_OPERATORS, OF_OPERATORS},
    ['<'] = {TOKEN_LESS, .joins = OF_OPERATORS, OF_OPERATORS},
    ['>'] = {TOKEN_GREATER, .joins = OF_OPERATORS, OF_OPERATORS},
    ['*'] = {TOKEN_STAR, .joins = OF_OPERATORS, OF_OPERATORS},
    ['/'] = {TOKEN_SLASH, .joins = OF_OPERATORS, OF_OPERATORS},
    ['.'] = {TOKEN_DOT, .joins = OF_NUMBERS, OF_NUMBERS},
    ['0'] = {.is = OF_NUMBERS}, ['1'] = {.is = OF_NUMBERS}, ['2'] = {.is = OF_NUMBERS},
    ['3'] = {.is = OF_NUMBERS}, ['4'] = {.is = OF_NUMBERS}, ['5'] = {.is = OF_NUMBERS},
    ['6'] = {.is = OF_NUMBERS}, ['7'] = {.is = OF_NUMBERS}, ['8'] = {.is = OF_NUMBERS},
    ['9'] = {.is = OF_NUMBERS},
};

static const struct {
    Str text;
    TokenKind token;
} LONG_TOKENS[] = {
    {STR_INIT("=="), TOKEN_EQUAL},       {STR_INIT("!="), TOKEN_NOT_EQUAL},
    {STR_INIT("<="), TOKEN_LESS_EQUAL},  {STR_INIT(">="), TOKEN_GREATER_EQUAL},
    {STR_INIT("<<"), TOKEN_LEFT_SHIFT},  {STR_INIT(">>"), TOKEN_RIGHT_SHIFT},
    {STR_INIT("**"), TOKEN_DOUBLE_STAR}, {STR_INIT("//"), TOKEN_DOUBLE_SLASH},
    {STR_INIT("->"), TOKEN_ARROW},       {STR_INIT(":="), TOKEN_WALRUS},
    {STR_INIT("..."), TOKEN_ELLIPSIS},
};
// clang-format on

static inline Character character_at(const char *place) {
    return CHARACTERS[(unsigned char)*place];
}

static inline uint32_t offset_of(const Lexer *lexer) {
    return lexer->cursor - lexer->text;
}

// The token begins at the cursor, which moves past it.
static inline Token *add_token(Lexer *lexer, TokenKind kind, size_t length) {
    *lexer->token = (Token){kind, 0, lexer->line, offset_of(lexer), length, NULL};
    lexer->cursor += length;
    return lexer->token++;
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool begins_name(char byte) {
    return ((unsigned)((byte | 0x20) - 'a') < 26) | (byte == '_') | ((byte & 0x80) != 0);
}

static void check_name(const Source *source, Str name) {
    uint32_t offset = name.data - source->text.data;
    if (name.length > NAME_MAX_BYTES) {
        source_unsupported(source, offset, "a name of more than %d bytes", NAME_MAX_BYTES);
    }
    for (size_t i = 0, size = 0; i < name.length; i += size) {
        uint32_t character = 0;
        size = unicode_decode((Str){name.data + i, name.length - i}, &character);
        if (size > 1 && unicode_is_punctuation(character)) {
            source_reject(source, offset + i,
                          "Python does not allow the character U+%04X outside a comment or string",
                          character);
        }
        if (size > 1 && !unicode_is_plain_letter(character)) {
            source_unsupported(source, offset + i,
                               "the character U+%04X outside a comment or string", character);
        }
    }
}

static inline void lex_string(Lexer *lexer) {
    const char *start = lexer->cursor;
    const char *end = literal_skip_string(lexer->source, start);
    add_token(lexer, TOKEN_STRING, end - start);
    for (; (start = memchr(start, '\n', (size_t)(end - start))) != NULL; start++) {
        lexer->line++;
    }
}

static inline void lex_name(Lexer *lexer) {
    Str text = {lexer->cursor, scan_name(lexer->cursor)};
    char after = text.data[text.length];
    if ((after == '"' || after == '\'') && literal_is_string_prefix(text)) {
        lex_string(lexer);
        return;
    }
    if (text.length > NAME_MAX_BYTES || !lexer->source->is_plain) {
        check_name(lexer->source, text);
    }
    Name *name = names_intern(lexer->names, text);
    add_token(lexer, name->token, text.length)->name = name;
}

// The parser sees to it that brackets are of one kind at both ends.
static inline void lex_single(Lexer *lexer, Character character) {
    lexer->open_brackets += character.nesting;
    if (lexer->open_brackets > MAX_BRACKETS && character.nesting < 0) {
        source_reject(lexer->source, offset_of(lexer), "this '%c' closes nothing", *lexer->cursor);
    }
    if (lexer->open_brackets > MAX_BRACKETS) {
        source_reject(lexer->source, offset_of(lexer), "brackets are nested more than %d deep",
                      MAX_BRACKETS);
    }
    add_token(lexer, character.token, 1);
}

static inline void lex_operator(Lexer *lexer) {
    const char *cursor = lexer->cursor;
    TokenKind kind = character_at(cursor).token;
    size_t length = 1;
    for (size_t i = 0; i < COUNT_OF(LONG_TOKENS); i++) {
        Str text = LONG_TOKENS[i].text;
        if (memcmp(cursor, text.data, 2) == 0 && (text.length == 2 || cursor[2] == text.data[2])) {
            kind = LONG_TOKENS[i].token;
            length = text.length;
        }
    }
    if (kind == TOKEN_END) {
        source_reject(lexer->source, offset_of(lexer), "Python has no use for this character here");
    }
    if (kind >= TOKEN_BAR && kind <= TOKEN_DOUBLE_STAR && cursor[length] == '=') {
        add_token(lexer, TOKEN_AUGMENTED, length + 1)->op = kind;
    } else {
        add_token(lexer, kind, length);
    }
}

static _Noreturn void reject_open_bracket(const Source *source, const Token *end) {
    const char *text = source->text.data;
    for (int depth = 0; depth <= 0;
         depth += end->length == 1 ? character_at(text + end->offset).nesting : 0) {
        end--;
    }
    source_reject(source, end->offset, "this '%c' is never closed", text[end->offset]);
}

static inline void lex_other(Lexer *lexer) {
    const char *cursor = lexer->cursor;
    if (is_digit(cursor[*cursor == '.'])) {
        add_token(lexer, TOKEN_NUMBER, literal_skip_number(lexer->source, cursor) - cursor);
    } else if (*cursor == '\n' || (cursor[0] == '\\' && cursor[1] == '\n' && cursor[2] != '\0')) {
        cursor += *cursor == '\n' ? 1 : 2;
        lexer->cursor = cursor + scan_spaces(cursor);
        lexer->line++;
    } else if (*cursor == ' ' || *cursor == '\t' || *cursor == '\f') {
        lexer->cursor++;
    } else if (*cursor == '#') {
        lexer->cursor = rawmemchr(cursor, '\n');
    } else if (*cursor == '"' || *cursor == '\'') {
        lex_string(lexer);
    } else if (*cursor == '\0') {
        reject_open_bracket(lexer->source, lexer->token);
    } else {
        lex_operator(lexer);
    }
}

// Which token comes next is hard for a processor to foresee, so few branches depend on it.
static inline void lex_logical_line(Lexer *lexer) {
    for (;; lexer->cursor += *lexer->cursor == ' ') {
        const char *cursor = lexer->cursor;
        Character character = character_at(cursor);
        if (begins_name(*cursor)) {
            lex_name(lexer);
        } else if (character.token && !(character.joins & character_at(cursor + 1).is)) {
            lex_single(lexer, character);
        } else if (*cursor == '\n' && lexer->open_brackets == 0) {
            add_token(lexer, TOKEN_NEWLINE, 1);
            return;
        } else {
            lex_other(lexer);
        }
    }
}

static inline Indent measure_indent(Lexer *lexer) {
    uint32_t spaces = scan_spaces(lexer->cursor);
    Indent indent = {spaces, spaces};
    for (lexer->cursor += spaces;; lexer->cursor++) {
        if (*lexer->cursor == ' ') {
            indent = (Indent){indent.wide + 1, indent.narrow + 1};
        } else if (*lexer->cursor == '\t') {
            indent = (Indent){(indent.wide / 8 + 1) * 8, indent.narrow + 1};
        } else if (*lexer->cursor == '\f') {
            indent = (Indent){0};
        } else {
            return indent;
        }
    }
}

static inline void change_indent(Lexer *lexer, Indents *indents, Indent indent) {
    Indent *top = &indents->levels[indents->top];
    if (indent.wide > top->wide && indent.narrow > top->narrow) {
        if (++indents->top == MAX_INDENTS) {
            source_reject(lexer->source, offset_of(lexer), "blocks are nested %d deep",
                          MAX_INDENTS);
        }
        *++top = indent;
        add_token(lexer, TOKEN_INDENT, 0);
    }
    for (; indent.wide < top->wide; top--, indents->top--) {
        add_token(lexer, TOKEN_DEDENT, 0);
    }
    if (indent.wide != top->wide || indent.narrow != top->narrow) {
        source_reject(lexer->source, offset_of(lexer),
                      "this indentation matches no enclosing block; check tabs against spaces");
    }
}

const Token *lexer_run(const Source *source, Names *names, Buffer *storage) {
    // A byte makes at most one token, or an INDENT and later its DEDENT.
    Token *tokens =
        (Token *)buffer_reserve(storage, (2 * source->text.length + 1) * sizeof *tokens);
    Lexer lexer = {source, names, source->text.data, source->text.data, tokens, .line = 1};
    Indents indents = {0};
    for (; *lexer.cursor != '\0'; lexer.line++) {
        Indent indent = measure_indent(&lexer);
        if (*lexer.cursor == '#' || *lexer.cursor == '\n') {
            lexer.cursor = (const char *)rawmemchr(lexer.cursor, '\n') + 1;
        } else {
            change_indent(&lexer, &indents, indent);
            lex_logical_line(&lexer);
        }
    }
    change_indent(&lexer, &indents, (Indent){0});
    add_token(&lexer, TOKEN_END, 0);
    return tokens;
}
