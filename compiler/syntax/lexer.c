#include "compiler/syntax/lexer.h"

#include "common/memory.h"
#include "compiler/syntax/literal.h"
#include "compiler/syntax/outline.h"
#include "compiler/syntax/unicode.h"

// Both are Python's own limits.
enum { MAX_INDENTS = 100, MAX_BRACKETS = 200 };

// Python measures indentation with tabs worth eight columns and worth one; both must agree.
typedef struct {
    uint32_t wide;
    uint32_t narrow;
} Indent;

typedef struct {
    const Source *source;
    const char *text;
    const char *cursor;
    const Outline *outline;
    Token *token;  // the next to be written
    Token **named; // the end of the list of those whose names are still to be looked up
    uint32_t line;
    unsigned open_brackets;
} Lexer;

typedef struct {
    Indent levels[MAX_INDENTS];
    size_t top;
} Indents;

// Most tokens are a name or a single character. Whether one is more depends on what follows: a dot
// joins a digit, an operator joins `=`, and a name may be the prefix of a string.
typedef enum { LIKE_OTHERS, LIKE_DOT, LIKE_EQUALS, LIKE_LETTER, LIKE_DIGIT } Likeness;

typedef struct {
    uint8_t token; // that it begins, if that is a name or a single character
    uint8_t likeness;
    uint8_t ends_before; // a bit for each Likeness
    bool begins_name;
    int32_t nesting;
} Character;

// clang-format off
#define BUT(likeness) (uint8_t)~(1U << (likeness))
#define ALONE(token, nesting) {token, LIKE_OTHERS, UINT8_MAX, false, nesting}
#define OPERATOR(token, likeness) {token, likeness, BUT(LIKE_EQUALS), false, 0}
#define LETTER {TOKEN_NAME, LIKE_LETTER, BUT(LIKE_LETTER) & BUT(LIKE_DIGIT), true, 0}

