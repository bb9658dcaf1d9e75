#include "worker/harvest/span.h"

// The last token that begins at or before the offset. A dedent shares its offset with the next.
static const Token *token_at(const PythonFile *file, uint32_t offset) {
    size_t low = 0;
    for (size_t high = file->token_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(file->tokens[middle].offset <= offset ? &low : &high) = middle;
    }
    return &file->tokens[low];
}

uint32_t span_line(const PythonFile *file, uint32_t offset) {
    uint32_t low = 1;
    for (uint32_t high = file->source.line_count + 1; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(file->source.line_starts[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

Str span_indentation(const PythonFile *file, uint32_t offset) {
    const char *line = source_line(&file->source, span_line(file, offset)).data;
    return (Str){line, strspn(line, " \t\f")};
}

static bool continues_statement(const Token *token) {
    return token->kind == TOKEN_INDENT || token->kind == TOKEN_ELIF || token->kind == TOKEN_ELSE ||
           token->kind == TOKEN_EXCEPT || token->kind == TOKEN_FINALLY;
}

static bool has_blocks(const Node *statement) {
    FOR_EACH_CHILD(child, statement) {
        if (child->kind == NODE_BLOCK) {
            return true;
        }
    }
    return false;
}

// The newline or semicolon that ends the statement which begins at `token`.
static const Token *last_token(const Token *token, bool is_compound) {
    const Token *last = token;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        bool ends_line = token->kind == TOKEN_NEWLINE;
        last = ends_line || token->kind == TOKEN_SEMICOLON ? token : last;
        depth += (token->kind == TOKEN_INDENT) - (token->kind == TOKEN_DEDENT);
        if (is_compound ? depth == 0 && (ends_line || token->kind == TOKEN_DEDENT) &&
                              !continues_statement(token + 1)
                        : last == token && (ends_line || token->kind == TOKEN_SEMICOLON)) {
            break;
        }
    }
    return last;
}

Span span_of_statement(const PythonFile *file, const Node *statement) {
    const Source *source = &file->source;
    const Token *last = last_token(token_at(file, statement->offset), has_blocks(statement));
    Span span = {statement->offset, last->offset};
    if (last->kind == TOKEN_NEWLINE) {
        span.end = source->line_starts[span_line(file, last->offset) + 1] - 1;
    }
    if (statement->kind == NODE_FUNCTION || statement->kind == NODE_CLASS) {
        uint32_t line_start = source->line_starts[statement->definition->first_line];
        span.start = line_start + (uint32_t)span_indentation(file, line_start).length;
    }
    return span;
}

Span span_of_definition_name(const PythonFile *file, const Node *definition) {
    const Token *keyword = token_at(file, definition->offset);
    return chain_span((Chain){keyword + 1 + (keyword->kind == TOKEN_ASYNC), 1}, 1);
}

static int nesting_of(const Token *token) {
    TokenKind kind = token->kind;
    return (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE) -
           (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE);
}

// The first token from here, forwards or backwards, that closes the brackets around it or, if
// asked for, is a comma directly in them.
static const Token *boundary(const Token *token, int step, bool stops_at_comma) {
    for (int depth = 0;; token += step) {
        depth += step * nesting_of(token);
        if (depth < 0 || (depth == 0 && stops_at_comma && token->kind == TOKEN_COMMA)) {
            return token;
        }
    }
}

static uint32_t end_of(const Token *token) {
    return token->offset + (token_has_name(token) ? token->name->text.length : token->length);
}

Span span_of_assigned_value(const PythonFile *file, const Node *start) {
    const Token *sign = token_at(file, start->offset);
    while (sign->kind != TOKEN_ASSIGN) {
        sign++;
    }
    return (Span){sign[1].offset, end_of(last_token(sign, false) - 1)};
}

Span span_of_argument(const PythonFile *file, const Node *argument) {
    return (Span){argument->offset,
                  end_of(boundary(token_at(file, argument->offset), 1, true) - 1)};
}

Span span_of_arguments(const PythonFile *file, const Node *keyword) {
    const Token *inside = token_at(file, keyword->offset);
    return (Span){boundary(inside, -1, false)->offset, boundary(inside, 1, false)->offset + 1};
}

uint32_t span_of_keyword_value(const PythonFile *file, const Node *keyword) {
    return token_at(file, keyword->offset)[2].offset;
}

Chain span_chain(const PythonFile *file, const Node *name) {
    Chain chain = {token_at(file, name->offset), 1};
    while (chain.first[2 * chain.length - 1].kind == TOKEN_DOT) {
        chain.length++;
    }
    return chain;
}
