// Where the parts of a syntax tree stand in their file's text.
#pragma once

#include "worker/harvest/project.h"

typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

// From its first decorator to the end of its last line, without the newline.
Span span_of_statement(const PythonFile *file, const Node *statement);

// Of the name that a `def` or a `class` binds.
Span span_of_definition_name(const PythonFile *file, const Node *definition);

// Of one argument of a call; of the whole list with its parentheses, given a keyword in it; and
// where that keyword's value begins.
Span span_of_argument(const PythonFile *file, const Node *argument);
Span span_of_arguments(const PythonFile *file, const Node *keyword);
uint32_t span_of_keyword_value(const PythonFile *file, const Node *keyword);

// What follows the `=` of the assignment that begins with `start`, without any comment.
Span span_of_assigned_value(const PythonFile *file, const Node *start);

// The names of `a.b.c`, given the node of `a`.
typedef struct {
    const Token *first;
    size_t length;
} Chain;

Chain span_chain(const PythonFile *file, const Node *name);

static inline Str chain_name(Chain chain, size_t position) {
    return chain.first[2 * position].name->text;
}

// Of its first `length` names.
static inline Span chain_span(Chain chain, size_t length) {
    const Token *last = &chain.first[2 * (length - 1)];
    return (Span){chain.first->offset, last->offset + (uint32_t)last->name->text.length};
}

// The white space with which the line of that offset begins.
Str span_indentation(const PythonFile *file, uint32_t offset);
uint32_t span_line(const PythonFile *file, uint32_t offset);