__extension__ static const Character CHARACTERS[256] = {
    ['('] = ALONE(TOKEN_OPEN_PAREN, 1),    [')'] = ALONE(TOKEN_CLOSE_PAREN, -1),
    ['['] = ALONE(TOKEN_OPEN_BRACKET, 1),  [']'] = ALONE(TOKEN_CLOSE_BRACKET, -1),
    ['{'] = ALONE(TOKEN_OPEN_BRACE, 1),    ['}'] = ALONE(TOKEN_CLOSE_BRACE, -1),
    [','] = ALONE(TOKEN_COMMA, 0), [';'] = ALONE(TOKEN_SEMICOLON, 0), ['~'] = ALONE(TOKEN_TILDE, 0),
    [':'] = OPERATOR(TOKEN_COLON, LIKE_OTHERS),      ['+'] = OPERATOR(TOKEN_PLUS, LIKE_OTHERS),
    ['-'] = OPERATOR(TOKEN_MINUS, LIKE_OTHERS),      ['%'] = OPERATOR(TOKEN_PERCENT, LIKE_OTHERS),
    ['@'] = OPERATOR(TOKEN_AT, LIKE_OTHERS),         ['|'] = OPERATOR(TOKEN_BAR, LIKE_OTHERS),
    ['&'] = OPERATOR(TOKEN_AMPERSAND, LIKE_OTHERS),  ['^'] = OPERATOR(TOKEN_CARET, LIKE_OTHERS),
    ['='] = OPERATOR(TOKEN_ASSIGN, LIKE_EQUALS),     ['<'] = OPERATOR(TOKEN_LESS, LIKE_EQUALS),
    ['>'] = OPERATOR(TOKEN_GREATER, LIKE_EQUALS),    ['*'] = OPERATOR(TOKEN_STAR, LIKE_EQUALS),
    ['/'] = OPERATOR(TOKEN_SLASH, LIKE_EQUALS),
    ['.'] = {TOKEN_DOT, LIKE_DOT, BUT(LIKE_DOT) & BUT(LIKE_DIGIT), false, 0},
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER,
    ['0' ... '9'] = {.likeness = LIKE_DIGIT}, [0x80 ... 0xff] = {.likeness = LIKE_LETTER},
    ['"'] = {.likeness = LIKE_LETTER}, ['\''] = {.likeness = LIKE_LETTER},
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
    lexer->token->bits = token_bits(kind, lexer->line, offset_of(lexer));
    lexer->token->length = length;
    lexer->cursor += length;
    return lexer->token++;
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

// Any byte beyond ASCII counts as a letter.
static inline SimdMatches is_of_name(SimdBytes bytes) {
    return outline_is_of_name(bytes) | (SimdMatches)(bytes > 0x7f);
}

static void check_name(const Source *source, Str name) {
    uint32_t offset = name.data - source->text.data;
    if (name.length > NAME_MAX_BYTES) {
        source_unsupported(source, offset, "a name of more than %d bytes", NAME_MAX_BYTES);
    }
    for (size_t i = 0, size = 0; i < name.length; i += size) {
        uint32_t character = 0;
        size = text_decode((Str){name.data + i, name.length - i}, &character);
        NameCharacter kind = size > 1 ? unicode_in_name(character, i == 0) : NAME_CHARACTER_ALLOWED;
        if (kind == NAME_CHARACTER_FORBIDDEN) {
            source_reject(source, offset + i,
                          "Python does not allow the character U+%04X outside a comment or string",
                          character);
        }
        if (kind == NAME_CHARACTER_DOUBTFUL) {
            source_unsupported(source, offset + i,
                               "the character U+%04X outside a comment or string", character);
        }
    }
    if (text_count_characters(name) < name.length && !unicode_is_normalised(name)) {
        source_unsupported(source, offset, "the name '%.*s', which Python respells (NFKC)",
                           STR_ARGS(name));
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
    Str text = {lexer->cursor, simd_while(lexer->cursor, is_of_name)};
    char after = text.data[text.length];
    if ((after == '"' || after == '\'') && literal_is_string_prefix(text)) {
        lex_string(lexer);
        return;
    }
    check_name(lexer->source, text);
    *lexer->named++ = add_token(lexer, TOKEN_NAME, text.length);
}

// The parser sees to it that brackets are of one kind at both ends.
static inline void lex_bracket(Lexer *lexer, Character character) {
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

static inline void lex_any(Lexer *lexer) {
    const char *cursor = lexer->cursor;
    Character character = character_at(cursor);
    if (*cursor == '\n' || (cursor[0] == '\\' && cursor[1] == '\n' && cursor[2] != '\0')) {
        lexer->cursor += *cursor == '\n' ? 1 : 2;
        lexer->line++;
    } else if (is_digit(cursor[*cursor == '.'])) {
        add_token(lexer, TOKEN_NUMBER, literal_skip_number(lexer->source, cursor) - cursor);
    } else if (*cursor == ' ' || *cursor == '\t' || *cursor == '\f') {
        lexer->cursor++;
    } else if (*cursor == '#') {
        lexer->cursor = rawmemchr(cursor, '\n');
    } else if (*cursor == '"' || *cursor == '\'') {
        lex_string(lexer);
    } else if (character.likeness == LIKE_LETTER) {
        lex_name(lexer);
    } else if (character.nesting) {
        lex_bracket(lexer, character);
    } else if (*cursor == '\0') {
        reject_open_bracket(lexer->source, lexer->token);
    } else {
        lex_operator(lexer);
    }
}

// Takes names and single characters, up to anything else or the end of a block. Which of the two
// comes next is hard for a processor to foresee, so no branch depends on it.
static inline void lex_simple_tokens(Lexer *lexer) {
    const char *block = lexer->cursor;
    Outline outline = outline_at(lexer->outline, offset_of(lexer));
    uint64_t firsts = outline_firsts(outline);
    uint64_t lasts = outline_lasts(outline);
    uint64_t place = token_bits(0, lexer->line, offset_of(lexer));
    Token *token = lexer->token; // copies can stay in registers
    Token **named = lexer->named;
    unsigned open_brackets = lexer->open_brackets;
    for (; firsts; firsts &= firsts - 1, lasts &= lasts - 1) {
        size_t start = simd_first(firsts);
        size_t end = simd_first(lasts) + 1;
        const Character *character = &CHARACTERS[(unsigned char)block[start]];
        unsigned ends_before = character->ends_before;
        if (!(ends_before >> character_at(block + end).likeness & 1) ||
            open_brackets + character->nesting > MAX_BRACKETS) {
            break;
        }
        open_brackets += character->nesting;
        *named = token;
        named += character->begins_name;
        token->bits = place + token_bits(character->token, 0, start);
        token++->length = end - start;
    }
    lexer->cursor += firsts ? simd_first(firsts) : SIMD_BLOCK_BYTES;
    lexer->token = token;
    lexer->named = named;
    lexer->open_brackets = open_brackets;
}

static inline void lex_logical_line(Lexer *lexer) {
    for (;; lex_any(lexer)) {
        lex_simple_tokens(lexer);
        if (*lexer->cursor == '\n' && lexer->open_brackets == 0) {
            add_token(lexer, TOKEN_NEWLINE, 1);
            return;
        }
    }
}

static inline Indent measure_indent(Lexer *lexer) {
    uint32_t spaces = simd_while(lexer->cursor, simd_is_space);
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

static void look_up_names(Names *names, const char *text, Token **first, Token **end) {
    for (Token **named = first; named < end; named++) {
        Token *token = *named;
        Name *name = names_intern(names, (Str){text + token->offset, token->length});
        token->name = name;
        token->kind = name->token;
    }
}

static Lexer begin(const Source *source, LexerStorage *storage) {
    Str text = source->text;
    // A byte makes at most one token, or an INDENT and later its DEDENT.
    size_t most = 2 * text.length + 1;
    size_t blocks = outline_block_count(text);
    Outline *outline = (Outline *)buffer_reserve(&storage->outline, blocks * sizeof *outline);
    Token *tokens = (Token *)buffer_reserve(&storage->tokens, most * sizeof *tokens);
    Token **named = (Token **)buffer_reserve(&storage->named, most * sizeof(Token *));
    outline_text(text, outline);
    return (Lexer){source, text.data, text.data, outline, tokens, named, .line = 1};
}

const Token *lexer_run(const Source *source, Names *names, LexerStorage *storage) {
    Lexer lexer = begin(source, storage);
    const Token *tokens = lexer.token;
    Token **named = lexer.named;
    Indents indents;
    indents.levels[indents.top = 0] = (Indent){0};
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
    look_up_names(names, lexer.text, named, lexer.named);
    return tokens;
}

void lexer_storage_free(LexerStorage *storage) {
    buffer_free(&storage->outline);
    buffer_free(&storage->tokens);
    buffer_free(&storage->named);
}
